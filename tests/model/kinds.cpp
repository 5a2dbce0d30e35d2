#include "tests/model/kinds.hpp"

#include <absl/strings/str_replace.h>

namespace stackvend::test {
namespace {

std::string example_file(const std::string& folder, const std::string& name) {
  return files_in(STACKVEND_SOURCE_DIR "/examples/" + folder, "").at(name);
}

constexpr const char* kProfiles = R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  requestSecrets: [ours]
  serviceAccountProfiles: [{name: a, role: Viewer, tokenLifetime: 720h, permissions: []}]
  pdcProfiles: [{name: a, region: prod-eu-west-0}]
  cloudIntegrationProfiles:
    - {name: a, usage: development, maxScrapeJobs: 1, minScrapeIntervalSeconds: 1, awsAccounts: [{name: a, roleArn: a, regions: [a]}]}
  frontendObservabilityProfiles: [{name: a, apps: [{name: app, allowedOrigins: [a], extraLogAttributes: {a: b}, settings: {combineLabData: "0"}}]}]
  mlProfiles: [{name: a, maxRunningResources: 1, jobs: [{name: a, datasourceType: a, datasourceUid: a, metric: a, queryParams: {a: b}}]}]
  ruleProfiles: [{name: a, ruleContent: a}]
)";

}  // namespace

const char* const kModelPolicy = R"(apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  maximumTokenLifetime: 720h
  removalLimit: 99
  ladderPolicy: {maxStacks: 2}
  organizations: [{name: acme, providerConfigName: acmeorg, allowedRegions: [prod-eu-west-0], allowedUsages: [development]}]
  incidentProfiles: [{name: relay, url: "https://relay.example.org", authorizationSecretRef: {name: relay-token, key: header}}]
  expiryPolicies: [{usage: development, warningBefore: 24h, warningFolderUID: alerts}]
  fleetPipelineProfiles: [{name: standard, matchers: [a=b], labels: {team: a, cost-centre: b, environment: c}}]
  k6LimitProfiles: [{usage: development, vuhMaxPerMonth: 9, vuMaxPerTest: 9, vuBrowserMaxPerTest: 9, durationMaxPerTest: 9, allowedLoadZones: [a]}]
  syntheticMonitoringBudgets:
    - {usage: development, maxApiChecks: 9, maxBrowserChecks: 9, maxProbeLocationsPerCheck: 9, minCheckIntervalSeconds: 9,
       browserExecutionWeight: 9, maxWeightedExecutionsPerHour: 99, verificationProbeName: a}
)";

const std::vector<DependantKind>& dependant_kinds() {
  static const std::string project = "grafanaUser: user, usage: development, allowedLoadZones: [a]";
  static const std::string check =
      "checks: [{name: a, type: http, http: {method: GET}, target: 'https://example.org', frequencySeconds: 600, "
      "probeNames: [a]";
  static const std::string mail = "{name: a, email: {addresses: [a@example.org]}}";
  static const std::string rotation =
      "responders: [{username: a}], shiftStart: '2030-01-01T00:00:00', route: {match: all}, "
      "escalation: {finalStep: schedule, scheduleRef: {name: vended}}";
  static const Strings intakes = {"Integration/@-inbound-email", "Integration/@-grafana-alerting",
                                  "Route/@-catch-all-route", "Route/@-catch-all-route-grafana-alerting"};
  static const std::string source =
      "datasource: {uid: SLUG-data, name: A, type: a, authMode: basicAuth, connection: {httpHeadersSecretRef: {name: "
      "ours}}}, teams: [{uid: ";
  static const std::string guidance = "rules: [{name: a, profile: a, scope: tenant}], termsAcceptance: {accepted: ";
  static const std::vector<DependantKind> all = {
      {"GrafanaTeamAccess",
       "-eng",
       {{"team: {name: Eng}, fixedRoleUids: [a]"}, {"team: {name: Eng}", {"RoleAssignmentItem/@-eng-fixed-e40c292c"}}}},
      {"GrafanaContentAccessPolicy",
       "-acl",
       {{"target: {kind: Folder, ref: {uid: f}}, permissions: [{permission: View, basicRole: Viewer}]"}}},
      {"GrafanaFleetPipelines", "-fleet", {{"profile: standard"}}},
      {"GrafanaK6Project",
       "-load",
       {{project + ", loadTests: [{name: a, vus: 1, durationSeconds: 1, loadZones: [], workload: {httpGet: {url: "
                   "'https://example.org'}}}], "
                   "schedules: [{name: s, loadTest: a, starts: '2030-01-01T00:00:00Z'}]"},
        {project, {"LoadTest/@-load-load-test-a", "Schedule/@-load-schedule-s"}}}},
      {"GrafanaSyntheticMonitoring",
       "",
       {{check + ", alerts: [{name: a, threshold: 1}]}]"},
        {check + "}]", {"CheckAlerts/@-a-alerts"}},
        {"checks: []", {"Check/@-a", "CheckAlerts/@-a-alerts"}}}},
      {"GrafanaCustomRoleBinding",
       "-audit",
       {{"team: {name: Audit, groups: [a]}, role: {name: Audit, uid: audit, permissions: [{action: 'a:read'}]}"}}},
      {"GrafanaProvisioningConnection",
       "-app",
       {{"type: github, title: A, description: A, url: 'https://git.example.org', github: {appId: '1', installationId: "
         "'2'}, "
         "credential: {remoteRef: {key: /git/a, property: a}}, decrypters: [provisioning.grafana.app], secureVersion: "
         "1"}}},
      {"GrafanaProvisioningRepository",
       "-boards",
       {{"repository: {uid: SLUG-boards, title: A, type: github, github: {url: 'https://git.example.org/a', branch: a, "
         "path: a}, "
         "connectionRef: {name: app}, sync: {enabled: true, target: folder, intervalSeconds: 60}, workflows: []}"}}},
      {"GrafanaAlertingBundle",
       "-alerts",
       {{"provenance: enforced, contactPoints: [" + mail +
         "], ruleGroups: [{name: a, folderUid: a, rules: [{name: a, condition: a, "
         "notificationSettings: {contactPoint: a}, data: [{refId: a, datasourceUid: a, model: '{}', relativeTimeRange: "
         "[{from: 0, to: 0}]}]}]}]"},
        {"provenance: enforced, contactPoints: [" + mail + "]", {"RuleGroup/@-alerts-rule-group-a"}}}},
      // Either type's set may be on its way out, as the request may have gone back to it too late.
      {"GrafanaOnCall", "", {{rotation, intakes}, {rotation + ", integrationType: grafana_alerting", intakes}}},
      {"GrafanaAlertingRouting", "", {{"defaultContactPoint: a, contactPoints: [" + mail + "]"}}},
      {"GrafanaDatasourceAccess",
       "-data",
       {{source + "a, id: '1', rules: [a]}]"}, {source + "b, id: '2', rules: [a]}]"}}},
      {"GrafanaServiceAccounts",
       "",
       {{"profile: a, accounts: [{name: one}, {name: two}]"},
        {"profile: a, accounts: [{name: one}]",
         {"ServiceAccount/@-two", "ServiceAccountRotatingToken/@-two-token",
          "ServiceAccountPermission/@-two-permissions", "PushSecret/@-two-credentials"}}}},
      {"GrafanaPDC", "-net", {{"profile: a, networks: [{name: a}], token: {expiresAfter: 48h}"}}},
      {"GrafanaCloudIntegrations",
       "",
       {{"profile: a, scrapeJobs: [{name: a, type: resourceMetadata, account: a, scrapeIntervalSeconds: 1, services: "
         "[{name: a}]}]"},
        {"profile: a, scrapeJobs: []", {"AwsResourceMetadataScrapeJob/@-resource-metadata-a"}}}},
      {"GrafanaFrontendObservability", "", {{"profile: a"}}},
      {"GrafanaStackInventory", "-all", {{"declared: []"}}},
      {"GrafanaML", "", {{"profile: a"}}},
      {"GrafanaAsserts", "", {{"profile: services"}}},
      {"GrafanaAssistantGovernance", "-ai", {{guidance + "true}"}, {guidance + "false}"}}},
      {"GrafanaAgentObservability",
       "-bot",
       {{"guards: {hookRules: [{ruleId: a, blockedTools: [a]}]}"}, {"guards: {}", {"HookRule/@-bot-hook-e40c292c"}}}},
  };
  return all;
}

void add_consumers(const std::string& prefix, bool requested, FileMap& files) {
  static const FileMap all = {
      {"platform/consumers.yaml", example_file("platform", "consumers.yaml")},
      {"enabled/costs/request.yaml", example_file("catalog/stack-consumer", "consumer.yaml")},
      {"enabled/content/request.yaml", example_file("catalog/project-content", "content.yaml")}};
  for (const auto& [path, text] : all)
    if (requested || path.starts_with("platform/"))
      files[path] = absl::StrReplaceAll(
          text, {{"cost-reports", prefix + "-costs"}, {": shipping\n", ": " + prefix + "-content\n"}});
}

void add_profiles(const DependantKind& kind, FileMap& files) {
  if (kind.variants.front().spec.find("profile: a") != std::string::npos) files["platform/profiles.yaml"] = kProfiles;
  if (kind.kind != "GrafanaAsserts") return;
  static const std::string text = [] {
    Json document = yaml(example_file("platform", "insights.yaml"));
    document["spec"] = {{"assertsProfiles", document["spec"]["assertsProfiles"]}};
    return document.dump();
  }();
  files["platform/asserts.yaml"] = text;
}

}  // namespace stackvend::test
