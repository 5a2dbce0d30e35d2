#include "tests/model/revocation_referee.hpp"

#include "render/provider/outside_type.hpp"

namespace stackvend::test::model {
namespace {

const std::string kAdminToken = "StackServiceAccountRotatingToken";

bool revokes(const Json& object) {
  return !is_workload(object) && std::ranges::count(value_at(object, "/spec/managementPolicies"), Json("Delete")) > 0;
}

std::string admin_token(const Tenant& tenant, int generation) {
  return kAdminToken + "/" + of_generation(tenant.slug + "-admin", generation);
}

// Empty if the policy has it retained.
std::string reason_to_revoke(const Json& manifest, const Repository& repository) {
  if (is_access(manifest["kind"])) return repository.revokes_access ? "access revoked" : "";
  for (const Tenant& tenant : repository.tenants)
    for (const int generation : tenant.leaks)
      if (name_of(manifest) == admin_token(tenant, generation)) return "a leaked token revoked";
  return manifest["kind"] == kAdminToken && repository.revokes_retired ? "a retired token revoked" : "";
}

}  // namespace

bool is_access(const std::string& kind) {
  return kind == "Team" || kind.starts_with("Role") || kind == "FolderPermission";
}

void RevocationReferee::watch_pass(const Repository& repository, const World& world, const MemoryTree& before) {
  for (const auto& [path, content] : world.last.changes) {
    const std::optional<Entry> earlier = path.ends_with(".yaml") ? before.find(path) : std::nullopt;
    if (!earlier) continue;
    const Json was = parsed_manifest(before, earlier->id);
    if (!content) {
      judge_withdrawal(was, repository);
      continue;
    }
    const bool permits = revokes(parsed_manifest(world.output, world.output.find(path)->id));
    if (permits && !revokes(was) && reason_to_revoke(was, repository).empty())
      throw Violation("permits Delete, though the policy does not ask for that: " + name_of(was));
    if (revokes(was) && !permits) reached_.insert("a revocation taken back");
  }
}

void RevocationReferee::judge_withdrawal(const Json& manifest, const Repository& repository) {
  const std::string reason = reason_to_revoke(manifest, repository);
  if (revokes(manifest) && reason.empty()) throw Violation("revoked against the policy: " + name_of(manifest));
  if (is_access(manifest["kind"]) && !reason.empty() && !revokes(manifest))
    throw Violation("withdrawn without being revoked: " + name_of(manifest));
  revoked_as_[name_of(manifest)] = revokes(manifest) ? reason : "";
}

void RevocationReferee::watch_prune(const Json& live) {
  const std::string name = name_of(live), reason = revoked_as_[name];
  if (!revokes(live)) return;
  if (reason.empty()) throw Violation("deleted, though it was withdrawn under Retain: " + name);
  reached_.insert(reason);
  if (live["kind"] == kAdminToken) being_deleted_.insert(name);
  for (const auto& [slug, token] : in_store_)
    if (token == name) throw Violation("the token in the store is revoked: " + name);
}

void RevocationReferee::watch_store(const Repository& repository, const Cluster& cluster) {
  // An object of that name that comes later is another token.
  std::erase_if(being_deleted_, [&](const std::string& token) { return !cluster.has(token); });
  for (const auto& [key, object] : cluster.view().objects)
    for (const Tenant& tenant : repository.tenants) {
      if (key.kind != "PushSecret" || key.name != tenant.slug + "-credentials" || !is_pushed(object)) continue;
      const std::string secret = text_at(cluster.live("PushSecret/" + key.name), "/spec/selector/secret/name");
      const std::string& token = in_store_[tenant.slug] = admin_token(tenant, generation_of(secret).second);
      if (being_deleted_.contains(token)) throw Violation("a revoked token is pushed: " + token);
    }
}

// A token that is named as leaked does not outlast the faults, unless its stack is armed or on its way out.
void RevocationReferee::check_rest(const Repository& repository, const World& world) const {
  for (const Tenant& tenant : repository.tenants) {
    if (!tenant.has_stack || world.status("GrafanaCloudStackRequest/" + tenant.slug).phase != Phase::Ready ||
        world.status("GrafanaCloudStackRequest/" + tenant.slug).decommission.armed)
      continue;
    for (const int generation : tenant.leaks)
      if (const std::string token = admin_token(tenant, generation);
          !world.manifest(token).is_null() || (in_store_.contains(tenant.slug) && in_store_.at(tenant.slug) == token))
        throw Violation("a leaked token is still there: " + token);
  }
}

}  // namespace stackvend::test::model
