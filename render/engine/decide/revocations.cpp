#include "render/engine/decide/revocations.hpp"

#include "render/engine/decide/token_turns.hpp"
#include "render/lifecycle/access.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

bool revokes_token(const ChildRecord& token, const Record& record, const Policy& policy) {
  if (token.protection != Protection::Retain) return false;
  const TokenRotation rotation = rotation_under(policy);
  if (!rotation.revoke_retired && !rotation.leaked_in(record.id.namespace_).contains(token.name)) return false;
  return token.revoking || (!record.decommission.removing() && is_retired_token(token, record));
}

}  // namespace

bool is_retired_token(const ChildRecord& child, const Record& record) {
  if (!traits_of(child.type).expiry) return false;
  const auto [first, number] = generation_of(child.name);
  const std::optional<TokenState> state = record.memory.token(first);
  return state && state->is_retired(number);
}

bool can_judge_revocations(const Policy& policy, const Decision& decision) {
  if (!decision.kind || !policy.usable()) return false;
  return decision.kind->access ? access_removal(policy).has_value()
                               : policy.contents(token_rotation_section()).whole.faults.empty();
}

void mark_revocations(const Policy& policy, Decision& decision) {
  Record& record = decision.record;
  const bool can_judge = can_judge_revocations(policy, decision);
  for (std::size_t i = 0; i < record.children.size(); ++i) {
    ChildRecord& child = record.children[i];
    ChildNote& note = decision.notes[i];
    if (child.standing != Standing::Published || (note.rendered && !child.revoking)) continue;
    bool revokes = false;
    if (traits_of(child.type).is_handed_over())
      revokes = !note.rendered && (can_judge ? revokes_token(child, record, policy) : child.revoking);
    else if (!note.wanted)
      revokes = can_judge ? decision.kind->access && access_removal(policy) == AccessRemoval::Revoke : child.revoking;
    if (std::exchange(child.revoking, revokes) != revokes) ++child.revocation_epoch;
    if (revokes) note.wanted = false;
  }
}

}  // namespace stackvend
