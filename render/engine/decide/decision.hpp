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
  std::optional<Blocker> blocker;
  std::optional<std::string> differs_at;
};

// The requests that refer to one other.
struct DependantsView {
  Dependants state = Dependants::None;
  bool one_just_left = false;
  std::vector<std::string> names;
  std::multiset<std::string> kinds;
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

// `published` is null for a new request. It may be a finished removal's record, whose epoch then carries on.
Decision decide_accepted(const PassContext& pass, const Candidate& candidate, const Record* published,
                         Rendering::Result& rendered, const DependantsView& dependants);

// For a request that is refused, missing or removed: its manifests are only ever disarmed or withdrawn, and its tokens
// handed over. `turns` are those whose turn it is. Without a kind it is only disarmed, as far as that can be done.
Decision decide_unrendered(const PassContext& pass, const Kind* kind, const Record& published, SourceState in_source,
                           const Review& review, const DependantsView& dependants, const std::set<std::string>& turns);

// Keeps the tokens of a request that cannot be rendered from expiring. A successor is a copy of the published token,
// so nothing that was refused gets through, and only a predecessor that leaked is retired.
void continue_handovers(const PassContext& pass, const std::set<std::string>& turns, Decision& held);

}  // namespace stackvend
