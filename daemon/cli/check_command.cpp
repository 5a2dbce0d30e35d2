#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "daemon/cli/proposal.hpp"
#include "daemon/cli/shared_flags.hpp"
#include "daemon/review/formats.hpp"
#include "daemon/support/clock.hpp"

namespace stackvend {
namespace {

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (refusal == nullptr || *refusal == '\0') && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// What waits is judged as it will be in its turn, so that a freeze hides no mistake.
PassResult judge_beyond_pacing(PassInput input) {
  PassResult paced = run_pass(input);
  if (!paced.pacing.freeze && !paced.pacing.rollout) return paced;
  input.unpaced = true;
  PassResult result = run_pass(input);
  std::ranges::copy_if(paced.diagnostics, std::back_inserter(result.diagnostics),
                       [](const Diagnostic& each) { return each.code == kFrozen; });
  return result;
}

ExitCode run_check(const Arguments& arguments) {
  const Proposal proposal(arguments);
  const Observation unknown;
  const PassResult result = judge_beyond_pacing(proposal.pass_input(unknown, wall_clock()));
  raise_if_stopped(result.stop);

  const std::string format = arguments.text("format");
  if (format == "json") {
    std::cout << check_as_json(result).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else if (format == "github") {
    std::cout << problems_as_annotations(result, proposal.prefix()) << check_summary(result);
  } else {
    std::cerr << (::isatty(STDERR_FILENO) != 0 ? problems_for_terminal(result, proposal.source(), wants_colour())
                                               : problems_as_lines(result.diagnostics, result.holds));
    std::cout << check_summary(result);
  }
  return result.refused() ? ExitCode::Refused : ExitCode::Done;
}

}  // namespace

Command check_command() {
  const Flags own{{"format", "FORMAT", "How problems are written", "text", {"text", "json", "github"}}};
  return {"check",
          "Report every problem of a working tree",
          "DIR",
          join_flags({own, proposal_flags(false)}),
          run_check,
          {{"Check the repository that you are in", ""},
           {"Add the ledger's rules, and annotate a pull request", "--against origin/rendered --format github"}}};
}

}  // namespace stackvend
