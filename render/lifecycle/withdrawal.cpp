#include "render/lifecycle/withdrawal.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/lifecycle/protection.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

std::string describe_leaving(const ChildRecord& child, const Lookup& seen) {
  std::string name = name_of(child);
  // An earlier version withdrew it while it was absent, kept no manifest, and then Argo CD applied a commit from
  // before.
  if (seen.present() && !seen.object->terminating && !protection_applied(child, seen))
    return name + " (an older manifest was applied late; if it stays, see \"An object stays armed\" in the runbook)";
  return seen.present() && seen.object->terminating ? name + held_by_finalizers(*seen.object) : name;
}

bool has_parts_among(const std::vector<ChildRecord*>& leaving, const ChildRecord& whole) {
  return std::ranges::any_of(leaving, [&](const ChildRecord* part) {
    return part->type.group == whole.type.group && traits_of(part->type).belongs_to == whole.type.kind;
  });
}

// The provider deletes a token only if it has taken up deleteOnDestroy, which is an update.
bool would_keep_token(const Lookup& seen) { return seen.fact(types::kPolicyToken.deletes_on_destroy) == "false"; }

// And it refuses any update of a token that is due for rotation.
bool refuses_updates(const Lookup& token, Time now) {
  const std::optional<Time> expiry = reported_expiry(token);
  return expiry && now >= *expiry - kLongestRotationWindow && token.object->synced.status == Truth::False;
}

// Grafana does not delete a role that is assigned, and an assignment cannot be read once its role or team is gone.
bool waits_for_grants(const std::vector<ChildRecord*>& leaving, const ChildRecord& child) {
  const auto is_grant = [](const ChildRecord* each) { return each->revoking && traits_of(each->type).is_grant; };
  return child.revoking && !is_grant(&child) && std::ranges::any_of(leaving, is_grant);
}

// A token that has a successor is listed until it expires.
LeftBehind left_by(const ChildRecord& child, const Memory& memory, const Lookup& seen, Time now) {
  LeftBehind left = child.leaves;
  if (!left.expires) return left;
  const auto [first, number] = generation_of(child.name);
  if (const auto state = memory.token(first);
      (state && number < state->serving) || traits_of(child.type).renewed_by_clock)
    left.until = reported_expiry(seen).value_or(now + kLongestTokenLifetime);
  return left;
}

void withdraw(Record& record, ChildRecord& child, const Lookup& seen, Time now) {
  child.standing = Standing::Withdrawn;
  if (record.decommission.removing()) record.decommission.withdrew = true;
  // So that no later request takes over its ID.
  if (child.revoking && child.type.kind == types::kTeam.kind) record.memory = {};
  const bool deleted = child.protection == Protection::Released || (child.revoking && !would_keep_token(seen));
  if (deleted || child.leaves.empty()) return;
  record.left_behind.insert(left_by(child, record.memory, seen, now));
  std::erase_if(record.left_behind, [&](const LeftBehind& left) { return left.expired(now); });
}

}  // namespace

std::string held_by_finalizers(const ObservedObject& live) {
  return live.finalizers.empty() ? "" : " (held by the finalizer " + join(live.finalizers, " and ") + ")";
}

bool outlives_stack(const LeftBehind& left) { return left.kind == kStoreDocument || kind_outlives_stack(left.kind); }

void forget_gone(Record& record, const Observation& observed) {
  const std::string owner = record.id.kind + "/" + record.id.name;
  std::erase_if(record.children, [&](const ChildRecord& child) {
    if (child.standing != Standing::Withdrawn) return false;
    const Lookup seen = observed.look(child.key(record.id.namespace_));
    if (seen.absent() && !child.last_manifest.empty()) record.watched.push_back(child);
    return seen.absent() || seen.uninstalled || seen.fact(Fact::Request).value_or(owner) != owner;
  });
}

void take_back_armed(Record& record, const Observation& observed) {
  const auto came_late = [&](const ChildRecord& child) {
    if (child.last_manifest.empty()) return false;
    const Lookup seen = observed.look(child.key(record.id.namespace_));
    return seen.fact(Fact::Request) == record.id.kind + "/" + record.id.name && !seen.object->terminating &&
           !protection_applied(child, seen);
  };
  if (std::ranges::none_of(record.children, came_late) && std::ranges::none_of(record.watched, came_late)) return;
  // What a late manifest generates may be yet to come.
  const auto returns = [&](const ChildRecord& child) {
    return came_late(child) || (child.generated && !child.last_manifest.empty());
  };
  for (const ChildRecord& child : record.watched) {
    if (!returns(child)) continue;
    std::erase_if(record.children, [&](const ChildRecord& c) { return c.name == child.name && c.type == child.type; });
    record.children.push_back(child);
  }
  std::erase_if(record.watched, returns);
  for (ChildRecord& child : record.children)
    if (returns(child)) child.standing = Standing::Published;
}

std::optional<std::string> withdraw_in_order(Record& record, const std::vector<ChildRecord*>& leaving,
                                             const Observation& observed, Time now) {
  if (leaving.empty()) return std::nullopt;
  const bool deleting = record.decommission.stage == Stage::Deleting;
  const auto wave_of = [&](const ChildRecord* child) {
    return deleting ? child->wave : std::min(child->wave, Wave::Content);
  };
  const Wave first = wave_of(*std::ranges::min_element(leaving, {}, wave_of));
  // All of them, not only the one that leaves: a PushSecret under Delete acts when its token's Secret disappears.
  const ChildRecord* unapplied = unapplied_protection(record, observed);

  std::vector<std::string> awaited;
  for (ChildRecord* child : leaving) {
    if (wave_of(child) != first) continue;
    const bool needs_proof = child->is_protected() || child->revocation_epoch > 0 || record.decommission.removing();
    if (child->standing == Standing::Published && needs_proof && unapplied)
      return "Argo CD to apply the current protection of " + name_of(*unapplied) +
             (observed.look(unapplied->key(record.id.namespace_)).uninstalled
                  ? " (" + missing_crd(unapplied->type) + ")"
                  : "");
  }
  bool unknown = false;
  std::optional<std::string> unprepared;
  for (ChildRecord* child : leaving) {
    const bool published = child->standing == Standing::Published;
    if (wave_of(child) != first ||
        (published && (has_parts_among(leaving, *child) || waits_for_grants(leaving, *child))))
      continue;
    const Lookup seen = observed.look(child->key(record.id.namespace_));
    if (published && child->revoking && would_keep_token(seen) && !refuses_updates(seen, now)) {
      unprepared = "the provider to take up deleteOnDestroy on " + name_of(*child);
      continue;
    }
    if (published) withdraw(record, *child, seen, now);
    unknown = unknown || seen.presence == Presence::Unknown;
    // A finalizer that never clears is the likeliest cause of a long wait, so it is named first.
    awaited.insert(seen.present() && seen.object->terminating ? awaited.begin() : awaited.end(),
                   describe_leaving(*child, seen));
  }
  if (unprepared) return unprepared;
  return (unknown ? "a view of the cluster that shows " + join_some(awaited) + " gone"
                  : join_some(awaited) + " to leave the cluster");
}

}  // namespace stackvend
