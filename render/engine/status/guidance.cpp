#include "render/engine/status/guidance.hpp"

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"
#include "render/engine/status/actions.hpp"

namespace stackvend {
namespace {

struct Step {
  std::string next;
  std::string blocked_by;
  std::vector<Action> actions;
  bool awaits_deadline = false;
};

constexpr const char* kRearm =
    "Set lifecycle.externalResources to Retain, wait for stage None, then set it to Delete again.";

Authorization authorization_for(const Record& record, const Kind& kind) {
  return stackvend::authorization_for(kind, record.id, record.uid, record.spec);
}

Step before_arming(const Decision& decision, const GuidanceContext& context) {
  const Review& review = decision.review;
  const Record& record = decision.record;
  if (record.parent)
    return {
        "A rung cannot be armed while it is part of its ladder. Only if it is to be deleted: first replace the ladder "
        "with the requests that it stands for, which changes nothing in Grafana Cloud.",
        "", context.parent ? std::vector{dissolve(*context.parent, context.api_group)} : std::vector<Action>()};
  const Authorization needed = authorization_for(record, *decision.kind);
  std::vector<Action> actions;
  if (!record.uid.empty() && find_entries(authorization_section(), record, context.policy, needed.profile).empty())
    actions.push_back(authorize(needed, context.api_group));
  if (!review.intent) {
    actions.push_back(set_lifecycle(record, "Delete"));
    return {
        "Review 1, only if it is to be deleted: the platform adds the authorization entry, and the request sets "
        "lifecycle.externalResources to Delete.",
        "", actions};
  }
  if (!review.authorized)
    return {"Review 1: the platform adds the authorization entry to deletionAuthorizations.", "no exact authorization",
            actions};
  if (record.decommission.needs_new_review)
    return {kRearm, "the request returned during Deleting, or the cluster was lost", {set_lifecycle(record, "Retain")}};
  if (!review.due && review.intent->deadline)
    return {
        "It arms by itself at " + format_time(*review.intent->deadline) + ".", "the deadline has not passed", {}, true};
  return {"It arms when the request is accepted."};
}

std::vector<Action> remove_dependants(const Decision& decision) {
  std::vector<Action> actions;
  actions.reserve(decision.dependants.files.size());
  for (const auto& [id, file] : decision.dependants.files) actions.push_back(remove_request(id, file));
  return actions;
}

Step while_armed(const Decision& decision) {
  const Record& record = decision.record;
  const DependantsView& dependants = decision.dependants;
  const bool evident = decision.evidence.verdict == Evidence::Verdict::Met;
  const std::string awaited =
      evident || decision.evidence.detail.empty() ? "" : "waiting for " + decision.evidence.detail;
  if (record.decommission.stage == Stage::ClaimsCleared)
    return {
        "Review 3: remove the request, in a change of its own that keeps its authorization. That deletes it for good.",
        awaited,
        {remove_request(record.id, record.path)}};
  if (record.decommission.combined_reviews)
    return {kRearm, "Reviews 1 and 2 arrived together", {set_lifecycle(record, "Retain")}};
  if (record.decommission.stage == Stage::Armed)
    return {"Wait for DeletionReady. Do not remove anything yet.", awaited, look_at_children(record)};
  if (!dependants.files.empty())
    return {"Review 2: remove the requests that depend on it, and wait for ClaimsCleared.",
            join_some(dependants.names, 10), remove_dependants(decision)};
  return {"Wait for ClaimsCleared.", dependants.names.empty() ? awaited : join_some(dependants.names, 10),
          look_at_children(record)};
}

Step while_removing(const Decision& decision) {
  const std::string awaited = decision.removal_awaits ? "waiting for " + *decision.removal_awaits : "";
  if (decision.record.decommission.stage == Stage::Deleting)
    return {"Wait for Deleted, and keep the authorization until then.", awaited, look_at_children(decision.record)};
  if (decision.dependants.files.empty()) return {"Wait for Orphaned.", awaited, look_at_children(decision.record)};
  return {"Remove the requests that depend on it, or add it again. It is not Orphaned while one of them remains.",
          awaited, remove_dependants(decision)};
}

Step after_removal(const Record& record, const RequestStatus& status, const GuidanceContext& context) {
  Step step;
  std::vector<std::string> sentences;
  for (const Location& entry : find_entries(authorization_section(), record, context.policy))
    step.actions.push_back(remove_authorization(record, entry));
  if (!step.actions.empty())
    sentences.emplace_back("Check Grafana Cloud and the secret store, then remove the authorization.");
  if (!status.left_behind.empty()) {
    sentences.emplace_back("Delete what was left behind by hand, or add the request again to adopt it.");
    step.actions.push_back(clear_orphan(record, context.api_group));
  }
  step.next = sentences.empty() ? "Nothing is left to do." : join(sentences, " ");
  return step;
}

Step while_held(const GuidanceContext& context) {
  Step step{"Lift the hold on its removal, or bring the request back.", "its removal is held"};
  if (context.limit_needed > 0)
    step.actions = {raise_removal_limit(context.policy.place_of(removal_limit_section()), context.limit_needed)};
  return step;
}

Step next_step(const Decision& decision, const RequestStatus& status, const GuidanceContext& context) {
  const Decommission& state = decision.record.decommission;
  if (context.in_source == SourceState::Missing) return while_held(context);
  if (state.removed()) return after_removal(decision.record, status, context);
  if (state.removing()) return while_removing(decision);
  if (!decision.kind || !decision.kind->deletion) return {};
  if (!state.armed()) return before_arming(decision, context);
  Step step = while_armed(decision);
  if (context.in_source == SourceState::Refused) step.blocked_by = "the request is refused";
  return step;
}

}  // namespace

void describe_decommission(const Decision& decision, const GuidanceContext& context, RequestStatus& status) {
  const Record& record = decision.record;
  const Decommission& state = record.decommission;
  Step step = next_step(decision, status, context);
  status.decommission = {state.stage, step.actions};
  const Kind* kind = decision.kind;
  if (!kind || !kind->deletion) return;

  status.decommission = {
      .stage = state.stage,
      .actions = std::move(step.actions),
      .next = step.next,
      .blocked_by = step.blocked_by,
      .delete_requested = decision.review.intent.has_value(),
      .evidence = state.evidence,
      .source_commit = state.source_commit,
      .epoch = state.epoch,
      .dependants = decision.dependants.names,
      .armed = state.armed() || state.stage == Stage::Deleting,
      .ready = state.armed() && state.stage != Stage::Armed && decision.evidence.verdict == Evidence::Verdict::Met,
      .awaits_deadline = step.awaits_deadline};
  if (!record.uid.empty() && !state.removed()) status.decommission.authorization = authorization_for(record, *kind);
}

Diagnostics review_mistakes(const Record* published, const Decision& decision, const Location& where) {
  const Record& record = decision.record;
  const Decommission& state = record.decommission;
  Diagnostics mistakes;
  const auto add = [&](const char* code, std::string message, std::string remedy) {
    mistakes.push_back(
        {where, Severity::Error, code, "spec.lifecycle.externalResources", std::move(message), std::move(remedy)});
  };
  if (decision.review.intent && !decision.review.authorized && state.stage == Stage::None) {
    // A request that is new in this pass has no lasting UID yet, if the pass is only a check.
    const bool uid_is_known = published && published->uid == record.uid;
    add("DeletionNotAuthorized", "Delete has no exact authorization, so it is rendered as Retain",
        uid_is_known ? "Ask the platform team to add this under deletionAuthorizations: " +
                           authorization_entry(authorization_for(record, *decision.kind))
                     : "Ask the platform team for an entry under deletionAuthorizations; `stackvend status` prints it "
                       "once the request is published.");
  }
  if (state.combined_reviews)
    add("ReviewsCombined",
        "the stack is armed in the same change that removes a dependant, so it cannot get past DeletionReady",
        "Arm first, and remove dependants in a later change. If this is merged already: " + std::string(kRearm));
  if (published && published->decommission.armed() &&
      (state.stage == Stage::Orphaning || state.stage == Stage::Orphaned))
    add("RemovedTooEarly",
        record.id.name + " is removed at stage " + std::string(to_string(published->decommission.stage)) +
            " without all that Review 3 needs, so it is orphaned, not deleted",
        "To delete it, keep the request and its authorization until status shows ClaimsCleared. To orphan it, set "
        "Retain first.");
  return mistakes;
}

}  // namespace stackvend
