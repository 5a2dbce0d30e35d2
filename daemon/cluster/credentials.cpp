#include "daemon/cluster/credentials.hpp"

#include <algorithm>

#include "daemon/cluster/reader.hpp"
#include "daemon/support/log.hpp"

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

Credential from_files(const Connection& connection) {
  const auto token = connection.token.read();
  const auto certificate = connection.certificate.read();
  const auto key = connection.key.read();
  if (!token) return {.problem = "the token file cannot be read"};
  if (!certificate || !key) return {.problem = "the client certificate or its key cannot be read"};
  return checked({.token = *token, .certificate = *certificate, .key = *key});
}

}  // namespace

Connection Credentials::connection() {
  const std::scoped_lock lock(connection_mutex_);
  try {
    if (std::error_code ignored; std::filesystem::is_regular_file(connection_.file, ignored))
      if (Connection now = read_kubeconfig(connection_.file, connection_.context); now.server == connection_.server)
        connection_ = std::move(now);
  } catch (const ClusterSettingsError& error) {
    log::debug("going on with the earlier kubeconfig", {{"error", error.what()}});
  }
  return connection_;
}

Credential Credentials::current(const Connection& connection, const std::stop_token& stop) {
  const bool has_own = connection.token.given() || connection.certificate.given();
  return connection.plugin && !has_own ? from_plugin(connection, stop) : from_files(connection);
}

void Credentials::rejected(const Credential& credential) {
  const std::scoped_lock lock(mutex_);
  if (issued_ == credential) rejected_ = true;
}

Credential Credentials::from_plugin(const Connection& connection, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (issued_) {
    const bool expiring = issued_->expires && std::chrono::system_clock::now() + renewal_margin >= *issued_->expires;
    const bool usable = issued_->problem.empty() && !rejected_ && !expiring;
    if (usable || std::chrono::steady_clock::now() < issued_at_ + plugin_rest) return *issued_;
  }
  issued_ = checked(run_plugin(connection, stop));
  issued_at_ = std::chrono::steady_clock::now();
  rejected_ = false;
  return *issued_;
}

}  // namespace stackvend::cluster
