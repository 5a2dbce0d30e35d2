#pragma once

#include "render/engine/decide/token_turns.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {

// What each request of a group may do with its tokens in this pass.
class GroupTokenTerms {
 public:
  // The policy and the turns must outlive it.
  GroupTokenTerms(const Policy& policy, const TokenTurns& turns, const Ledger& own);

  TokenTerms of(const Identity& id) const;
  TokenTerms of(const Candidate& candidate) const;

 private:
  const Policy& policy_;
  const TokenTurns& turns_;
  std::map<Identity, decltype(TokenTerms::oldest_users)> oldest_users_;  // by stack
};

}  // namespace stackvend
