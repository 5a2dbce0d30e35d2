#pragma once

#include "render/engine/decide/decision.hpp"

namespace stackvend {

// Out of the secret store for good, as a later generation was seen there.
bool is_retired_token(const ChildRecord& child, const Record& record);

// Sets which published children permit Delete for their withdrawal: access that is asked for no more, and retired
// tokens, as far as the policy says so. Whatever stops being one of these is taken back at once.
void mark_revocations(const Policy& policy, Decision& decision);

// Whether the policy can be read as far as it bears on that. Until then, nothing that is marked is withdrawn.
bool can_judge_revocations(const Policy& policy, const Decision& decision);

}  // namespace stackvend
