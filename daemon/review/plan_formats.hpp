#pragma once

#include <string>

#include "render/plan/plan.hpp"

namespace stackvend {

// What a plan was made against. The commits are empty when nothing is published.
struct PlanBase {
  std::string ref;
  std::string output_commit;
  std::string source_commit;
};

std::string plan_as_text(const Plan& plan, const PlanBase& base);
// Fits one pull-request comment. Whatever a request or a file name says is inside a code block.
std::string plan_as_markdown(const Plan& plan, const PlanBase& base);
Json plan_as_json(const Plan& plan, const PlanBase& base);

}  // namespace stackvend
