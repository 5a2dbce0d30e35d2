#pragma once

#include "render/engine/admission/intake.hpp"
#include "render/engine/pass.hpp"

namespace stackvend {

// Judges every candidate by itself: against its last accepted spec, the policy and its stack. Learns its UID, its
// Review 1 and its claims.
void admit_all(Intake& intake, const Ledger& ledger, const Policy& policy, const PassInput& input);

// Refuses it, and takes back its Review 1.
void set_aside_as_broken(Candidate& candidate, const Diagnostic& cause);

// Judges again those that refer to a request that was refused since, this time by its last accepted spec.
void readmit_dependants(Intake& intake, const Ledger& ledger, const Policy& policy, const PassInput& input);

}  // namespace stackvend
