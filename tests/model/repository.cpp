#include "tests/model/repository.hpp"

#include <absl/strings/str_replace.h>

#include <format>

namespace stackvend::test::model {
namespace {

std::string document(const Identity& id, const std::string& fields, Slip slip) {
  if (slip == Slip::Unparsable) return "kind: [\n";
  if (slip == Slip::Emptied) return "# Nothing\n";
  const auto typo = [&](Slip when) { return slip == when ? "typo" : ""; };
  return std::format(
      "apiVersion: platform.example.org/v1beta1\nkind: {}{}\nmetadata: {{name: {}{}, namespace: {}{}}}\nspec: "
      "{{{}{}}}\n",
      id.kind, slip == Slip::WrongKind ? "x" : "", id.name, typo(Slip::WrongName), id.namespace_,
      typo(Slip::WrongNamespace), fields, slip == Slip::UnknownField ? ", typo: 1" : "");
}

std::string file_in(const std::string& directory, bool moved, Slip slip) {
  return std::format("enabled/{}{}/request.{}", moved ? "moved-" : "", directory,
                     slip == Slip::Unread ? "txt" : "yaml");
}

Time deadline_after(int extensions) { return *parse_time("2030-01-03T00:00:00Z") + std::chrono::days(2 * extensions); }

std::string stack_fields(const Tenant& tenant) {
  std::string fields = std::format(
      "slug: {}, displayName: Title {}, region: prod-eu-west-0, usage: development, organization: acme, "
      "baselineDashboards: {{enabled: false}}, "
      "plugins: [{{slug: clock}}], telemetryAccess: {{enabled: {}}}, lifecycle: {{externalResources: {}}}",
      tenant.slip == Slip::WrongReference ? tenant.slug + "typo" : tenant.slug, tenant.title, tenant.telemetry,
      tenant.wants_deletion ? "Delete" : "Retain");
  if (!tenant.sandbox) return fields;
  std::string extensions;
  for (int i = 1; i <= tenant.extensions; ++i)
    extensions += std::format("{{extendedTo: '{0}', recordedAt: '{0}', reason: More, requestedBy: team}}, ",
                              format_time(deadline_after(i)));
  return fields +
         std::format(
             ", incidentIntegration: {{enabled: true, profile: relay}}, expiry: {{expiresAt: '{}', extensions: [{}]}}",
             format_time(deadline_after(0)), extensions);
}

void add_requests(const Tenant& tenant, FileMap& files) {
  if (tenant.has_stack)
    files[file_in(tenant.slug, tenant.moved, tenant.slip)] =
        document({"GrafanaCloudStackRequest", tenant.in_namespace, tenant.slug}, stack_fields(tenant), tenant.slip);
  for (std::size_t i = 0; i < tenant.dependants.size(); ++i) {
    if (!tenant.dependants[i]) continue;
    const DependantKind& kind = dependant_kinds()[i];
    const Slip slip = tenant.slip_of(i);
    const std::string fields =
        std::format("stackRef: {{name: {}{}}}, {}", tenant.slug, slip == Slip::WrongReference ? "typo" : "",
                    absl::StrReplaceAll(kind.variants[*tenant.dependants[i]].spec, {{"SLUG", tenant.slug}}));
    add_profiles(kind, files);
    files[file_in(std::format("{}-{}", tenant.slug, i), tenant.moved, slip)] =
        document({kind.kind, tenant.in_namespace, tenant.slug + kind.suffix}, fields, slip);
  }
}

std::string ladder_fields(const Ladder& ladder) {
  std::string rungs;
  for (const char* name : {"a", "b"})
    rungs += std::format(
        "{{name: {0}, slug: {1}{0}, displayName: Rung {2}, usage: development, branch: {0}, connectionRef: {{name: "
        "git}}}}, ",
        name, kLadder, ladder.title);
  return "organization: acme, region: prod-eu-west-0, promotionDirection: forward, "
         "repository: {url: 'https://git.example.org/c', path: grafana}, rungs: [" +
         rungs + "]";
}

std::string policy_text(const Repository& repository) {
  std::string authorizations, rotations;
  for (const Tenant& tenant : repository.tenants) {
    if (!tenant.authorized_uid.empty())
      authorizations += std::format("{{namespace: {}, name: {}, uid: '{}', profile: standard}}, ", tenant.in_namespace,
                                    tenant.slug, tenant.authorized_uid);
    for (int generation = 1; generation <= tenant.rotations; ++generation)
      rotations += std::format("{{namespace: {}, name: {}, revoke: {}}}, ", tenant.in_namespace,
                               of_generation(tenant.slug + "-admin", generation), tenant.leaks.contains(generation));
  }
  std::string text = std::format("{}  deletionAuthorizations: [{}]\n", kModelPolicy, authorizations);
  if (!rotations.empty())
    text += std::format("  tokenRotation: {{mode: Managed, maxConcurrent: 1, revokeRetired: {}, rotateNow: [{}]}}\n",
                        repository.revokes_retired, rotations);
  if (repository.revokes_access) text += "  accessRemoval: Revoke\n";
  if (repository.other_network)
    text += "  tokenUseNetworkProfiles: [{name: standard, allowedSubnets: [192.0.2.0/24]}]\n";
  if (repository.frozen) text += "  freeze: {reason: Launch}\n";
  if (repository.rolls_out) text += "  rollout: {batch: 1, soak: 1h}\n";
  if (repository.other_prefix) text += "  outputSecretPrefix: /other\n";
  return repository.policy_broken ? text + "  [\n" : text;
}

}  // namespace

Time Tenant::deadline() const { return sandbox ? deadline_after(extensions) : Time(); }

std::string Tenant::request(std::size_t dependant) const {
  return dependant_kinds()[dependant].kind + "/" + slug + dependant_kinds()[dependant].suffix;
}

FileMap Repository::files() const {
  FileMap files = {{"enabled/README.md", "Requests.\n"}, {"platform/policy.yaml", policy_text(*this)}};
  if (stray_broken_file) files["enabled/stray/x.yaml"] = "a: \"\n";
  for (const Tenant& tenant : tenants) add_requests(tenant, files);
  if (has_consumers) add_consumers(kLadder, ladder.present, files);
  if (ladder.present)
    files[file_in(kLadder, false, ladder.slip)] =
        document({"GrafanaStackLadder", "north", kLadder}, ladder_fields(ladder), ladder.slip);
  return files;
}

}  // namespace stackvend::test::model
