#include "render/lifecycle/protection.hpp"

#include "render/children/managed.hpp"
#include "render/children/yielded.hpp"

namespace stackvend {
namespace {

bool permits_delete(const Sighting& seen) {
  const std::string policies = seen.fact(Fact::SpecManagementPolicies).value_or("");
  return policies == "*" || policies.find("Delete") != std::string::npos ||
         seen.fact(Fact::SpecDeletionPolicy) == "Delete";
}

void protect_spec(Json& spec, bool armed) {
  if (spec.contains("deletionPolicy")) spec["deletionPolicy"] = armed ? "Delete" : "None";
  if (!spec.contains("managementPolicies")) return;
  spec["managementPolicies"] = management_policies(armed ? Management::All : Management::Keep);
  Json& for_provider = spec["forProvider"];
  if (for_provider.contains("deleteProtection")) for_provider["deleteProtection"] = !armed;
  if (for_provider.contains("deleteOnDestroy")) for_provider["deleteOnDestroy"] = armed;
}

}  // namespace

void protect(Json& manifest, const ChildRecord& child) {
  if (child.epoch == 0) return;
  protect_spec(manifest["spec"], child.protection != Protection::Retain);
  protect_yielded(manifest["spec"], child.protection != Protection::Retain, child.epoch);
  Json& annotations = manifest["metadata"]["annotations"];
  annotations["stackvend/lifecycle-epoch"] = std::to_string(child.epoch);
  // So that an accident on the output branch destroys nothing.
  if (child.protection == Protection::Armed)
    annotations["argocd.argoproj.io/sync-options"] = "Prune=false,Delete=false";
  else
    annotations.erase("argocd.argoproj.io/sync-options");
}

bool protection_applied(const ChildRecord& child, const Sighting& seen) {
  if (!child.is_protected() || seen.absent()) return true;
  // An object that we never armed may still have been armed by whoever managed it before.
  if (child.protection == Protection::Retain && permits_delete(seen)) return false;
  return child.epoch == 0 || seen.fact(Fact::LifecycleEpoch) == std::to_string(child.epoch);
}

const ChildRecord* unapplied_protection(const Record& record, const Observation& observed) {
  for (const ChildRecord& child : record.children)
    if (child.standing == Standing::Published &&
        !protection_applied(child, observed.look(child.key(record.id.namespace_))))
      return &child;
  return nullptr;
}

}  // namespace stackvend
