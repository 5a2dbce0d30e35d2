#pragma once

#include "render/engine/decide/decision.hpp"

// Where a request's decommission stands, and what a person should do next.
namespace stackvend {

struct GuidanceContext {
  const Policy& policy;
  const std::string& api_group;
  SourceState in_source;
  const Candidate* parent = nullptr;  // that it was expanded from, if that is accepted
  std::size_t limit_needed = 0;       // set if removalLimit holds it
};

// Fills in status.decommission.
void describe_decommission(const Decision& decision, const GuidanceContext& context, RequestStatus& status);

// Errors that refuse nothing: Delete without its authorization, two reviews in one change, a removal too early.
// `where` is the request's lifecycle field, or its last file.
Diagnostics review_mistakes(const Record* published, const Decision& decision, const Location& where);

}  // namespace stackvend
