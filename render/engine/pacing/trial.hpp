#pragma once

#include "render/engine/decide/decision.hpp"

namespace stackvend {

// What accepting a request would do to its manifests, other than handing a token over.
struct Trial {
  std::vector<std::string> changed;  // children, by name
  std::string before;                // digests of all its manifests, unless no file would change
  std::string after;
  bool is_partial = false;  // a closed gate hides what some published child would be
  bool is_degraded = false;
  FixedEditsOfRequest fixed_edits;
};

// Writes nothing. `published` is null for a new request.
Trial try_out(const PassContext& pass, const Candidate& candidate, const Record* published, Rendering::Result rendered,
              const DependantsView& dependants);

}  // namespace stackvend
