#pragma once

#include "render/engine/decide/decision.hpp"

// Tells people where a decommission stands, what comes next and what they got wrong.
namespace stackvend {

// Fills in status.decommission.
void describe_decommission(const Decision& decision, SourceState in_source, RequestStatus& status);

// Errors that refuse nothing: Delete without its authorization, two reviews in one change, a removal too early.
// `where` is the request's lifecycle field, or its last file.
Diagnostics review_mistakes(const Record* published, const Decision& decision, const Location& where);

}  // namespace stackvend
