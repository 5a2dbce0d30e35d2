#include "render/lifecycle/withdrawal.hpp"

#include <algorithm>

#include "render/base/text.hpp"
#include "render/lifecycle/protection.hpp"

namespace stackvend {
namespace {

std::string describe_leaving(const ChildRecord& child, const Sighting& seen) {
  std::string name = child.type.kind + " " + child.name;
  // It was absent when it was withdrawn, and then Argo CD applied a commit from before.
  if (seen.present() && !seen.object->terminating && !protection_applied(child, seen))
    return name + " (an older manifest was applied late; if it stays, see \"An object stays armed\" in the runbook)";
  if (!seen.present() || !seen.object->terminating || seen.object->finalizers.empty()) return name;
  return name + " (held by the finalizer " + join(seen.object->finalizers, " and ") + ")";
}

void withdraw(Record& record, ChildRecord& child) {
  child.standing = Standing::Withdrawn;
  if (record.decommission.removing()) record.decommission.withdrew = true;
  const bool deleted = child.protection == Protection::Released;
  if (!deleted && !child.leaves.empty()) record.left_behind.insert(child.leaves);
}

}  // namespace

void forget_gone(Record& record, const Observation& observed) {
  const std::string owner = record.id.kind + "/" + record.id.name;
  std::erase_if(record.children, [&](const ChildRecord& child) {
    if (child.standing != Standing::Withdrawn) return false;
    const Sighting seen = observed.look(child.key(record.id.namespace_));
    return seen.absent() || seen.fact(Fact::Request).value_or(owner) != owner;
  });
}

std::optional<std::string> withdraw_in_order(Record& record, const std::vector<ChildRecord*>& leaving,
                                             const Observation& observed) {
  if (leaving.empty()) return std::nullopt;
  const bool deleting = record.decommission.stage == Stage::Deleting;
  const auto turn_of = [&](const ChildRecord* child) {
    return deleting ? child->wave : std::min(child->wave, Wave::Content);
  };
  const Wave turn = turn_of(*std::ranges::min_element(leaving, {}, turn_of));
  // All of them, not only the one that leaves: a PushSecret under Delete acts when its token's Secret disappears.
  const ChildRecord* unapplied = unapplied_protection(record, observed);

  std::vector<std::string> awaited;
  for (ChildRecord* child : leaving) {
    if (turn_of(child) != turn) continue;
    const bool needs_proof = child->is_protected() || record.decommission.removing();
    if (child->standing == Standing::Published && needs_proof && unapplied)
      return "Argo CD to apply the current protection of " + unapplied->type.kind + " " + unapplied->name;
  }
  bool unknown = false;
  for (ChildRecord* child : leaving) {
    if (turn_of(child) != turn) continue;
    if (child->standing == Standing::Published) withdraw(record, *child);
    const Sighting seen = observed.look(child->key(record.id.namespace_));
    unknown = unknown || seen.presence == Presence::Unknown;
    // A finalizer that never clears is the likeliest cause of a long wait, so it is named first.
    awaited.insert(seen.present() && seen.object->terminating ? awaited.begin() : awaited.end(),
                   describe_leaving(*child, seen));
  }
  return (unknown ? "a view of the cluster that shows " + join_some(awaited) + " gone"
                  : join_some(awaited) + " to leave the cluster");
}

}  // namespace stackvend
