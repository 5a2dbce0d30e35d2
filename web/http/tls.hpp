#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <memory>
#include <mutex>

#include "web/options.hpp"

namespace stackvend::web {

// The server's certificate. It is read again when its files change, so a renewal needs no restart.
class Tls {
 public:
  using Session = std::unique_ptr<SSL, void (*)(SSL*)>;

  // Throws ListenFailure if the files cannot be used.
  explicit Tls(TlsFiles files);

  // Null if the handshake fails.
  Session accept(int socket);

 private:
  using Stamps = std::pair<std::filesystem::file_time_type, std::filesystem::file_time_type>;

  Stamps stamps() const;
  std::shared_ptr<SSL_CTX> context();

  TlsFiles files_;
  std::mutex mutex_;
  Stamps read_at_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace stackvend::web
