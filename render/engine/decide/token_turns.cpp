#include "render/engine/decide/token_turns.hpp"

#include <algorithm>

#include "render/kit/handover.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

bool is_called_for(const TokenInLine& token, const TokenRotation& rotation) {
  return rotation.calls_for(token.request.namespace_, token.name);
}

}  // namespace

std::vector<TokenInLine> tokens_in_line(const Record& record, const Observation& observed) {
  std::vector<TokenInLine> line;
  if (record.decommission.armed()) return line;
  for (const auto& [first, state] : record.memory.tokens()) {
    const std::string name = of_generation(first, state.newest);
    const auto child =
        std::ranges::find_if(record.children, [&](const ChildRecord& each) { return each.type.kind == state.kind; });
    if (child == record.children.end()) continue;
    const Lookup seen = observed.look({child->type.group, state.kind, record.id.namespace_, name});
    const std::optional<Time> expiry = expiry_of(state, seen, state.newest);
    if (state.handing_over())
      line.push_back({record.id, name, true});
    else if (state.may_start && seen.ready() && expiry)
      line.push_back({record.id, name, false, *expiry - state.window, *expiry});
  }
  return line;
}

TokenRotation rotation_under(const Policy& policy) {
  return policy.valid_value(token_rotation_section()).value_or(TokenRotation());
}

TokenTerms token_terms_under(const Policy& policy, const std::string& in_namespace, std::set<std::string> granted) {
  const TokenRotation rotation = rotation_under(policy);
  return {std::move(granted), rotation.leaked_in(in_namespace), rotation.revoke_retired};
}

bool has_leaked(const TokenInLine& token, const TokenRotation& rotation) {
  return rotation.leaked_in(token.request.namespace_).contains(token.name);
}

bool wants_turn(const TokenInLine& token, const TokenRotation& rotation, Time now) {
  return now >= token.due || is_called_for(token, rotation);
}

TokenTurns grant_turns(std::vector<TokenInLine> line, const TokenRotation& rotation, Time now) {
  if (!rotation.overlap()) return {};
  TokenTurns turns;
  for (const TokenInLine& token : line)
    if (token.handing_over && has_leaked(token, rotation)) turns[token.request].insert(token.name);
  auto running =
      static_cast<std::int64_t>(std::erase_if(line, [](const TokenInLine& token) { return token.handing_over; }));
  std::ranges::sort(line, {},
                    [](const TokenInLine& token) { return std::tie(token.expiry, token.request, token.name); });
  for (const TokenInLine& token : line) {
    const bool urgent = now >= token.expiry || is_called_for(token, rotation);
    if (!urgent && (now < token.due || running >= rotation.max_concurrent)) continue;
    turns[token.request].insert(token.name);
    ++running;
  }
  return turns;
}

}  // namespace stackvend
