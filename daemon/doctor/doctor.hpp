#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "daemon/cluster/connection.hpp"
#include "daemon/support/settings.hpp"

namespace stackvend::doctor {

struct Finding {
  std::string check;    // a stable word, such as "push"
  std::string subject;  // what was tried
  bool ok = true;
  std::string message;  // what was seen, or the remedy
};

using Report = std::function<void(const Finding&)>;

// Tries each connection and permission that `serve` needs. It writes to a temporary directory and nowhere else.
void examine(const SyncSettings& settings, const std::optional<cluster::Connection>& connection, const Report& report,
             const std::stop_token& stop);

}  // namespace stackvend::doctor
