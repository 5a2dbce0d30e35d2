#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/engine/admission/candidate.hpp"
#include "render/engine/decide/fixed_edits.hpp"
#include "render/engine/decide/output.hpp"
#include "render/engine/pass.hpp"
#include "render/lifecycle/stages.hpp"

// Takes one request from its published record to its next, and writes its manifests.
namespace stackvend {

// What a pass knows of one child beyond its record.
struct ChildNote {
  bool wanted = false;
  bool rendered = false;
  bool may_be_unsynced = false;
  bool optional = false;
  std::optional<Blocker> blocker;
  std::optional<std::string> differs_at;
};

// The requests that refer to one other.
struct DependantsView {
  Dependants state = Dependants::None;
  bool one_just_left = false;
  std::vector<std::string> names;
  std::multiset<std::string> kinds;
  std::map<Identity, std::string> files;  // of those that are still asked for; a ladder stands for its members
};

struct Decision {
  const Kind* kind = nullptr;  // null if it is unknown, or failed on this request
  Record record;
  std::vector<ChildNote> notes;  // one for each of record.children
  Review review;
  Evidence evidence{Evidence::Verdict::Unknown};
  DependantsView dependants;
  std::optional<std::string> removal_awaits;
  bool files_changed = false;
  bool recovers = false;             // from a lost cluster
  FixedEditsOfRequest fixed_edits;   // if there are any, the decision is void, and is made again without them
  std::vector<std::string> printed;  // by PassInput::print_child
  Details details;                   // these two of the handovers of a request that is not rendered
  std::optional<Time> wake_at;
};

struct PassContext {
  const PassInput& input;
  const Policy& policy;
  Output& output;
};

Json manifest_of(const Identity& request, const Child& child, Json spec);

// `published` is null for a new request. It may be a finished removal's record, whose epoch then carries on.
Decision decide_accepted(const PassContext& pass, const Candidate& candidate, const Record* published,
                         Rendering::Result& rendered, const DependantsView& dependants);

struct HoldTerms {
  TokenTerms tokens;
  bool frozen = false;  // a removal that is under way stands still
};

// For a request that is refused, missing, removed or made to wait: its manifests are only ever disarmed or withdrawn,
// and its tokens handed over. Without a kind it is only disarmed, as far as that can be done.
Decision decide_unrendered(const PassContext& pass, const Kind* kind, const Record& published, SourceState in_source,
                           const Review& review, const DependantsView& dependants, const HoldTerms& terms);

// Keeps the tokens of a request that is not rendered from expiring. A successor is a copy of the published token, so
// nothing that was refused gets through. If the terms say `held`, only a predecessor that leaked is retired.
void continue_handovers(const PassContext& pass, TokenTerms terms, Decision& held);

struct PublishedChild {
  ChildRecord record;
  Json manifest;
};

// A copy of a token, as that generation.
PublishedChild successor_of(PublishedChild token, int generation);

}  // namespace stackvend
