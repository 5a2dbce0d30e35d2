#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>
#include "render/input/policy/policy.hpp"
#include "render/kit/product.hpp"

namespace stackvend::k6 {

using Zones = std::vector<std::string>;

struct LoadTest {
  std::string name;
  std::string url;
  std::int64_t vus = 0;
  std::chrono::seconds duration{};
  Zones zones;
  std::optional<std::string> k6_version;
};

struct Schedule {
  std::string name;
  std::string load_test;
  Json timing;  // starts, and cron or recurrenceRule; passed on as given
  std::optional<std::string> cron;
  std::optional<std::string> frequency;  // of a recurrenceRule
  std::vector<std::string> days;
};

struct Limits {
  double vu_hours_per_month = 0;
  double vus_per_test = 0;
  double browser_vus_per_test = 0;
  double seconds_per_test = 0;
  Zones zones;
};

Field project_schema();
const Section<Limits>& limits_section();

// The k6 module that runs a test. Equal tests give equal bytes, whatever the order of their zones.
std::string script(const LoadTest& test);

struct Project {
  std::string grafana_user;
  std::optional<std::string> usage;
  Zones zones;
  std::vector<LoadTest> tests;
  std::vector<Schedule> schedules;
  std::optional<ProductHost> host;
  Limits limits;
  // An accepted request that a tighter policy has overtaken. The new caps are published all the same.
  std::vector<Rendering::Violation> violations;

  void render(Rendering& out) const;
};

}  // namespace stackvend::k6
