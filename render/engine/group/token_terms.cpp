#include "render/engine/group/token_terms.hpp"

#include <algorithm>

namespace stackvend {

GroupTokenTerms::GroupTokenTerms(const Policy& policy, const TokenTurns& turns, const Ledger& own)
    : policy_(policy), turns_(turns) {
  for (const auto& [id, record] : own.records) {
    if (record->decommission.removed()) continue;
    for (const auto& [token, generation] : record->memory.tokens_read()) {
      const std::pair user(generation, id.kind + "/" + id.name);
      auto& oldest = oldest_users_[record->stack_id()].try_emplace(token, user).first->second;
      oldest = std::min(oldest, user);
    }
  }
}

TokenTerms GroupTokenTerms::of(const Identity& id) const {
  const auto granted = turns_.find(id);
  TokenTerms terms =
      token_terms_under(policy_, id.namespace_, granted == turns_.end() ? std::set<std::string>() : granted->second);
  if (const auto found = oldest_users_.find(id); found != oldest_users_.end()) terms.oldest_users = found->second;
  return terms;
}

TokenTerms GroupTokenTerms::of(const Candidate& candidate) const {
  TokenTerms terms = of(candidate.id);
  const Decommission before = candidate.record ? candidate.record->decommission : Decommission();
  terms.armed = before.armed() || (candidate.review.complete() && !before.needs_new_review);
  return terms;
}

}  // namespace stackvend
