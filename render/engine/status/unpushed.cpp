#include "render/engine/status/report.hpp"

namespace stackvend {
namespace {

void keep_published_children(RequestStatus& status, const Record* published) {
  for (ChildStatus& child : status.children) {
    const ChildRecord* before =
        published ? published->child({.group = child.key.group, .kind = child.key.kind}, child.key.name) : nullptr;
    const Standing standing = before ? before->standing : Standing::Withheld;
    if (standing == Standing::Published && child.state == ChildState::Withdrawn) child.state = ChildState::Held;
    if (standing != Standing::Published && child.published()) child.state = ChildState::Withheld;
    child.differs_at.reset();
  }
}

// Whoever saw ClaimsCleared would go on to Review 3, which the ledger does not yet allow.
void keep_published_stage(RequestStatus& status, const Record* published) {
  const Decommission before = published ? published->decommission : Decommission();
  DecommissionStatus& state = status.decommission;
  if (state.stage == before.stage) return;
  if (state.can_be_armed()) state.next = "Wait for " + std::string(to_string(state.stage)) + " to be published.";
  state.blocked_by = "the output branch cannot be pushed to";
  state.actions.clear();
  state.stage = before.stage;
  state.evidence = before.evidence;
  state.source_commit = before.source_commit;
  state.epoch = before.epoch;
  state.armed = before.armed() || before.stage == Stage::Deleting;
  state.ready = false;
}

}  // namespace

void mark_unpushed(RequestStatus& status, const Decision& decision, const Record* published) {
  const Record& record = decision.record;
  if (published && !decision.files_changed && published->spec == record.spec &&
      published->decommission.stage == record.decommission.stage)
    return;
  keep_published_children(status, published);
  keep_published_stage(status, published);
  status.delivery = Delivery::Unpublished;
  status.unseen = false;
  const std::string cause = "Its latest change is not published, as the output branch cannot be pushed to.";
  if (status.phase == Phase::Refused || status.phase == Phase::Degraded) {
    status.message += " " + cause;
    return;
  }
  status.phase = status.phase == Phase::Removing || status.phase == Phase::Removed ? Phase::Removing : Phase::Waiting;
  status.reason = kNotPublished;
  status.message = cause;
}

}  // namespace stackvend
