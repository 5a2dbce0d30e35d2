#include "daemon/cluster/credentials.hpp"

#include <algorithm>

namespace stackvend::cluster {
namespace {

using namespace std::chrono_literals;

// However many types fail at once, a plugin is not run more often than this.
constexpr auto plugin_rest = 2s;
constexpr auto renewal_margin = 10s;

Credential checked(Credential credential) {
  std::string& token = credential.token;
  token.erase(token.find_last_not_of(" \t\r\n") + 1);
  if (std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; }))
    return {.problem = "the token holds a character that an HTTP header cannot carry"};
  return credential;
}

}  // namespace

Credential Credentials::current(const std::stop_token& stop) {
  const bool has_own = connection_.token.given() || connection_.certificate.given();
  return connection_.plugin && !has_own ? from_plugin(stop) : from_files();
}

void Credentials::rejected(const Credential& credential) {
  const std::scoped_lock lock(mutex_);
  if (issued_ == credential) rejected_ = true;
}

Credential Credentials::from_files() const {
  const auto token = connection_.token.read();
  const auto certificate = connection_.certificate.read();
  const auto key = connection_.key.read();
  if (!token) return {.problem = "the token file cannot be read"};
  if (!certificate || !key) return {.problem = "the client certificate or its key cannot be read"};
  return checked({.token = *token, .certificate = *certificate, .key = *key});
}

Credential Credentials::from_plugin(const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (issued_) {
    const bool expiring = issued_->expires && std::chrono::system_clock::now() + renewal_margin >= *issued_->expires;
    const bool usable = issued_->problem.empty() && !rejected_ && !expiring;
    if (usable || std::chrono::steady_clock::now() < issued_at_ + plugin_rest) return *issued_;
  }
  issued_ = checked(run_plugin(connection_, stop));
  issued_at_ = std::chrono::steady_clock::now();
  rejected_ = false;
  return *issued_;
}

}  // namespace stackvend::cluster
