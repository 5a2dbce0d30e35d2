#include "render/lifecycle/protection.hpp"
#include <algorithm>
#include <format>
#include "render/base/text.hpp"
#include "render/provider/managed.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

bool permits_delete(const Lookup& seen) {
  const std::string policies = seen.fact(Fact::ManagementPolicies).value_or("");
  return policies == "*" || policies.find("Delete") != std::string::npos ||
         seen.fact(types::kPushSecret.deletion_policy) == "Delete";
}

// For an ExternalSecret that makes a managed resource, whose template starts with that resource's policies.
void protect_generated(Json& spec, bool permits_delete, int epoch) {
  if (!spec.contains(Json::json_pointer("/target/manifest"))) return;
  Json& form = spec["target"]["template"];
  form["metadata"]["annotations"]["stackvend/lifecycle-epoch"] = std::to_string(epoch);
  auto& literal = form["templateFrom"][0]["literal"].get_ref<std::string&>();
  const std::size_t start = literal.find('[');
  literal.replace(start, literal.find(']') + 1 - start, generated_policies(permits_delete));
}

void protect_spec(Json& spec, bool armed) {
  if (spec.contains("deletionPolicy")) spec["deletionPolicy"] = armed ? "Delete" : "None";
  if (!spec.contains("managementPolicies")) return;
  const bool was_armed = spec["managementPolicies"] == management_policies(Management::All);
  spec["managementPolicies"] = management_policies(armed ? Management::All : Management::Keep);
  Json& for_provider = spec["forProvider"];
  if (for_provider.contains("deleteProtection")) for_provider["deleteProtection"] = !armed;
  if (for_provider.contains("deleteOnDestroy") && armed != was_armed) for_provider["deleteOnDestroy"] = armed;
}

void protect_lifecycle(Json& manifest, const ChildRecord& child) {
  protect_spec(manifest["spec"], child.protection != Protection::Retain);
  protect_generated(manifest["spec"], child.protection != Protection::Retain, child.epoch);
  Json& annotations = manifest["metadata"]["annotations"];
  annotations["stackvend/lifecycle-epoch"] = std::to_string(child.epoch);
  // So that an accident on the output branch destroys nothing.
  if (child.protection == Protection::Armed)
    annotations["argocd.argoproj.io/sync-options"] = "Prune=false,Delete=false";
  else
    annotations.erase("argocd.argoproj.io/sync-options");
}

void mark_revocation(Json& manifest, const ChildRecord& child) {
  manifest["metadata"]["annotations"]["stackvend/revocation-epoch"] = std::to_string(child.revocation_epoch);
  Json& spec = manifest["spec"];
  auto& policies = spec["managementPolicies"].get_ref<Json::array_t&>();
  std::erase(policies, "Delete");
  if (!child.revoking) return;
  policies.emplace_back("Delete");
  if (traits_of(child.type).expiry) spec["forProvider"]["deleteOnDestroy"] = true;
}

}  // namespace

void protect(Json& manifest, const ChildRecord& child) {
  if (child.epoch > 0) protect_lifecycle(manifest, child);
  if (child.revocation_epoch > 0) mark_revocation(manifest, child);
}

bool protection_applied(const ChildRecord& child, const Lookup& seen) {
  // Absent will not do: only an object can delete what it stands for, and a late Argo CD can still create one.
  if (child.revocation_epoch > 0 && seen.fact(Fact::RevocationEpoch) != std::to_string(child.revocation_epoch))
    return false;
  if (child.revoking && !permits_delete(seen)) return false;
  if (!child.is_protected() || seen.absent()) return true;
  // An object that we never armed may still have been armed by whoever managed it before.
  if (child.protection == Protection::Retain && !child.revoking && permits_delete(seen)) return false;
  return child.epoch == 0 || seen.fact(Fact::LifecycleEpoch) == std::to_string(child.epoch);
}

const ChildRecord* unapplied_protection(const Record& record, const Observation& observed) {
  for (const ChildRecord& child : record.children)
    if (child.standing == Standing::Published &&
        !protection_applied(child, observed.look(child.key(record.id.namespace_))))
      return &child;
  return nullptr;
}

namespace {

std::optional<std::string> push_lacks(const ObservedObject& live) {
  if (live.fact(types::kPushSecret.deletion_policy) != "Delete") return "to have deletionPolicy Delete";
  if (std::ranges::find(live.finalizers, "pushsecret.externalsecrets.io/finalizer") == live.finalizers.end())
    return "to get its finalizer from External Secrets";
  if (!is_pushed(live)) return "to be pushed at its current generation";
  return std::nullopt;
}

std::optional<std::string> lacks(const ChildRecord& child, const Lookup& seen) {
  if (!seen.present() || seen.object->terminating) return "to exist";
  const ObservedObject& live = *seen.object;
  if (const auto epoch = live.fact(Fact::LifecycleEpoch); epoch && *epoch != std::to_string(child.epoch))
    return "to be applied by Argo CD";
  if (traits_of(child.type).controller == Controller::ExternalSecrets) return push_lacks(live);
  if (live.fact(Fact::ManagementPolicies) != "*") return "to be applied by Argo CD";
  if (child.wave == Wave::Stack && live.fact(types::kStack.delete_protection) != "false")
    return "to report deleteProtection false";
  if (traits_of(child.type).expiry && live.fact(types::kPolicyToken.delete_on_destroy) != "true")
    return "to have deleteOnDestroy";
  return std::nullopt;
}

}  // namespace

Evidence armed_evidence(const Record& record, const Observation& observed) {
  std::vector<std::string> awaited, unsynced;
  std::size_t seen_armed = 0;
  for (const ChildRecord& child : record.children) {
    if (child.deletion != Deletion::WhenArmed || child.standing == Standing::Withdrawn) continue;
    const Lookup seen = observed.look(child.key(record.id.namespace_));
    const std::string name = name_of(child);
    if (seen.presence == Presence::Unknown) return {Evidence::Verdict::Unknown, "a current view of " + name};
    if (const auto lack = lacks(child, seen))
      awaited.push_back(name + " " + *lack);
    else
      ++seen_armed;
    if (traits_of(child.type).expiry && !seen.synced()) unsynced.push_back(name);
  }
  if (!awaited.empty()) return {Evidence::Verdict::Lacking, join_some(awaited)};
  std::string seen = std::format(
      "All {} lifecycle objects permit Delete, the Stack reports deleteProtection false, and every stored document is "
      "pushed and has its finalizer.",
      seen_armed);
  if (!unsynced.empty())
    seen += " Warning: " + join(unsynced, ", ") + " is not Synced, so the provider may not delete that token.";
  return {Evidence::Verdict::Met, seen};
}

}  // namespace stackvend
