#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/input/policy/policy.hpp"

namespace stackvend::asserts {

struct NamedEntry {
  std::string name;
  Json fields = Json::object();
};

using Entries = std::vector<NamedEntry>;

struct Profile {
  std::int64_t most_children = 0;
  Entries model_rules, log_configs, profile_configs, trace_configs, alerts_configs, suppressions, rule_files;
  std::optional<Json> stack, thresholds;
  std::vector<std::string> retired;

  std::int64_t children() const;
};

const Section<Profile>& profile_section();

}  // namespace stackvend::asserts
