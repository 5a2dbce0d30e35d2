#include "render/engine/decide/decision.hpp"

#include <algorithm>

#include "render/base/jobs.hpp"
#include "render/base/text.hpp"
#include "render/engine/decide/recovery.hpp"
#include "render/engine/decide/revocations.hpp"
#include "render/input/yaml/text_forms.hpp"
#include "render/ledger/ledger.hpp"
#include "render/lifecycle/access.hpp"
#include "render/lifecycle/orphans.hpp"
#include "render/lifecycle/protection.hpp"
#include "render/lifecycle/withdrawal.hpp"
#include "render/model/fingerprint.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

// With its namespace, a unit must fit an Argo CD Application's name.
constexpr std::size_t kLongestUnit = 63;

std::string unit_of(const Candidate& candidate) {
  if (candidate.id.kind == kStackKind) return candidate.id.name;
  return candidate.stack.empty() ? shortened(lower_case(candidate.id.kind) + "-" + candidate.id.name, kLongestUnit)
                                 : candidate.stack;
}

LeftBehind left_outside(const Child& child) {
  if (!child.store_path.empty()) return {kStoreDocument, child.store_path};
  const TypeTraits& traits = traits_of(*child.type);
  if (child.observe_only || child.deletion == Deletion::Always || !traits.makes_something()) return {};
  return {distinct_kind(*child.type), child.name, traits.expiry.has_value()};
}

std::string evidence_for(const Decommission& before, const Decision& now, SourceState in_source) {
  switch (now.record.decommission.stage) {
    case Stage::None:
      if (before.removing() || before.removed()) return "The request returned.";
      if (!now.review.intent) return "Disarmed: the request no longer shows Delete.";
      return now.review.authorized ? "Disarmed: the deadline moved." : "Disarmed: the authorization is gone.";
    case Stage::Armed:
      if (before.armed()) return "The evidence lapsed; waiting for " + now.evidence.detail + ".";
      return "Review 1: the request asks for Delete, and the platform authorizes its UID." +
             (now.review.intent->deadline
                  ? " Its deadline, " + format_time(*now.review.intent->deadline) + ", has passed."
                  : "");
    case Stage::DeletionReady:
      return before.stage == Stage::ClaimsCleared ? "A dependant appeared: " + join_some(now.dependants.names) + "."
                                                  : now.evidence.detail;
    case Stage::ClaimsCleared:
      return "Review 2: no request depends on it, and no child of a removed one is left in the cluster.";
    case Stage::Deleting:
      return "Review 3: the request was removed at ClaimsCleared, with its authorization in place. " +
             now.evidence.detail;
    case Stage::Orphaning:
      if (before.removed()) return "Argo CD applied an armed manifest late, so that object is disarmed and withdrawn.";
      if (before.stage == Stage::Deleting) return "The authorization went during Deleting; what remains is kept.";
      if (before.stage == Stage::ClaimsCleared && in_source == SourceState::Removed)
        return "The request was removed at ClaimsCleared, but its authorization, evidence or clear claims no longer "
               "held.";
      return "The request was removed at stage " + std::string(to_string(before.stage)) + ", so nothing is deleted.";
    default:
      return "Every child was seen gone from the cluster.";
  }
}

class Decider {
 public:
  Decider(const PassContext& pass, const Kind* kind, const Record* published, const Review& review,
          const DependantsView& dependants)
      : pass_(pass),
        observed_(pass.input.observed),
        published_(published),
        result_{.kind = kind, .review = review, .dependants = dependants},
        record_(result_.record) {
    if (published) record_ = *published;
    if (pass.policy.usable()) forget_gone(record_, observed_);
    take_back_armed(record_, observed_);
  }

  Decision accept(const Candidate& candidate, Rendering::Result& rendered) {
    record_.id = candidate.id;
    note_dropped_grants(candidate);
    advance_stage(SourceState::Accepted);
    if (published_ && published_->decommission.stage == Stage::Deleted) record_.left_behind.clear();
    record_.uid = candidate.uid;
    record_.path = candidate.path;
    record_.unit = unit_of(candidate);
    record_.stack = candidate.stack;
    record_.references = candidate.references;
    record_.parent = candidate.parent;
    record_.spec = candidate.spec;
    record_.claims = std::move(rendered.claims);
    record_.memory = std::move(rendered.memory);
    await_predecessors(record_, observed_, rendered);
    merge_children(rendered.wanted);
    protect_children();
    mark_revocations(pass_.policy, result_);
    if (candidate.kind->access && record_.revokes())
      record_.claims.insert(published_->claims.begin(), published_->claims.end());
    withdraw_unwanted();
    for (std::size_t i = 0; i < record_.children.size(); ++i) {
      if (result_.notes[i].rendered)
        render(i, rendered.wanted[i]);
      else
        carry_over(i);
    }
    return std::move(result_);
  }

  Decision hold_or_remove(SourceState in_source, const HoldTerms& terms) {
    const auto withheld = [](const ChildRecord& child) { return child.standing == Standing::Withheld; };
    advance_stage(in_source);
    const Decommission& state = record_.decommission;
    if (state.removing() || state.removed()) std::erase_if(record_.children, withheld);
    for (const ChildRecord& child : record_.children)
      result_.notes.push_back({.wanted = !state.removing() && child.standing != Standing::Withdrawn});
    protect_children();
    mark_revocations(pass_.policy, result_);
    if (state.removing() && terms.frozen)
      result_.removal_awaits = "the freeze to end";
    else if (state.removing())
      continue_removal();
    else if (can_judge_revocations(pass_.policy, result_))
      withdraw_spent(!terms.tokens.held && state.stage == Stage::None);
    if (state.removed()) close_record();
    for (std::size_t i = 0; i < record_.children.size(); ++i) {
      if (result_.kind)
        carry_over(i);
      else
        defect_in([&] { carry_over(i); });  // one lost manifest must not leave the others armed
    }
    // Disarming has the pass to itself.
    if (result_.kind && pass_.policy.usable() && state.stage == Stage::None &&
        state.epoch == published_->decommission.epoch)
      continue_handovers(pass_, terms.tokens, result_);
    return std::move(result_);
  }

 private:
  void note_dropped_grants(const Candidate& candidate) {
    const Kind& kind = *candidate.kind;
    if (!kind.access || !published_ || (record_.spec == candidate.spec && record_.dropped_grants.empty())) return;
    record_.dropped_grants = dropped_grants(record_, kind.access(record_.id, {kind.spec, record_.spec}),
                                            kind.access(record_.id, {kind.spec, candidate.spec}));
  }

  void advance_stage(SourceState in_source) {
    const Kind* kind = result_.kind;
    const Decommission before = record_.decommission;
    if (before.armed() && kind && kind->deletion) result_.evidence = kind->deletion->evidence(record_, observed_);
    // A kind that deletes in steps of its own can be left waiting for an operator, with any child.
    const bool has_steps = kind && kind->deletion && kind->deletion->step;
    const auto can_disarm = [&](const ChildRecord& child) {
      return (has_steps || child.is_protected()) && child.standing == Standing::Published;
    };
    const auto is_out = [](const ChildRecord& child) { return child.standing != Standing::Withheld; };
    Decommission& next = record_.decommission =
        advance(before, {.in_source = in_source,
                         .reviewed = result_.review.complete(),
                         .evidence = result_.evidence.verdict,
                         .dependants = result_.dependants.state,
                         .dependant_just_left = result_.dependants.one_just_left,
                         .can_disarm = std::ranges::any_of(record_.children, can_disarm),
                         .all_gone = std::ranges::none_of(record_.children, is_out)});
    if (next.stage == before.stage) return;
    next.source_commit = pass_.input.source_commit;
    next.evidence = evidence_for(before, result_, in_source);
  }

  // The wanted children come first, in the order of rendering, and then those that are on their way out.
  void merge_children(const std::vector<Rendering::Wanted>& all_wanted) {
    std::vector<ChildRecord> leftover = std::exchange(record_.children, {});
    record_.children.reserve(all_wanted.size());
    result_.notes.reserve(all_wanted.size());
    for (const auto& [child, gate, spec] : all_wanted) {
      ChildRecord next;
      const auto before =
          std::ranges::find_if(leftover, [&](const ChildRecord& c) { return c.is(*child.type, child.name); });
      if (before != leftover.end()) {
        next = std::move(*before);
        leftover.erase(before);
      }
      if (spec || next.standing == Standing::Withheld) {
        next = {child.logical_name,
                *child.type,
                child.name,
                gate.name,
                child.wave,
                child.deletion,
                spec ? Standing::Published : Standing::Withheld,
                next.protection,
                next.epoch,
                next.external_name,
                left_outside(child),
                child.generated,
                "",
                next.revoking,
                next.revocation_epoch,
                next.standing == Standing::Published ? next.adopts : ""};
      }
      if (gate.name == kReplacedGate) {
        next.gate = kReplacedGate;
        replaced_.insert(record_.children.size());
      }
      if (spec) record_.left_behind.erase(next.leaves);
      if (spec)
        std::erase_if(record_.watched,
                      [&](const ChildRecord& c) { return c.name == next.name && c.type == next.type; });
      if (const auto name = look_up(next).fact(Fact::ExternalName);
          name && !observed_.assumed() && !traits_of(next.type).is_lookup)
        next.external_name = *name;
      record_.children.push_back(std::move(next));
      result_.notes.push_back({.wanted = true,
                               .rendered = spec.has_value(),
                               .may_be_unsynced = child.may_be_unsynced,
                               .optional = child.optional,
                               .blocker = gate.blocker});
    }
    for (ChildRecord& child : leftover) {
      if (child.standing == Standing::Withheld) continue;
      record_.children.push_back(std::move(child));
      result_.notes.emplace_back();
    }
  }

  void protect_children() {
    const Decommission& state = record_.decommission;
    for (std::size_t i = 0; i < record_.children.size(); ++i) {
      ChildRecord& child = record_.children[i];
      if (!child.is_protected() || child.standing != Standing::Published) continue;
      const bool takes_back = child.protection != Protection::Retain && state.protection != Protection::Released;
      if (child.deletion == Deletion::InItsStep && !takes_back) continue;
      // A child that was dropped under Retain is never armed on its way out.
      const bool follows =
          state.protection == Protection::Retain || child.protection != Protection::Retain || result_.notes[i].wanted;
      if (!follows) continue;
      child.protection = state.protection;
      child.epoch = state.epoch;
    }
  }

  void withdraw(const std::function<bool(std::size_t)>& leaves) {
    std::vector<ChildRecord*> leaving;
    for (std::size_t i = 0; i < record_.children.size(); ++i)
      if (leaves(i) && record_.children[i].protection != Protection::Armed) leaving.push_back(&record_.children[i]);
    result_.removal_awaits = withdraw_in_order(record_, leaving, observed_, pass_.input.now);
  }

  void withdraw_unwanted() {
    withdraw([&](std::size_t i) { return !result_.notes[i].wanted || replaced_.contains(i); });
  }

  // No refusal keeps a leaked token alive.
  void withdraw_spent(bool with_retired_tokens) {
    for (std::size_t i = 0; with_retired_tokens && i < record_.children.size(); ++i)
      if (is_retired_token(record_.children[i], record_)) result_.notes[i].wanted = false;
    withdraw([&](std::size_t i) {
      return record_.children[i].revoking || (with_retired_tokens && is_retired_token(record_.children[i], record_));
    });
  }

  void continue_removal() {
    const Kind* kind = result_.kind;
    if (!pass_.policy.usable() || (record_.revokes() && !can_judge_revocations(pass_.policy, result_)))
      result_.removal_awaits = "a policy that can be read";
    else if (record_.decommission.stage == Stage::Orphaning && result_.dependants.state == Dependants::Remain)
      result_.removal_awaits =
          "its dependants to be removed and to leave the cluster: " + join_some(result_.dependants.names);
    else if (record_.decommission.stage == Stage::Deleting && kind && kind->deletion && kind->deletion->step)
      result_.removal_awaits = kind->deletion->step(record_, observed_);
    else if (record_.decommission.epoch != published_->decommission.epoch)
      result_.removal_awaits = "Argo CD to apply the new protection";  // so that no armed manifest is ever the last
    else
      withdraw_unwanted();
  }

  void close_record() {
    record_.claims.clear();
    if (is_cleared(*published_, pass_.policy)) record_.left_behind.clear();
    // Deleting a stack destroys what is in it.
    if (record_.decommission.stage == Stage::Deleted) std::erase_if(record_.left_behind, std::not_fn(outlives_stack));
  }

  void render(std::size_t index, Rendering::Wanted& wanted) {
    const ChildRecord& child = record_.children[index];
    if (child.generated) return;
    Json manifest = manifest_of(record_.id, wanted.child, std::move(*wanted.spec));
    protect(manifest, child);
    name_adopted(manifest, child, record_);
    note_difference(index, manifest);
    if (pass_.input.print_child) result_.printed.push_back(pass_.input.print_child(manifest));
    if (!pass_.input.output || !pass_.output.write(manifest_path(record_, child), emit_yaml(manifest))) return;
    result_.files_changed = true;
    note_fixed_edit(wanted.child, manifest);
  }

  void note_fixed_edit(const Child& child, const Json& manifest) {
    const ChildRecord* before = published_ ? published_->child(*child.type, child.name) : nullptr;
    if (!before || before->standing != Standing::Published || observed_.assumed()) return;
    const std::optional<Json> published = pass_.output.find_manifest(manifest_path(*published_, *before));
    std::optional<FixedEdit> edit =
        published ? fixed_edit(*child.type, *published, manifest, child.settled_field) : std::nullopt;
    // Editing an object that already fails may be what mends it, as when it could never be created.
    const Lookup seen = look_up(*before);
    const bool fails =
        seen.present() && (seen.object->synced.status == Truth::False || seen.object->async.status == Truth::False);
    if (edit && (edit->replaces || !fails)) result_.fixed_edits.emplace(name_of(child), std::move(*edit));
  }

  // A manifest that is not rendered stays byte for byte, unless its protection changed or it is withdrawn.
  void carry_over(std::size_t index) {
    ChildRecord& child = record_.children[index];
    const ChildRecord* before = published_ ? published_->child(child.type, child.name) : nullptr;
    if (child.standing == Standing::Published && !child.last_manifest.empty()) return publish_again(child);
    if (!before || before->standing != Standing::Published) return;
    const std::string path = manifest_path(record_, child);
    if (child.standing == Standing::Withdrawn) {
      if (child.epoch > 0 && look_up(child).absent())
        child.last_manifest = child.generated ? "{}" : pass_.output.manifest(path).dump();
      result_.files_changed |= pass_.output.erase(path);
      return;
    }
    if (child.generated) return;
    if (child.epochs() == before->epochs() && !look_up(child).present()) return;
    Json manifest = pass_.output.manifest(path);
    if (child.epochs() != before->epochs()) {
      protect(manifest, child);
      result_.files_changed |= pass_.output.write(path, emit_yaml(manifest));
    }
    note_difference(index, manifest);
  }

  void publish_again(ChildRecord& child) {
    Json manifest = Json::parse(std::exchange(child.last_manifest, {}));
    if (child.generated) return;
    protect(manifest, child);
    result_.files_changed |= pass_.output.write(manifest_path(record_, child), emit_yaml(manifest));
  }

  void note_difference(std::size_t index, const Json& manifest) {
    const Lookup seen = look_up(record_.children[index]);
    if (seen.present() && !observed_.assumed())
      result_.notes[index].differs_at = first_difference(manifest.at("spec"), *seen.object);
  }

  Lookup look_up(const ChildRecord& child) const { return observed_.look(child.key(record_.id.namespace_)); }

  const PassContext& pass_;
  const Observation& observed_;
  const Record* published_;
  Decision result_;
  Record& record_;
  std::set<std::size_t> replaced_;  // among the record's children
};

}  // namespace

Json manifest_of(const Identity& request, const Child& child, Json spec) {
  Json manifest = {{"apiVersion", child.type->api_version()}, {"kind", child.type->kind}};
  Json& metadata = manifest["metadata"];
  metadata["name"] = child.name;
  metadata["namespace"] = request.namespace_;
  metadata["labels"]["app.kubernetes.io/managed-by"] = "stackvend";
  metadata["annotations"]["stackvend/request"] = request.kind + "/" + request.name;
  metadata["annotations"]["stackvend/child"] = child.logical_name;
  if (child.external_name) metadata["annotations"]["crossplane.io/external-name"] = *child.external_name;
  if (!child.refresh_for.empty()) metadata["annotations"]["force-sync"] = child.refresh_for;
  manifest["spec"] = std::move(spec);
  return manifest;
}

Decision decide_accepted(const PassContext& pass, const Candidate& candidate, const Record* published,
                         Rendering::Result& rendered, const DependantsView& dependants) {
  return Decider(pass, candidate.kind, published, candidate.review, dependants).accept(candidate, rendered);
}

Decision decide_unrendered(const PassContext& pass, const Kind* kind, const Record& published, SourceState in_source,
                           const Review& review, const DependantsView& dependants, const HoldTerms& terms) {
  return Decider(pass, kind, &published, review, dependants).hold_or_remove(in_source, terms);
}

}  // namespace stackvend
