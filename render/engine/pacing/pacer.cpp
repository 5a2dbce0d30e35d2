#include "render/engine/pacing/pacer.hpp"

#include <format>

#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

// A stack goes with its dependants, and any other request alone.
template <class Request>
Identity head_of(const Request& request) {
  return request.stack.empty() ? request.id : request.stack_id();
}

bool is_edited(const Candidate& candidate) {
  const Record* record = candidate.record;
  return !record || record->decommission.removing() || record->spec != candidate.spec;
}

// Ready alone can be the provider's word on the spec before.
bool is_reconciled(const ChildRecord& child, const Lookup& seen) {
  if (child.standing != Standing::Published || !seen.present()) return false;
  const std::int64_t reconciled = seen.object->synced.observed_generation;
  return reconciled == 0 || reconciled >= seen.object->generation;
}

}  // namespace

Pacer::Pacer(const PassContext& pass, const Ledger& ledger, const RolloutTurns& turns, PacingNotes& notes)
    : pass_(pass), ledger_(ledger), turns_(turns), notes_(notes) {
  if (!is_paced(pass.input)) return;
  freeze_ = freeze_at(pass.input.now, pass.policy);
  rollout_ = pass.policy.valid_value(rollout_section());
  if (freeze_) wake_at_ = freeze_->until;
}

bool Pacer::freezes(const Identity& stack) const {
  const auto usage = usages_.find(stack);
  return freeze_ && (freeze_->usages.empty() ||
                     (usage != usages_.end() && std::ranges::count(freeze_->usages, usage->second) > 0));
}

Diagnostic Pacer::frozen(const Location& where, const std::string& what) {
  ++notes_.frozen;
  return {.where = where,
          .severity = Severity::Warning,
          .code = kFrozen,
          .message = std::format("a freeze holds {} {}", what, in_words(freeze_.value()))};
}

void Pacer::freeze(Intake& intake, Absences& absences) {
  if (!freeze_ && !rollout_) return;
  for (const auto& [id, record] : ledger_.records)
    if (id.kind == kStackKind) usages_[id] = text_at(record->spec, "/usage");
  for (const auto& [id, candidate] : intake.candidates)
    if (id.kind == kStackKind && !candidate.refused()) usages_[id] = text_at(candidate.spec, "/usage");
  for (auto& [id, candidate] : intake.candidates) candidate.frozen = freezes(head_of(candidate));
  for (auto& [id, absence] : absences.requests) {
    if (!freezes(head_of(*absence.record))) continue;
    frozen_absent_.insert(id);
    if (starts_removal(absence))
      absence = {absence.record, SourceState::Missing, frozen({absence.record->path}, "its removal")};
  }
}

// With every gate open, nothing remembered and the clock at zero, only its spec, the policy and our version count.
std::string Pacer::basis_of(const Candidate& candidate) {
  static const AssumedObservation kReady;
  Surroundings assumed{
      .id = candidate.id, .observed = kReady, .now = Time(), .owner_of = [](const ObjectKey&) { return std::nullopt; }};
  for (const Identity& id : candidate.references) assumed.references.push_back({id, {}, assumed_memories_[id]});
  Findings unused(*candidate.document);
  Rendering rendering(assumed, unused, Rendering::Purpose::Manifests);
  candidate.request(rendering);
  Rendering::Result rendered = rendering.take();
  assumed_memories_[candidate.id] = std::move(rendered.memory);
  std::string all;
  for (Rendering::Wanted& wanted : rendered.wanted)
    all += manifest_of(candidate.id, wanted.child, std::move(wanted.spec).value_or(Json())).dump();
  return sha256_hex(all).substr(0, 16);
}

void Pacer::note_place(const Identity& stack, RolloutPlace::State state) {
  notes_.places.push_back({stack, usages_[stack], state});
}

Pacer::Verdict Pacer::judge(const Candidate& candidate, const Rendering::Result& rendered,
                            const DependantsView& dependants) {
  if (!candidate.frozen && !rollout_) return {};
  const RolloutState last = rollout_ && candidate.record ? candidate.record->rollout : RolloutState();
  const std::string basis = rollout_ ? basis_of(candidate) : "";
  const Identity head = head_of(candidate);
  if (is_edited(candidate)) {
    if (candidate.frozen)
      return {frozen(candidate.document->root.position.location(), candidate.record ? "this edit" : "this request")};
    edited_.insert(candidate.id);
  }
  if (edited_.contains(candidate.id) || (edited_.contains(head) && basis != last.basis))
    return {.state = {.basis = basis, .taken = last.taken}};
  if (!candidate.frozen && basis == last.basis && !turns_.stacks.contains(head)) return {.state = last};

  Trial trial = try_out(pass_, candidate, ledger_.find(candidate.id), rendered, dependants);
  Verdict verdict = judge_change(candidate, trial, basis);
  verdict.fixed_edits = std::move(trial.fixed_edits);
  return verdict;
}

Pacer::Verdict Pacer::judge_change(const Candidate& candidate, const Trial& trial, const std::string& basis) {
  RolloutState state = rollout_ ? candidate.record->rollout : RolloutState();
  const Identity head = head_of(candidate);
  const bool changes = !trial.changed.empty();
  if (!candidate.frozen) {
    if (changes && trial.after == state.undo) return {.state = {basis}};
    // One that the last change broke gets the next at once, which may mend it.
    if (turns_.stacks.contains(head) || (changes && state.taken && trial.is_degraded))
      return {.state = {basis, changes ? trial.before : "", true}};
  }
  if (!changes) {
    if (!trial.is_partial) state.basis = basis;
    return {.state = state};
  }
  if (basis != state.basis) {
    in_line_.insert(candidate.id);
    note_place(head, candidate.frozen ? RolloutPlace::State::Frozen : RolloutPlace::State::Pending);
  }
  const Location where = candidate.document->root.position.location();
  const std::string what = "a change of " + join_some(trial.changed);
  if (candidate.frozen) return {frozen(where, what)};
  return {Diagnostic{.where = where,
                     .severity = Severity::Warning,
                     .code = kRolloutPending,
                     .message = what + " waits for its turn in the rollout"}};
}

void Pacer::follow_soak(Decision& decision, const RequestStatus& status) {
  using enum RolloutPlace::State;
  Record& record = decision.record;
  RolloutState& state = record.rollout;
  if (!rollout_ || in_line_.contains(record.id)) return;
  if (!record.decommission.armed()) hosts_.insert(record.id);
  if (!state.taken) return;
  const Time now = pass_.input.now;
  if (turns_.ends) {
    state.taken = false;
    state.sound_since.reset();
    return;
  }
  const Identity head = head_of(record);
  if (status.phase == Phase::Degraded) {
    state.sound_since.reset();
    return note_place(head, Degraded);
  }
  // A dependant that the change left alone need not be Ready, and that of an armed or held stack cannot be.
  const bool is_excused = !record.stack.empty() && (state.undo.empty() || !hosts_.contains(head)) &&
                          status.delivery != Delivery::Unknown && status.delivery != Delivery::Unapplied;
  const bool is_sound =
      is_excused ||
      (status.phase == Phase::Ready && std::ranges::all_of(record.children, [&](const ChildRecord& child) {
         return is_reconciled(child, pass_.input.observed.look(child.key(record.id.namespace_)));
       }));
  if (decision.files_changed || !is_sound) return note_place(head, Soaking);
  state.sound_since = std::min(state.sound_since.value_or(now), now);
  const Time soaked = *state.sound_since + rollout_->soak;
  if (now < soaked) wake_at_ = std::min(soaked, wake_at_.value_or(soaked));
  note_place(head, now < soaked ? Soaking : Soaked);
}

}  // namespace stackvend
