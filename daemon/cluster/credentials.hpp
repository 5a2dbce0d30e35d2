#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "daemon/cluster/connection.hpp"
#include "render/base/time.hpp"

namespace stackvend::cluster {

struct Credential {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<Time> expires;
  std::string problem;  // when set, there is no credential

  bool operator==(const Credential&) const = default;
};

// Runs the plugin to its end, a deadline or `stop`. Neither of its output streams reaches `problem`.
Credential run_plugin(const Connection& connection, const std::stop_token& stop);

// The credential to use now. All threads share one, so that a plugin runs once for all of them.
class Credentials {
 public:
  explicit Credentials(Connection connection) : connection_(std::move(connection)) {}

  // As the kubeconfig has it now. The last one stays if the file cannot be used, or names another server.
  Connection connection();
  Credential current(const Connection& connection, const std::stop_token& stop);
  // The server answered 401 to this one.
  void rejected(const Credential& credential);

 private:
  Credential from_plugin(const Connection& connection, const std::stop_token& stop);

  std::mutex connection_mutex_;
  Connection connection_;
  std::mutex mutex_;
  std::optional<Credential> issued_;
  std::chrono::steady_clock::time_point issued_at_;
  bool rejected_ = false;
};

}  // namespace stackvend::cluster
