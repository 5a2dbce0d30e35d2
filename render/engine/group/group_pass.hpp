#pragma once

#include "render/engine/admission/policy_names.hpp"
#include "render/engine/decide/token_turns.hpp"
#include "render/engine/group/links.hpp"
#include "render/engine/pacing/pacer.hpp"
#include "render/ledger/ledger.hpp"

namespace stackvend {

// What only the whole fleet can decide.
struct Turns {
  TokenTurns tokens;
  RolloutTurns rollout;

  bool any() const { return !tokens.empty() || !rollout.stacks.empty() || rollout.ends; }
};

// Some folders and records, to be decided as if there were no others.
struct GroupInput {
  Source source;
  Ledger own;
  Ledger all;  // with the records of other shards
  const Turns& turns;
  const StackCounts& stacks;
  const PolicyNames& names;
};

struct PrintedChildren {
  std::pair<int, Identity> order;
  std::vector<std::string> texts;
};

struct GroupResult {
  PassResult decided;
  std::vector<PrintedChildren> printed;
  std::vector<Identity> requests;
  bool changes_nothing = false;
  // It is right only if no other group has one of these.
  Links links;
  // It stays right until one of these objects changes, or the clock reaches decided.wake_at.
  Links looked_at;
  bool depends_on_commits = false;  // as a new UID does
  std::vector<TokenInLine> tokens;
  PacingNotes pacing;
  PolicyNames::Matches matches;
  std::set<std::string> foreign_namespaces;
};

GroupResult decide_group(const PassInput& input, const Policy& policy, const GroupInput& group);

}  // namespace stackvend
