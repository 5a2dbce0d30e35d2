#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>
#include "render/input/policy/policy.hpp"
#include "render/kit/kind.hpp"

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
  std::optional<std::string> method;  // of an HTTP check
  std::optional<std::string> script;  // of a browser check
  std::vector<Alert> alerts;
};

struct MonitoringSpec {
  std::vector<Check> checks;
};

inline constexpr std::string_view kVerifierPrefix = "synthetic-monitoring-verifier-";

Field monitoring_schema();

// Its figures may be anything, and count as whole numbers.
struct WrittenBudget {
  std::string verification_probe;
  Json figures = Json::object();
};

struct Budget {
  std::int64_t api_checks = 0;
  std::int64_t browser_checks = 0;
  std::int64_t probes_per_check = 0;
  std::int64_t least_interval_seconds = 0;
  std::int64_t browser_weight = 0;
  std::int64_t executions_per_hour = 0;
  std::string verification_probe;

  std::vector<std::string> inexact;  // numbers that were missing, not numbers, or cut to whole ones
  std::vector<std::string> too_small;
};

struct Spending {
  Budget budget;
  std::int64_t api_checks = 0;
  std::int64_t browser_checks = 0;
  std::int64_t executions_per_hour = 0;  // weighted
};

const Section<WrittenBudget>& budget_section();

// Refuses the request unless the usage has a valid budget that the checks fit. Empty if there is no valid budget.
std::optional<Spending> spend(const std::vector<Check>& checks, const std::string& usage, const Admission& in);

}  // namespace stackvend::synthetic
