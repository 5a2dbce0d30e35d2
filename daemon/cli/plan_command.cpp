#include <unistd.h>

#include <iostream>

#include "daemon/cli/proposal.hpp"
#include "daemon/cli/shared_flags.hpp"
#include "daemon/review/formats.hpp"
#include "daemon/support/clock.hpp"

namespace stackvend {
namespace {

ExitCode run_plan(const Arguments& arguments) {
  const Proposal proposal(arguments);
  const std::shared_ptr<const Observation> observed = arguments.has("observed")
                                                          ? open_observed_file(arguments.file("observed"))->snapshot()
                                                          : std::make_shared<const Observation>();
  const Time now = arguments.time("now").value_or(wall_clock());
  PassInput input = proposal.pass_input(*observed, now);
  input.settings.rebind = input.settings.cluster_is_new = arguments.enabled("rebind");
  const Plan plan = make_plan(input, proposal.published_source());
  raise_if_stopped(plan.stop);

  const PlanBase base{arguments.text("against"), proposal.output_commit(), proposal.source_commit()};
  const std::string format = arguments.text("format");
  if (format == "json")
    std::cout << plan_as_json(plan, base).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  else
    std::cout << (format == "markdown"
                      ? plan_as_markdown(plan, base, "`stackvend plan --format text` shows everything.")
                      : plan_as_text(plan, base));
  // The plan holds them too, so a terminal would show them twice.
  if (::isatty(STDOUT_FILENO) == 0) std::cerr << problems_as_lines(plan.diagnostics, plan.holds);
  return plan.refused ? ExitCode::Refused : ExitCode::Done;
}

}  // namespace

Command plan_command() {
  const Flags own{{"format", "FORMAT", "How the plan is written", "text", {"text", "markdown", "json"}},
                  {"rebind", "", "Show what --rebind would publish for a new cluster"}};
  return {"plan",
          "Show what merging a working tree would do",
          "DIR",
          join_flags({own, proposal_flags(true), pretence_flags()}),
          run_plan,
          {{"See what your edits would do", "--against origin/rendered"},
           {"Write a pull-request comment", "--against origin/rendered --format markdown"}}};
}

}  // namespace stackvend
