#pragma once

#include "render/model/record.hpp"

// The state machine of removal. Every kind goes through it; one that cannot be armed knows only None, Orphaning and
// Orphaned.
namespace stackvend {

enum class SourceState {
  Accepted,
  Refused,  // in the source, or so it seems, but not acceptable
  Missing,  // not in the source, but its removal may not start
  Removed,
};

// Whether the cluster shows that an armed request can be deleted cleanly.
struct Evidence {
  enum class Verdict { Met, Lacking, Unknown } verdict = Verdict::Met;
  std::string detail;  // what was seen, or what is still awaited
};

enum class Dependants { None, Unknown, Remain };

struct Situation {
  SourceState in_source = SourceState::Accepted;
  bool reviewed = false;  // Review 1, as the source and the policy stand now
  Evidence::Verdict evidence = Evidence::Verdict::Unknown;
  Dependants dependants = Dependants::None;
  bool dependant_just_left = false;  // this is the first pass to miss one in the source
  bool can_disarm = false;           // some lifecycle child is still published
  bool all_gone = false;
};

// One step from the published state. The caller records the source commit and the evidence.
Decommission advance(const Decommission& published, const Situation& now);

}  // namespace stackvend
