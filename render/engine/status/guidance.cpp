#include "render/engine/status/report.hpp"

#include "render/base/text.hpp"
#include "render/engine/admission/rules.hpp"

namespace stackvend {
namespace {

struct Step {
  std::string next;
  std::string blocked_by;
  bool awaits_deadline = false;
};

constexpr const char* kRearm =
    "Set lifecycle.externalResources to Retain, wait for stage None, then set it to Delete again.";

Authorization authorization_for(const Record& record, const Kind& kind) {
  return stackvend::authorization_for(kind, record.id, record.uid, record.spec);
}

Step before_arming(const Decision& decision) {
  const Review& review = decision.review;
  if (!review.intent)
    return {
        "Review 1, only if it is to be deleted: the platform adds the authorization entry, and the request sets "
        "lifecycle.externalResources to Delete."};
  if (!review.authorized)
    return {"Review 1: the platform adds the authorization entry to deletionAuthorizations.", "no exact authorization"};
  if (decision.record.decommission.needs_new_review)
    return {kRearm, "the request returned during Deleting, or the cluster was lost"};
  if (!review.due && review.intent->deadline)
    return {"It arms by itself at " + format_time(*review.intent->deadline) + ".", "the deadline has not passed", true};
  return {"It arms when the request is accepted."};
}

Step next_step(const Decision& decision) {
  const Decommission& state = decision.record.decommission;
  const bool evident = decision.evidence.verdict == Evidence::Verdict::Met;
  const std::string awaited =
      evident || decision.evidence.detail.empty() ? "" : "waiting for " + decision.evidence.detail;
  switch (state.stage) {
    case Stage::None:
      return before_arming(decision);
    case Stage::Armed:
    case Stage::DeletionReady:
      if (state.combined_reviews) return {kRearm, "Reviews 1 and 2 arrived together"};
      if (state.stage == Stage::Armed) return {"Wait for DeletionReady. Do not remove anything yet.", awaited};
      if (decision.dependants.names.empty()) return {"Wait for ClaimsCleared.", awaited};
      return {"Review 2: remove the requests that depend on it, and wait for ClaimsCleared.",
              join_some(decision.dependants.names, 10)};
    case Stage::ClaimsCleared:
      return {"Review 3: remove the request, in a change of its own. That deletes it for good.", awaited};
    case Stage::Deleting:
    case Stage::Orphaning:
      return {state.stage == Stage::Deleting ? "Wait for Deleted, and keep the authorization until then."
                                             : "Wait for Orphaned.",
              decision.removal_awaits ? "waiting for " + *decision.removal_awaits : ""};
    case Stage::Deleted:
      return {"Check Grafana Cloud and the secret store, then remove the authorization."};
    default:
      return {"Delete what was left behind by hand, or add the request again to adopt it."};
  }
}

}  // namespace

void describe_decommission(const Decision& decision, SourceState in_source, RequestStatus& status) {
  const Record& record = decision.record;
  const Decommission& state = record.decommission;
  status.decommission = {state.stage};
  const Kind* kind = decision.kind;
  if (!kind || !kind->deletion) return;

  Step step = next_step(decision);
  if (in_source == SourceState::Refused && state.armed()) step.blocked_by = "the request is refused";
  if (in_source == SourceState::Missing)
    step = {"Lift the hold on its removal, or bring the request back.", "its removal is held"};
  status.decommission = {
      .stage = state.stage,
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
