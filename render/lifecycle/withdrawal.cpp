#include "render/lifecycle/withdrawal.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/lifecycle/protection.hpp"
#include "render/provider/outside_type.hpp"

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

void withdraw(Record& record, ChildRecord& child) {
  child.standing = Standing::Withdrawn;
  if (record.decommission.removing()) record.decommission.withdrew = true;
  const bool deleted = child.protection == Protection::Released;
  if (!deleted && !child.leaves.empty()) record.left_behind.insert(child.leaves);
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
                                             const Observation& observed) {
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
    const bool needs_proof = child->is_protected() || record.decommission.removing();
    if (child->standing == Standing::Published && needs_proof && unapplied)
      return "Argo CD to apply the current protection of " + name_of(*unapplied) +
             (observed.look(unapplied->key(record.id.namespace_)).uninstalled
                  ? " (" + missing_crd(unapplied->type) + ")"
                  : "");
  }
  bool unknown = false;
  for (ChildRecord* child : leaving) {
    if (wave_of(child) != first || (child->standing == Standing::Published && has_parts_among(leaving, *child)))
      continue;
    if (child->standing == Standing::Published) withdraw(record, *child);
    const Lookup seen = observed.look(child->key(record.id.namespace_));
    unknown = unknown || seen.presence == Presence::Unknown;
    // A finalizer that never clears is the likeliest cause of a long wait, so it is named first.
    awaited.insert(seen.present() && seen.object->terminating ? awaited.begin() : awaited.end(),
                   describe_leaving(*child, seen));
  }
  return (unknown ? "a view of the cluster that shows " + join_some(awaited) + " gone"
                  : join_some(awaited) + " to leave the cluster");
}

}  // namespace stackvend
