#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "render/policy/policy.hpp"

namespace stackvend::synthetic {

enum class CheckType { Http, Browser };

struct Alert {
  std::string name;
  Json threshold;  // a number, as written
  std::string period;
  std::string runbook_url;
};

struct Check {
  std::string name;
  CheckType type = CheckType::Http;
  std::string target;
  std::chrono::seconds frequency{};
  std::vector<std::string> probes;
  std::string method;  // of an HTTP check
  std::string script;  // of a browser check
  std::vector<Alert> alerts;
};

inline constexpr std::string_view kVerifierPrefix = "synthetic-monitoring-verifier-";

Field monitoring_schema();
std::vector<Check> decode_checks(const Json& validated);

}  // namespace stackvend::synthetic
