#pragma once

#include "render/engine/admission/absences.hpp"
#include "render/engine/pacing/sections.hpp"
#include "render/engine/pacing/trial.hpp"

namespace stackvend {

// What a group adds to the fleet's Pacing.
struct PacingNotes {
  std::vector<RolloutPlace> places;
  std::size_t frozen = 0;
};

// Not without a ledger, nor in a forecast.
inline bool is_paced(const PassInput& input) { return input.output && !input.unpaced && !input.observed.assumed(); }

// Says which requests of a group must wait for the end of a freeze, or for their turn in a rollout.
class Pacer {
 public:
  struct Verdict {
    std::optional<Diagnostic> wait;  // a warning that says why
    RolloutState state;              // for its record, unless it waits
    FixedEditsOfRequest fixed_edits;
  };

  Pacer(const PassContext& pass, const Ledger& ledger, const RolloutTurns& turns, PacingNotes& notes);

  // Marks the candidates that are frozen, and holds the removals that would start.
  void freeze(Intake& intake, Absences& absences);
  bool is_frozen(const Identity& absent) const { return frozen_absent_.contains(absent); }

  // For a candidate that is not refused, after those that it refers to.
  Verdict judge(const Candidate& candidate, const Rendering::Result& rendered, const DependantsView& dependants);
  // For the same, once it is decided.
  void follow_soak(Decision& decision, const RequestStatus& status);

  std::optional<Time> wake_at() const { return wake_at_; }

 private:
  bool freezes(const Identity& stack) const;
  std::string basis_of(const Candidate& candidate);
  Verdict judge_change(const Candidate& candidate, const Trial& trial, const std::string& basis);
  Diagnostic frozen(const Location& where, const std::string& what);
  void note_place(const Identity& stack, RolloutPlace::State state);

  const PassContext& pass_;
  const Ledger& ledger_;
  const RolloutTurns& turns_;
  PacingNotes& notes_;
  std::optional<Freeze> freeze_;
  std::optional<Rollout> rollout_;
  std::map<Identity, std::string> usages_;  // by stack
  std::set<Identity> frozen_absent_;
  std::set<Identity> edited_;
  std::set<Identity> in_line_;
  std::set<Identity> hosts_;  // whose dependants can become Ready
  std::map<Identity, Memory> assumed_memories_;
  std::optional<Time> wake_at_;
};

}  // namespace stackvend
