#include "render/kinds/synthetic/spec.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "render/base/text.hpp"

namespace stackvend::synthetic {
namespace {

struct Figure {
  const char* key;
  std::int64_t Budget::* member;
  std::int64_t least;
  const char* description;
};

constexpr std::array<Figure, 6> kFigures = {{
    {"maxApiChecks", &Budget::api_checks, 0, "How many HTTP checks."},
    {"maxBrowserChecks", &Budget::browser_checks, 0, "How many browser checks."},
    {"maxProbeLocationsPerCheck", &Budget::probes_per_check, 1, "How many probes for one check."},
    {"minCheckIntervalSeconds", &Budget::least_interval_seconds, 1, "The shortest interval."},
    {"browserExecutionWeight", &Budget::browser_weight, 1, "What a browser run costs; an HTTP run costs 1."},
    {"maxWeightedExecutionsPerHour", &Budget::executions_per_hour, 1,
     "The sum over all checks of runs an hour, times probes, times weight."},
}};

// Keeps the cost of 100 checks on 10 probes, every second, within 64 bits.
constexpr double kLargestFigure = 1e12;

Budget in_whole_numbers(const WrittenBudget& written) {
  Budget budget{.verification_probe = written.verification_probe};
  for (const Figure& figure : kFigures) {
    const Json given = written.figures.value(figure.key, Json());
    budget.*figure.member =
        given.is_number() ? static_cast<std::int64_t>(std::clamp(given.get<double>(), -1.0, kLargestFigure)) : 0;
    if (!given.is_number_integer())
      budget.inexact.push_back(std::format("{} as {}", figure.key, budget.*figure.member));
    if (budget.*figure.member < figure.least)
      budget.too_small.push_back(std::format("{} must be at least {}", figure.key, figure.least));
  }
  return budget;
}

Field budget_fields() {
  using namespace field;
  std::vector<Field> members = {
      nonempty("usage", "A stack's usage.").required(),
      nonempty("verificationProbeName", "The probe of the disabled check that proves the installation.")
          .required()
          .into(&WrittenBudget::verification_probe)};
  for (const Figure& figure : kFigures)
    members.push_back(
        anything(figure.key, std::format("{} A whole number, at least {}.", figure.description, figure.least))
            .passed_on_in(&WrittenBudget::figures));
  return list("syntheticMonitoringBudgets", "What one stack's checks may use, by its usage.",
              object(std::move(members)))
      .unique_by("usage");
}

void refuse_over(std::int64_t figure, std::int64_t limit, const std::string& field, const char* what,
                 Findings& findings) {
  if (figure > limit)
    findings.error("OverBudget", field, std::format("{} {} are asked for, and the limit is {}", figure, what, limit),
                   "Ask for less, or ask the platform team to raise the budget.");
}

}  // namespace

const Section<WrittenBudget>& budget_section() {
  static const Section<WrittenBudget> section{
      {.shape = PolicySection::Shape::NamedList, .field = budget_fields(), .first_wins = true}};
  return section;
}

std::optional<Spending> spend(const std::vector<Check>& checks, const std::string& usage, const Admission& in) {
  const auto written = in.policy.required_entry(budget_section(), usage, in.findings, "spec.stackRef.name");
  if (!written) return std::nullopt;
  const Budget budget = in_whole_numbers(*written);
  if (!budget.inexact.empty())
    in.findings.warn("InexactBudget", "spec.stackRef.name",
                     "the budget for " + usage + " reads " + join(budget.inexact, ", "),
                     "Ask the platform team to give whole numbers.");
  if (!budget.too_small.empty()) {
    in.findings.error("InvalidPolicy", "spec.stackRef.name",
                      "the budget for " + usage + " is invalid: " + join(budget.too_small, "; "),
                      "Ask the platform team to correct it.",
                      {{in.policy.contents(budget_section()).entries.at(usage).where, "the budget"}});
    return std::nullopt;
  }

  Spending spent{budget};
  for (std::size_t i = 0; i < checks.size(); ++i) {
    const Check& check = checks[i];
    const std::int64_t interval = check.frequency.count(), probes = std::ssize(check.probes);
    refuse_over(probes, budget.probes_per_check, std::format("spec.checks[{}].probeNames", i), "probes", in.findings);
    if (interval < budget.least_interval_seconds)
      in.findings.error(
          "OverBudget", std::format("spec.checks[{}].frequencySeconds", i),
          std::format("{} seconds is shorter than the limit, {}", interval, budget.least_interval_seconds),
          "Run it less often.");
    const bool browser = check.type == CheckType::Browser;
    ++(browser ? spent.browser_checks : spent.api_checks);
    // A list beyond its bounds is refused already, and could overflow the sum.
    if (i < 100 && probes <= 10)
      spent.executions_per_hour += (3600 + interval - 1) / interval * probes * (browser ? budget.browser_weight : 1);
  }
  refuse_over(spent.api_checks, budget.api_checks, "spec.checks", "HTTP checks", in.findings);
  refuse_over(spent.browser_checks, budget.browser_checks, "spec.checks", "browser checks", in.findings);
  refuse_over(spent.executions_per_hour, budget.executions_per_hour, "spec.checks", "weighted executions an hour",
              in.findings);
  return spent;
}

}  // namespace stackvend::synthetic
