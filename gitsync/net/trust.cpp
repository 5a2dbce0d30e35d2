#include "gitsync/net/trust.hpp"

#include <cstdlib>
#include <vector>

#include "gitsync/net/files.hpp"

namespace stackvend::net {
namespace {

std::vector<Reread>& own_authorities() {
  static std::vector<Reread> files;
  return files;
}

// The packaged OpenSSL looks for one where it was built, not where it runs.
std::string host_bundle() {
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0') return named;
  std::error_code ignored;
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"})
    if (std::filesystem::exists(bundle, ignored)) return bundle;
  return "";
}

}  // namespace

void trust_authorities(const std::filesystem::path& file) {
  Reread pem = rereading(file);
  if (pem().find("CERTIFICATE-----") == std::string::npos)
    throw std::runtime_error("cannot load " + file.string() +
                             ": it holds no certificate in PEM form; `openssl x509 -inform der` converts a binary one");
  own_authorities().push_back(std::move(pem));
}

std::string trusted_authorities() {
  std::string pem = read_text(host_bundle()).value_or("") + "\n";
  for (const Reread& file : own_authorities()) pem += file() + "\n";
  return pem;
}

}  // namespace stackvend::net
