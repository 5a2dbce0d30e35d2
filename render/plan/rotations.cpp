#include "render/plan/rotations.hpp"

namespace stackvend {

Rotations forecast_rotations(const Record& before, const Record& after, const TokenRotation& rotation,
                             bool policy_may_differ) {
  Rotations forecast;
  if (after.decommission.stage != Stage::None) return forecast;
  const std::set<std::string> leaked = rotation.leaked_in(after.id.namespace_);
  for (const ChildRecord& token : after.children) {
    const auto [first, number] = generation_of(token.name);
    const std::optional<TokenState> state = token.leaves.expires ? after.memory.token(first) : std::nullopt;
    if (!state || token.standing != Standing::Published || token.revoking || state->is_retired(number)) continue;
    const bool is_called_for = rotation.calls_for(after.id.namespace_, token.name);
    const std::optional<TokenState> earlier = before.memory.token(first);
    const bool is_replaced = rotation.overlap() && is_called_for && number == earlier.value_or(TokenState()).newest;
    const bool has_successor = is_replaced || number < state->newest;
    if (is_replaced)
      forecast.minted.push_back("mints " + of_generation(first, number + 1) + " in place of " + token.name);
    else if (rotation.overlap() && !earlier && before.child(token.type, token.name))
      forecast.minted.push_back("mints a successor to " + token.name + " when that is due, which may be at once");
    if (!has_successor || !(is_replaced || policy_may_differ)) continue;
    if (leaked.contains(token.name))
      forecast.revoked.push_back("revokes " + name_of(token) + " as soon as its successor is in the secret store");
    else if (rotation.revoke_retired)
      forecast.revoked.push_back("revokes " + name_of(token) + " when its handover ends");
    else if (is_replaced)
      forecast.minted.push_back("leaves " + token.name + " valid until it expires");
  }
  return forecast;
}

}  // namespace stackvend
