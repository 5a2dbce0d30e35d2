#include "render/engine/status/report.hpp"

#include <absl/strings/ascii.h>
#include <algorithm>

#include <format>

#include "render/base/text.hpp"
#include "render/ledger/ledger.hpp"
#include "render/lifecycle/access.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

std::string with_reason(const char* condition, const Condition& state) {
  return std::string(condition) + "=False" + (state.reason.empty() ? "" : " (" + state.reason + ")");
}

bool counts_as_ready(const ChildRecord& child, const Lookup& seen) {
  return seen.present() && !seen.object->terminating &&
         (seen.ready() || traits_of(child.type).controller == Controller::None);
}

std::pair<ChildHealth, std::string> health_of(const ChildRecord& child, const ChildNote& note, const Lookup& seen) {
  if (seen.presence == Presence::Unknown)
    return {ChildHealth::Unknown, seen.uninstalled ? missing_crd(child.type) : ""};
  if (seen.absent()) return {ChildHealth::NotApplied, ""};
  const ObservedObject& live = *seen.object;
  if (live.terminating)
    return {ChildHealth::Terminating, live.finalizers.empty() ? "" : "held by " + join(live.finalizers, ", ")};
  if (live.synced.status == Truth::False && !note.may_be_unsynced)
    return {ChildHealth::Failing, with_reason("Synced", live.synced)};
  if (live.async.status == Truth::False && !note.may_be_unsynced)
    return {ChildHealth::Failing, with_reason("LastAsyncOperation", live.async)};
  if (counts_as_ready(child, seen)) return {ChildHealth::Ready, ""};
  if (live.ready.status != Truth::False) return {ChildHealth::Pending, ""};
  const bool failed = (traits_of(child.type).controller == Controller::ExternalSecrets && !note.may_be_unsynced) ||
                      live.ready.reason == "Unavailable";
  return {failed ? ChildHealth::Failing : ChildHealth::Pending, with_reason("Ready", live.ready)};
}

ChildState state_of(const ChildRecord& child, const ChildNote& note) {
  if (child.standing == Standing::Published) return note.rendered ? ChildState::Published : ChildState::Held;
  return note.wanted ? ChildState::Withheld : ChildState::Withdrawn;
}

void describe_remaining_access(const Kind& kind, const Record& record, Details& details) {
  if (record.decommission.stage == Stage::None && record.dropped_grants.empty()) return;
  const auto remaining =
      describe_grants(record, kind.access(record.id, {kind.spec, record.spec}), GrantState::Retained);
  if (!remaining.empty()) details.shown[kRemainingAccess] = remaining;
}

// Of a series, only the newest token that is Ready is watched for its expiry.
bool is_superseded(const ChildRecord& token, const Record& record, const Observation& observed) {
  const auto expiry = [&](const ChildRecord& each) {
    const Lookup seen = observed.look(each.key(record.id.namespace_));
    return seen.ready() ? reported_expiry(seen) : std::nullopt;
  };
  return traits_of(token.type).renewed_by_clock && std::ranges::any_of(record.children, [&](const ChildRecord& other) {
           return other.type == token.type && series_of(other.name) == series_of(token.name) &&
                  expiry(other) > expiry(token);
         });
}

// For a request that is not rendered.
Report warn_of_lapse(Report report) {
  for (const ChildStatus& child : report.status.children)
    if (child.expires_at && child.published() &&
        traits_of({.group = child.key.group, .kind = child.key.kind}).renewed_by_clock)
      report.status.message += std::format(" Meanwhile {} is not renewed, and expires at {}.", child.key.name,
                                           format_time(*child.expires_at));
  return report;
}

RequestStatus outline(const Decision& decision, const Details& details, const Observation& observed) {
  const Record& record = decision.record;
  RequestStatus status{
      .id = record.id, .uid = record.uid, .path = record.path, .unit = record.directory(), .details = details};
  status.spec_digest = std::to_string(fnv1a_64(record.uid + record.spec.dump()));
  if (decision.kind && decision.kind->describe)
    decision.kind->describe({decision.kind->spec, record.spec}, record, observed, status.details);
  if (decision.kind && decision.kind->access) describe_remaining_access(*decision.kind, record, status.details);
  if (record.parent) status.details.parent = record.parent->name;
  status.decommission.stage = record.decommission.stage;
  status.left_behind.assign(record.left_behind.begin(), record.left_behind.end());
  status.children.reserve(record.children.size());
  for (std::size_t i = 0; i < record.children.size(); ++i) {
    const ChildRecord& child = record.children[i];
    const ChildNote& note = decision.notes[i];
    const ObjectKey key = child.key(record.id.namespace_);
    const Lookup seen = observed.look(key);
    auto [health, trouble] = health_of(child, note, seen);
    const bool is_token = traits_of(child.type).expiry && !is_superseded(child, record, observed);
    status.children.push_back({child.logical_name, key, child.generated ? "" : manifest_path(record, child), child.gate,
                               state_of(child, note), health, note.rendered ? std::nullopt : note.blocker,
                               std::move(trouble), note.differs_at,
                               seen.present() && seen.object->synced.status == Truth::False, is_token,
                               is_token ? reported_expiry(seen) : std::nullopt});
  }
  return status;
}

// The wanted children of an accepted request, by what keeps each from being ready.
struct Tally {
  std::vector<std::string> failing, unknown, unapplied, unready;
  std::size_t published = 0;
  std::size_t waiting = 0;
  std::optional<std::string> first_blocker;
  bool all_ready = true;
  bool lacks_crd = false;
  bool any_unapplied = false;  // also one that is failing, or that we have yet to adopt

  Tally(const Decision& decision, const RequestStatus& status, const Observation& observed) {
    for (std::size_t i = 0; i < status.children.size(); ++i)
      if (decision.notes[i].wanted)
        add(decision.record.children[i], decision.notes[i], status.children[i], observed.look(status.children[i].key));
  }

  void add(const ChildRecord& record, const ChildNote& note, const ChildStatus& child, const Lookup& seen) {
    if (note.optional) return;
    all_ready = all_ready && note.rendered && counts_as_ready(record, seen);
    if (!note.rendered) {
      ++waiting;
      if (!first_blocker && note.blocker) first_blocker = note.blocker->text;
    }
    if (child.state == ChildState::Withheld) return;
    ++published;
    const std::string name = name_of(child);
    lacks_crd = lacks_crd || seen.uninstalled;
    any_unapplied = any_unapplied || child.health == ChildHealth::NotApplied || child.differs_at;
    if (child.health == ChildHealth::Failing)
      failing.push_back(name + " reports " + child.detail());
    else if (child.health == ChildHealth::Unknown)
      unknown.insert(seen.uninstalled ? unknown.begin() : unknown.end(),
                     seen.uninstalled ? name + " (" + missing_crd(record.type) + ")" : name);
    else if (child.health == ChildHealth::NotApplied || (child.differs_at && seen.object->labelled))
      unapplied.push_back(name);
    else if (child.health != ChildHealth::Ready)
      unready.push_back(name);
  }
};

struct Verdict {
  Phase phase;
  std::string reason;
  std::string message;
};

Verdict refusal(const Diagnostic& cause) { return {Phase::Refused, cause.code, to_string(cause)}; }

std::string as_sentence(const Diagnostic& wait) {
  return absl::AsciiStrToUpper(wait.message.substr(0, 1)) + wait.message.substr(1) + ".";
}

Verdict judge(const Tally& tally, const std::vector<Rendering::Obstacle>& obstacles) {
  using Obstacle = Rendering::Obstacle;
  const std::string behind = tally.waiting == 0 ? ""
                                                : std::format(" {} more {} waiting for {}.", tally.waiting,
                                                              tally.waiting == 1 ? "is" : "are", *tally.first_blocker);
  if (const auto failure = std::ranges::find(obstacles, true, &Obstacle::is_failure); failure != obstacles.end())
    return {Phase::Degraded, failure->reason, failure->message};
  if (!tally.failing.empty())
    return {Phase::Degraded, "ChildFailing",
            join_some(tally.failing) + ". The cause is in that object's conditions (kubectl describe)." + behind};
  if (tally.published == 0 && tally.first_blocker)
    return {Phase::Waiting, "GateClosed", "Waiting for " + *tally.first_blocker + "."};
  if (!tally.unknown.empty())
    return {Phase::Progressing, "ClusterUnknown",
            "Published, but there is no current view of " + join_some(tally.unknown) + " in the cluster." + behind};
  if (!tally.unapplied.empty())
    return {Phase::Progressing, "NotApplied",
            "Published, not applied: waiting for Argo CD to sync " + join_some(tally.unapplied) + "." + behind};
  if (!tally.unready.empty())
    return {Phase::Progressing, "ChildNotReady", "Waiting for " + join_some(tally.unready) + " to be Ready." + behind};
  if (tally.first_blocker) return {Phase::Progressing, "GateClosed", "Waiting for " + *tally.first_blocker + "."};
  if (!obstacles.empty()) return {Phase::Progressing, obstacles.front().reason, obstacles.front().message};
  if (tally.published == 0) return {Phase::Ready, "Ready", "All that it asks for is Ready."};
  return {Phase::Ready, "Ready",
          tally.published == 1 ? "Its child is Ready." : std::format("All {} children are Ready.", tally.published)};
}

// A request that is made of others, such as a ladder, has their troubles as its obstacles.
Delivery delivery_of(const Tally& tally, const std::vector<Rendering::Obstacle>& obstacles) {
  const auto obstructed = [&](std::string_view reason) {
    return std::ranges::count(obstacles, reason, &Rendering::Obstacle::reason) > 0;
  };
  if ((tally.published == 0 && tally.first_blocker) || obstructed(kNotPublished)) return Delivery::Unpublished;
  if (tally.any_unapplied || obstructed("NotApplied")) return Delivery::Unapplied;
  return !tally.unknown.empty() || obstructed("ClusterUnknown") ? Delivery::Unknown : Delivery::Applied;
}

std::string awaited_withdrawal(const Decision& decision) {
  return (decision.record.revokes() ? "Revoking: waiting for " : "Waiting for ") +
         decision.removal_awaits.value_or("the next pass") + ".";
}

Verdict judge_unrendered(const Decision& decision, SourceState in_source, const Diagnostic* cause) {
  const Decommission& state = decision.record.decommission;
  const std::string stage(to_string(state.stage));
  if (in_source == SourceState::Refused) return refusal(*cause);
  if (in_source == SourceState::Missing && cause->code == kFrozen)
    return {Phase::Removing, kFrozen, as_sentence(*cause)};
  if (in_source == SourceState::Missing)
    return {Phase::Removing, kRemovalHeld,
            "The request is gone from the source, and its removal is held: " + to_string(*cause)};
  if (state.stage == Stage::Deleted)
    return {Phase::Removed, stage,
            "Every child is gone from the cluster, under a policy that deleted it in Grafana Cloud."};
  if (state.removed() && decision.kind && decision.kind->access && decision.record.left_behind.empty())
    return {Phase::Removed, stage, "Every child is gone from the cluster, and none of its access is left in Grafana."};
  if (state.removed() && decision.record.left_behind.empty())
    return {Phase::Removed, stage, "Every child is gone from the cluster, and nothing is left behind."};
  if (state.removed())
    return {Phase::Removed, stage,
            "Every child is gone from the cluster. What they made stays in Grafana Cloud and the secret store."};
  if (!state.removing())
    return {Phase::Removing, "ClusterUnknown",
            "Review 3 needs its evidence on entry; waiting for a current view of the cluster."};
  return {Phase::Removing, stage, awaited_withdrawal(decision)};
}

Report conclude(RequestStatus status, Verdict verdict, bool serving = false) {
  status.phase = verdict.phase;
  status.reason = std::move(verdict.reason);
  status.message = std::move(verdict.message);
  return {std::move(status), serving};
}

}  // namespace

Report report_accepted(const Decision& decision, const Rendering::Result& rendered, const Observation& observed) {
  RequestStatus status = outline(decision, rendered.details, observed);
  const Tally tally(decision, status, observed);
  status.delivery = delivery_of(tally, rendered.obstacles);
  const auto withheld = std::ranges::find(status.children, ChildState::Withheld, &ChildStatus::state);
  if (withheld != status.children.end()) status.closed_gate = withheld->gate;
  Verdict verdict = judge(tally, rendered.obstacles);
  status.unseen =
      verdict.phase == Phase::Progressing && !tally.unknown.empty() && !tally.lacks_crd && !decision.files_changed;
  if (verdict.phase == Phase::Ready && decision.record.revokes())
    verdict = {Phase::Progressing, "Revoking", awaited_withdrawal(decision)};
  return conclude(std::move(status), std::move(verdict), tally.all_ready && rendered.obstacles.empty());
}

Report report_unrendered(const Decision& decision, SourceState in_source, const Diagnostic* cause,
                         const Observation& observed) {
  return warn_of_lapse(
      conclude(outline(decision, decision.details, observed), judge_unrendered(decision, in_source, cause)));
}

Report report_postponed(const Candidate& candidate, const Decision* decision, const Rendering::Result& rendered,
                        const Diagnostic& wait, const Observation& observed) {
  const Verdict waiting{Phase::Waiting, wait.code, as_sentence(wait)};
  if (!decision) return conclude({.id = candidate.id, .path = candidate.path}, waiting);
  Details details = rendered.details;
  details.handovers = decision->details.handovers;
  RequestStatus status = outline(*decision, details, observed);
  status.path = candidate.path;
  const Tally tally(*decision, status, observed);
  // What is published goes on serving its dependants, and can still fail.
  const bool serving = tally.published == tally.waiting && tally.failing.empty() && tally.unknown.empty() &&
                       tally.unapplied.empty() && tally.unready.empty() && !decision->record.decommission.removed();
  if (tally.failing.empty()) return warn_of_lapse(conclude(std::move(status), waiting, serving));
  return conclude(std::move(status),
                  {Phase::Degraded, "ChildFailing", join_some(tally.failing) + ". " + waiting.message});
}

Report report_recovery(const Decision& decision, const Observation& observed) {
  return conclude(outline(decision, {}, observed),
                  {Phase::Progressing, "Recovering", "Published anew for a cluster that lacks its objects."});
}

void mark_refused(RequestStatus& status, const Diagnostic& cause) {
  status = conclude(std::move(status), refusal(cause)).status;
  status.unseen = false;
}

Report report_unrecorded(const Identity& id, const std::string& path, const Diagnostic& cause) {
  return conclude({.id = id, .path = path}, refusal(cause));
}

}  // namespace stackvend
