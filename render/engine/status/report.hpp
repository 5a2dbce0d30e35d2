#pragma once

#include "render/engine/decide/decision.hpp"

// Puts what a pass decided about one request into words.
namespace stackvend {

// The status field for access that nothing asks for any more, and that is still in Grafana.
inline constexpr const char* kRemainingAccess = "remainingAccess";

struct Report {
  RequestStatus status;
  // Every wanted child is published and Ready, and its credentials are healthy. A stack's dependants wait for this.
  bool serving = false;
};

Report report_accepted(const Decision& decision, const Rendering::Result& rendered, const Observation& observed);
// `cause` is why it is refused or its removal is held.
Report report_unrendered(const Decision& decision, SourceState in_source, const Diagnostic* cause,
                         const Observation& observed);
// For an accepted request that waits for the end of a freeze, or for its turn. `decision` is null if it has no record.
Report report_postponed(const Candidate& candidate, const Decision* decision, const Rendering::Result& rendered,
                        const Diagnostic& wait, const Observation& observed);

Report report_recovery(const Decision& decision, const Observation& observed);

// Takes out of a status all that only a push would make true. `published` is null for a new request.
void mark_unpushed(RequestStatus& status, const Decision& decision, const Record* published);

void mark_refused(RequestStatus& status, const Diagnostic& cause);
// For a refused request that has no record, or none that can be read.
Report report_unrecorded(const Identity& id, const std::string& path, const Diagnostic& cause);

}  // namespace stackvend
