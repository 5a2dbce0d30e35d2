#include "tests/model/repository.hpp"

#include <format>

namespace stackvend::test::model {
namespace {

constexpr const char* kPolicy = R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  maximumTokenLifetime: 720h
  organizations: [{name: acme, providerConfigName: acmeorg, allowedRegions: [prod-eu-west-0], allowedUsages: [development]}]
  incidentProfiles: [{name: relay, url: "https://relay.example.org", authorizationSecretRef: {name: relay-token, key: header}}]
  expiryPolicies: [{usage: development, warningBefore: 24h, warningFolderUID: alerts}]
  fleetPipelineProfiles: [{name: standard, matchers: [a], labels: {team: a, cost-centre: b, environment: c}}]
  k6LimitProfiles: [{usage: development, vuhMaxPerMonth: 9, vuMaxPerTest: 9, vuBrowserMaxPerTest: 9, durationMaxPerTest: 9, allowedLoadZones: [a]}]
  syntheticMonitoringBudgets:
    - {usage: development, maxApiChecks: 9, maxBrowserChecks: 9, maxProbeLocationsPerCheck: 9, minCheckIntervalSeconds: 9,
       browserExecutionWeight: 9, maxWeightedExecutionsPerHour: 99, verificationProbeName: a}
)";

std::string document(const std::string& kind, const std::string& name, const std::string& fields, Slip slip) {
  if (slip == Slip::Unparsable) return "kind: [\n";
  if (slip == Slip::Emptied) return "# Nothing\n";
  return std::format("apiVersion: platform.example.org/v1beta1\nkind: {}{}\nmetadata: {{name: {}{}}}\nspec: {{{}{}}}\n",
                     kind, slip == Slip::WrongKind ? "x" : "", slip == Slip::WrongName ? "typo" : name,
                     slip == Slip::WrongNamespace ? ", namespace: typo" : "", fields,
                     slip == Slip::UnknownField ? ", typo: 1" : "");
}

std::string file_in(const std::string& directory, bool moved, Slip slip) {
  return std::format("enabled/{}{}/request.{}", moved ? "moved-" : "", directory,
                     slip == Slip::Unread ? "txt" : "yaml");
}

Time deadline_after(int extensions) { return *parse_time("2030-01-03T00:00:00Z") + std::chrono::days(2 * extensions); }

std::string stack_fields(const Repository& repository) {
  std::string fields = std::format(
      "slug: {}, displayName: Title {}, region: prod-eu-west-0, usage: development, organization: acme, "
      "baselineDashboards: {{enabled: false}}, "
      "plugins: [{{slug: clock}}], telemetryAccess: {{enabled: {}}}, lifecycle: {{externalResources: {}}}",
      repository.slip == Slip::WrongReference ? "typo" : kSlug, repository.title, repository.telemetry,
      repository.wants_deletion ? "Delete" : "Retain");
  if (!repository.sandbox) return fields;
  std::string extensions;
  for (int i = 1; i <= repository.extensions; ++i)
    extensions += std::format("{{extendedTo: '{0}', recordedAt: '{0}', reason: More, requestedBy: team}}, ",
                              format_time(deadline_after(i)));
  return fields +
         std::format(
             ", incidentIntegration: {{enabled: true, profile: relay}}, expiry: {{expiresAt: '{}', extensions: [{}]}}",
             format_time(deadline_after(0)), extensions);
}

}  // namespace

const std::vector<DependantKind>& dependant_kinds() {
  static const std::string project = "grafanaUser: user, usage: development, allowedLoadZones: [a]";
  static const std::string check =
      "checks: [{name: a, type: http, http: {method: GET}, target: 'https://example.org', frequencySeconds: 600, "
      "probeNames: [a]";
  static const std::vector<DependantKind> all = {
      {"GrafanaTeamAccess",
       "eng",
       {{"team: {name: Eng}, fixedRoleUids: [a]"}, {"team: {name: Eng}", {"RoleAssignmentItem/eng-fixed-e40c292c"}}}},
      {"GrafanaContentAccessPolicy",
       "acl",
       {{"target: {kind: Folder, ref: {uid: f}}, permissions: [{permission: View, basicRole: Viewer}]"}}},
      {"GrafanaFleetPipelines", "fleet", {{"profile: standard"}}},
      {"GrafanaK6Project",
       "load",
       {{project + ", loadTests: [{name: a, vus: 1, durationSeconds: 1, loadZones: [], workload: {httpGet: {url: "
                   "'https://example.org'}}}], "
                   "schedules: [{name: s, loadTest: a, starts: '2030-01-01T00:00:00Z'}]"},
        {project, {"LoadTest/load-load-test-a", "Schedule/load-schedule-s"}}}},
      {"GrafanaSyntheticMonitoring",
       kSlug,
       {{check + ", alerts: [{name: a, threshold: 1}]}]"},
        {check + "}]", {"CheckAlerts/shop-a-alerts"}},
        {"checks: []", {"Check/shop-a", "CheckAlerts/shop-a-alerts"}}}},
  };
  return all;
}

Time Repository::deadline() const { return sandbox ? deadline_after(extensions) : Time(); }

FileMap Repository::files() const {
  FileMap files = {{"enabled/README.md", "Requests.\n"}, {"platform/policy.yaml", kPolicy}};
  std::string& policy = files["platform/policy.yaml"];
  if (other_prefix) policy += "  outputSecretPrefix: /other\n";
  if (!authorized_uid.empty())
    policy += std::format(
        "  deletionAuthorizations: [{{namespace: grafana-vending, name: {}, uid: '{}', profile: standard}}]\n", kSlug,
        authorized_uid);
  if (policy_broken) policy += "  [\n";
  if (stray_broken_file) files["enabled/stray/x.yaml"] = "a: \"\n";
  if (has_stack)
    files[file_in("stack", moved, slip)] = document("GrafanaCloudStackRequest", kSlug, stack_fields(*this), slip);
  for (std::size_t i = 0; i < dependants.size(); ++i) {
    if (!dependants[i]) continue;
    const DependantKind& kind = dependant_kinds()[i];
    const std::string fields =
        std::format("stackRef: {{name: {}}}, {}", slip_of(i) == Slip::WrongReference ? "typo" : kSlug,
                    kind.variants[*dependants[i]].spec);
    files[file_in(std::format("dependant{}", i), moved, slip_of(i))] =
        document(kind.kind, kind.name, fields, slip_of(i));
  }
  return files;
}

}  // namespace stackvend::test::model
