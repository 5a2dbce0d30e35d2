#pragma once

#include <string>
#include "render/engine/pass.hpp"
#include "render/plan/plan.hpp"

namespace stackvend {

// One line for each diagnostic and hold.
std::string problems_as_lines(const Diagnostics& diagnostics, const std::vector<std::string>& holds);
// The same, with the source line and a caret wherever the file can hold no secret.
std::string problems_for_terminal(const PassResult& result, const Tree& source, bool colour);
// GitHub Actions workflow commands. `prefix` leads from the top of the repository to the source.
std::string problems_as_annotations(const PassResult& result, const std::string& prefix);

Json check_as_json(const PassResult& result);
std::string check_summary(const PassResult& result);

// What a plan was made against. The commits are empty when nothing is published.
struct PlanBase {
  std::string ref;  // empty for a comment that should not change with every output commit
  std::string output_commit;
  std::string source_commit;
};

std::string plan_as_text(const Plan& plan, const PlanBase& base);
// Fits one pull-request comment. Whatever a request or a file name says is inside a code block.
// It is cut between two requests, and `rest` then says, in Markdown, where all of it is.
std::string plan_as_markdown(const Plan& plan, const PlanBase& base, const std::string& rest);
// Such as "Destroys 1, updates 3, 2 problems".
std::string plan_in_brief(const Plan& plan);
Json plan_as_json(const Plan& plan, const PlanBase& base);

}  // namespace stackvend
