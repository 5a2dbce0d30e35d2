#pragma once

#include "render/engine/admission/intake.hpp"

// Signs that a request which seems to be gone was only mistyped, moved or emptied.
namespace stackvend {

// By request, the errors that only ownership or rendered brings out.
using LateRefusals = std::map<Identity, Diagnostic>;

// Adds to the mentions the documents that are refused late, or that wait for a stack that does not exist.
void mention_doubtful(Intake& intake, const Ledger& ledger, const LateRefusals& late);

// For a request that is gone and whose removal would delete something: the sign of a slip, if there is one. Refuses a
// newcomer that looks like it, as one that is accepted would stop being a sign.
std::optional<Diagnostic> find_slip(const Record& gone, Intake& intake, const Source& source);

}  // namespace stackvend
