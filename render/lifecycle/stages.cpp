#include "render/lifecycle/stages.hpp"

namespace stackvend {
namespace {

using Verdict = Evidence::Verdict;

Stage while_accepted(const Decommission& state, const Situation& now) {
  if (!now.reviewed || state.needs_new_review) return Stage::None;
  if (state.stage == Stage::None || now.evidence == Verdict::Lacking) return Stage::Armed;
  if (state.stage == Stage::Armed) return now.evidence == Verdict::Met ? Stage::DeletionReady : Stage::Armed;
  if (now.dependants == Dependants::Remain || state.combined_reviews) return Stage::DeletionReady;
  return now.evidence == Verdict::Met && now.dependants == Dependants::None ? Stage::ClaimsCleared : state.stage;
}

// Review 3.
Stage on_removal(const Decommission& state, const Situation& now) {
  if (state.stage != Stage::ClaimsCleared || !now.reviewed) return Stage::Orphaning;
  if (now.evidence == Verdict::Lacking || now.dependants == Dependants::Remain) return Stage::Orphaning;
  return now.evidence == Verdict::Met && now.dependants == Dependants::None ? Stage::Deleting : state.stage;
}

Stage while_removing(const Decommission& state, const Situation& now) {
  if (now.in_source == SourceState::Accepted || now.in_source == SourceState::Refused) return Stage::None;
  if (now.all_gone) return state.stage == Stage::Deleting ? Stage::Deleted : Stage::Orphaned;
  return state.stage == Stage::Deleting && !now.reviewed && now.can_disarm ? Stage::Orphaning : state.stage;
}

Stage next_stage(const Decommission& state, const Situation& now) {
  if (state.removed() && now.in_source == SourceState::Accepted) return Stage::None;
  if (state.removed()) return now.all_gone ? state.stage : Stage::Orphaning;
  if (state.removing()) return while_removing(state, now);
  if (now.in_source == SourceState::Accepted) return while_accepted(state, now);
  if (now.in_source == SourceState::Removed) return now.all_gone ? Stage::Orphaned : on_removal(state, now);
  return now.reviewed ? state.stage : Stage::None;
}

Protection protection_in(const Decommission& state) {
  if (state.stage == Stage::Deleting || state.stage == Stage::Deleted) return Protection::Released;
  return state.armed() ? Protection::Armed : Protection::Retain;
}

}  // namespace

Decommission advance(const Decommission& published, const Situation& now) {
  Decommission next = published;
  next.stage = next_stage(published, now);
  next.combined_reviews = next.armed() && (published.armed() ? published.combined_reviews : now.dependant_just_left);
  if (published.stage == Stage::Deleting && !next.removed() && next.stage != Stage::Deleting)
    next.needs_new_review = true;
  if (now.in_source == SourceState::Accepted) {
    next.needs_new_review = next.needs_new_review && now.reviewed;
    next.withdrew = false;
  }
  next.protection = protection_in(next);
  if (next.protection != published.protection) ++next.epoch;
  return next;
}

}  // namespace stackvend
