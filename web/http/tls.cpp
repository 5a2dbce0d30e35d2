#include "web/http/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <format>

namespace stackvend::web {
namespace {

// Null if the files are not a certificate chain and its key.
std::shared_ptr<SSL_CTX> load(const TlsFiles& files) {
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) return nullptr;
  // OpenSSL would ask the terminal for the passphrase of an encrypted key.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  const bool usable = SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1 &&
                      SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) == 1 &&
                      SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
                      SSL_CTX_check_private_key(context.get()) == 1;
  ERR_clear_error();
  return usable ? context : nullptr;
}

}  // namespace

Tls::Tls(TlsFiles files) : files_(std::move(files)), read_at_(stamps()), context_(load(files_)) {
  if (!context_)
    throw ListenFailure(std::format("{} and {} are not a PEM certificate chain and its unencrypted key",
                                    files_.certificate.string(), files_.key.string()));
}

Tls::Session Tls::accept(int socket) {
  Session session(SSL_new(context().get()), SSL_free);
  if (!session || SSL_set_fd(session.get(), socket) != 1 || SSL_accept(session.get()) != 1) session.reset();
  ERR_clear_error();
  return session;
}

Tls::Stamps Tls::stamps() const {
  std::error_code missing;
  return {std::filesystem::last_write_time(files_.certificate, missing),
          std::filesystem::last_write_time(files_.key, missing)};
}

std::shared_ptr<SSL_CTX> Tls::context() {
  const std::lock_guard lock(mutex_);
  const Stamps now = stamps();
  if (now == read_at_) return context_;
  // Halfway through a renewal the two files do not match, and the earlier pair goes on serving.
  if (auto renewed = load(files_)) {
    context_ = std::move(renewed);
    read_at_ = now;
  }
  return context_;
}

}  // namespace stackvend::web
