#pragma once

#include <memory>
#include <optional>
#include <string>

#include "store/store.hpp"
#include "web/options.hpp"

namespace stackvend::web {

struct Address {
  std::string host;  // a name or an address, an IPv6 one without brackets
  int port = 0;      // 0 takes a free one
};

// Whether only this machine can reach it. False for a name that cannot be resolved.
bool is_loopback(const Address& address);

// Serves the status page, the API, the probes and the webhook on threads of its own, from construction until
// destruction. The store must outlive it.
class Server {
 public:
  // Throws ListenFailure.
  Server(const Address& address, const std::optional<TlsFiles>& tls, const store::Store& store, Options options);
  ~Server();

  int port() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace stackvend::web
