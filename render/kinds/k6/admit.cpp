#include <algorithm>
#include <format>
#include <set>

#include "render/base/text.hpp"
#include "render/kinds/k6/project.hpp"

namespace stackvend::k6 {
namespace {

bool contains(const Zones& zones, const std::string& zone) { return std::ranges::find(zones, zone) != zones.end(); }

std::vector<Rendering::Violation> beyond_the_profile(const Project& project) {
  std::vector<Rendering::Violation> found;
  for (std::size_t i = 0; i < project.zones.size(); ++i)
    if (!contains(project.limits.zones, project.zones[i]))
      found.push_back({"NotAllowedByPolicy", std::format("spec.allowedLoadZones[{}]", i),
                       in_quotes(project.zones[i]) + " is not a zone of the stack's k6 profile",
                       choose_from(project.zones[i], project.limits.zones)});
  for (std::size_t i = 0; i < project.tests.size(); ++i) {
    const LoadTest& test = project.tests[i];
    const auto cap = [&](const char* field, std::int64_t asked, double most, const char* unit) {
      if (static_cast<double>(asked) > most)
        found.push_back({"OverCap", std::format("spec.loadTests[{}].{}", i, field),
                         std::format("the test {} asks for {} {}, and the maximum is {}", test.name, asked, unit, most),
                         "Lower it, or ask the platform team to raise the cap."});
    };
    cap("vus", test.vus, project.limits.vus_per_test, "virtual users");
    cap("durationSeconds", test.duration.count(), project.limits.seconds_per_test, "seconds");
  }
  return found;
}

void check_test_zones(const Project& project, Findings& findings) {
  for (std::size_t i = 0; i < project.tests.size(); ++i)
    for (const std::string& zone : project.tests[i].zones)
      if (!contains(project.zones, zone))
        findings.error("ZoneNotAllowed", std::format("spec.loadTests[{}].loadZones", i),
                       in_quotes(zone) + " is not under allowedLoadZones", "Add it there, or use another zone.");
}

void check_schedules(const Project& project, Findings& findings) {
  std::vector<std::string> tests;
  tests.reserve(project.tests.size());
  for (const LoadTest& test : project.tests) tests.push_back(test.name);
  std::set<std::string> scheduled;
  for (std::size_t i = 0; i < project.schedules.size(); ++i) {
    const Schedule& schedule = project.schedules[i];
    const std::string field = std::format("spec.schedules[{}]", i);
    if (!contains(tests, schedule.load_test))
      findings.error("UnknownLoadTest", field + ".loadTest",
                     in_quotes(schedule.load_test) + " is not a test of this request",
                     tests.empty() ? "Add it under loadTests." : choose_from(schedule.load_test, tests));
    else if (!scheduled.insert(schedule.load_test).second)
      findings.error("Repeated", field + ".loadTest", "the test " + schedule.load_test + " already has a schedule",
                     "Keep one, or add a second test.");
    if (schedule.cron &&
        !matches(*schedule.cron, R"(^\s*(\S+(\s+\S+){4}|@(yearly|annually|monthly|weekly|daily|hourly))\s*$)"))
      findings.warn("DoubtfulSchedule", field + ".cron.schedule", "k6 may reject this expression",
                    "Use five fields, or a word such as @daily.");
    if (!schedule.days.empty() && schedule.frequency != "WEEKLY")
      findings.warn("DoubtfulSchedule", field + ".recurrenceRule.byday", "k6 takes byday only with WEEKLY",
                    "Remove it, or change the frequency.");
  }
}

void check_against_stack(Project& project, const Admission& in) {
  const std::string& usage = project.host->stack.usage;
  if (project.usage && *project.usage != usage)
    in.findings.error("UsageMismatch", "spec.usage",
                      in_quotes(*project.usage) + " differs from the stack's usage, " + usage,
                      "Make it equal; the stack's usage selects the caps.");
  const auto limits = in.policy.required_entry(limits_section(), usage, in.findings, "spec.stackRef.name");
  if (!limits) return;
  project.limits = *limits;
  project.violations = beyond_the_profile(project);
  // Refusing a request that only the policy has overtaken would leave the old, higher caps in force.
  if (in.accepted == in.spec && !in.record->children.empty() &&
      in.record->children.front().standing == Standing::Published)
    return;
  for (auto& [code, field, message, remedy] : project.violations) in.findings.error(code, field, message, remedy);
}

// A plan without a view of the cluster could not tell these from the children.
void warn_of_edits(const Project& project, const Project& before, Findings& findings) {
  if (project.zones.empty() && !before.zones.empty()) warn_of_emptied_list("spec.allowedLoadZones", findings);
  for (std::size_t i = 0; i < project.schedules.size(); ++i) {
    const auto earlier = std::ranges::find(before.schedules, project.schedules[i].name, &Schedule::name);
    if (earlier != before.schedules.end() && earlier->load_test != project.schedules[i].load_test)
      findings.warn("ScheduleReplaced", std::format("spec.schedules[{}].loadTest", i),
                    "the provider cannot move a schedule to another test, so it is deleted and made anew",
                    "Nothing needs doing.");
  }
}

Renderer admit(const Admission& in) {
  auto project = in.spec.as<Project>();
  project.host = admit_host(in);
  if (!project.usage && (!project.tests.empty() || !project.schedules.empty()))
    in.findings.error("MissingField", "spec.usage", "is required once there is a test or schedule",
                      "Add it, equal to the stack's usage.");
  check_test_zones(project, in.findings);
  check_schedules(project, in.findings);
  if (in.accepted) warn_of_edits(project, in.accepted->as<Project>(), in.findings);
  if (project.host) check_against_stack(project, in);
  return project;
}

}  // namespace
}  // namespace stackvend::k6

namespace stackvend {

Kind k6_project_kind() {
  return {
      .name = "GrafanaK6Project", .spec = k6::project_schema(), .policy = {&k6::limits_section()}, .admit = k6::admit};
}

}  // namespace stackvend
