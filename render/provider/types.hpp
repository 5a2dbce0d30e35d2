#pragma once

#include "render/base/url.hpp"
#include "render/provider/outside_type.hpp"

// Every type of object that a request can render, one row each. The parser, the simulator, the ClusterRole and the
// activation policy all read this table. A new row goes at the end: of two with one kind, the earlier keeps the plain
// file name.
namespace stackvend::types {

inline const struct PushSecret : OutsideType {
  Fact deletion_policy = kept("spec deletionPolicy");
  Fact synced_version = kept("status syncedResourceVersion", "1-assumed");
} kPushSecret{{{"external-secrets.io", "v1alpha1", "PushSecret", "pushsecrets"}, Controller::ExternalSecrets}};
inline const OutsideType kExternalSecret{{"external-secrets.io", "v1", "ExternalSecret", "externalsecrets"},
                                         Controller::ExternalSecrets};
inline const struct ProviderConfig : OutsideType {
  Fact source = kept("spec credentials source", "Secret");
  Fact secret_name = kept("spec credentials secretRef name", "organization-credentials");
  Fact secret_key = kept("spec credentials secretRef key", "credentials");
  Fact secret_namespace = kept("spec credentials secretRef namespace");
} kProviderConfig{{{"grafana.m.crossplane.io", "v1beta1", "ProviderConfig", "providerconfigs"}, Controller::None}};

inline const OutsideType kContactPoint{
    "alerting",
    "ContactPoint",
    "contactpoints",
    {.id = "1:{name}", .fixed = {"name", "disableProvenance"}, .replaced_if_unset = {"oncall"}}};
inline const OutsideType kRuleGroup{
    "alerting",
    "RuleGroup",
    "rulegroups",
    {.id = "1:{folderUid}:{name}", .fixed = {"name", "folderUid", "folderRef"}, .fixed_edits = FixedEdits::Replace}};

inline const struct AccessPolicy : OutsideType {
  Fact policy_id = reported("policyId", "{id}", "1");
  Fact realm_id = kept("spec forProvider realm 0 identifier");
} kAccessPolicy{
    {"cloud",
     "AccessPolicy",
     "accesspolicies",
     {.outlives_stack = true, .adoption = Adoption::ById, .id = "{region}:{id}", .fixed = {"name", "region"}}}};

inline const struct PolicyToken : OutsideType {
  Fact expiry = reported_as_expiry("expiresAt", "{expiry}");
  Fact policy_id = kept("spec forProvider accessPolicyId");
  Fact delete_on_destroy = kept("spec forProvider deleteOnDestroy");            // every token has it
  Fact deletes_on_destroy = reported("deleteOnDestroy", "={deleteOnDestroy}");  // once the provider has taken that up
} kPolicyToken{{"cloud",
                "AccessPolicyRotatingToken",
                "accesspolicyrotatingtokens",
                {.outlives_stack = true,
                 .adoption = Adoption::Never,
                 .id = "{region}:{id}",
                 .fixed = {"accessPolicyId", "expireAfter", "namePrefix", "region"},
                 .fixed_edits = FixedEdits::Replace}}};

// The types of Grafana's app platform.
inline const TypeTraits kNamedByUid{.external_name = "{metadata/uid}", .fixed = {"metadata/uid"}};

inline const OutsideType kApplicationProduct{"cloud", "Appo11YconfigV1Alpha1", "appo11yconfigv1alpha1s", kNamedByUid};
inline const OutsideType kDatabaseProduct{"cloud", "Dbo11YconfigV1Alpha1", "dbo11yconfigv1alpha1s", kNamedByUid};
inline const OutsideType kKubernetesProduct{"cloud", "K8So11YconfigV1Alpha1", "k8so11yconfigv1alpha1s", kNamedByUid};

inline const struct Plugin : OutsideType {
  Fact installed_version = reported("version", "{version}");
} kPlugin{{"cloud",
           "PluginInstallation",
           "plugininstallations",
           {.id = "{cloudStackRef/name}:{slug}", .fixed = {"cloudStackRef", "stackSlug", "slug", "version"}}}};

inline const struct Stack : OutsideType {
  Fact url = reported("url", "https://{slug}.grafana.invalid", "https://stack.invalid");
  Fact slug = reported("slug", "{slug}");
  Fact region = reported("regionSlug", "{regionSlug}");
  Fact delete_protection = reported("deleteProtection", "={deleteProtection}");
  Fact prometheus_url = reported("prometheusUrl", "https://prometheus.grafana.invalid", "https://prometheus.invalid");
  Fact prometheus_endpoint = reported("prometheusRemoteEndpoint", "https://prometheus.grafana.invalid/api/prom",
                                      "https://prometheus.invalid/api/prom");
  Fact prometheus_write_endpoint =
      reported("prometheusRemoteWriteEndpoint", "https://prometheus.grafana.invalid/api/prom/push",
               "https://prometheus.invalid/api/prom/push");
  Fact prometheus_user = reported("prometheusUserId", "={id+1}", "1");
  Fact logs_url = reported("logsUrl", "https://logs.grafana.invalid", "https://logs.invalid");
  Fact logs_user = reported("logsUserId", "={id+2}", "1");
  Fact traces_url = reported("tracesUrl", "https://traces.grafana.invalid", "https://traces.invalid");
  Fact traces_user = reported("tracesUserId", "={id+3}", "1");
  Fact otlp_url = reported("otlpUrl", "https://otlp.grafana.invalid", "https://otlp.invalid");
  Fact cloud_provider_url =
      reported("cloudProviderUrl", "https://cloud-provider.grafana.invalid", "https://cloud-provider.invalid");
  Fact connections_url =
      reported("connectionsApiUrl", "https://connections.grafana.invalid", "https://connections.invalid");
} kStack{{"cloud", "Stack", "stacks", {.external_name = "{slug}", .fixed = {"regionSlug", kExternalName}}}};

inline const OutsideType kServiceAccount{"cloud",
                                         "StackServiceAccount",
                                         "stackserviceaccounts",
                                         {.adoption = Adoption::ById,
                                          .id = "{cloudStackRef/name}:{id}",
                                          .fixed = {"cloudStackRef", "stackSlug", "name", "role", "isDisabled"}}};

inline const struct AccountToken : OutsideType {
  Fact expiry = reported_as_expiry("expiration", "{goExpiry}");
  Fact deletes_on_destroy = reported("deleteOnDestroy", "={deleteOnDestroy}");
  Fact account_id = kept("spec forProvider serviceAccountId");
} kAccountToken{{"cloud",
                 "StackServiceAccountRotatingToken",
                 "stackserviceaccountrotatingtokens",
                 {.adoption = Adoption::Never,
                  .fixed = {"namePrefix", "secondsToLive", "serviceAccountId", "stackSlug"},
                  .fixed_edits = FixedEdits::Replace}}};

inline const OutsideType kReport{"enterprise", "Report", "reports", {.adoption = Adoption::ById, .id = "1:{id}"}};
inline const OutsideType kRole{"enterprise", "Role", "roles", {.id = "1:{uid}", .fixed = {"uid", "global"}}};
inline const OutsideType kAssignment{
    "enterprise",
    "RoleAssignment",
    "roleassignments",
    {.is_grant = true, .id = "1:{uid}", .external_name = "{uid}", .fixed = {"roleUid", "roleRef", "teamRefs"}}};

inline const struct AssignmentItem : OutsideType {
  Fact team_id = kept("spec forProvider teamId");
} kAssignmentItem{{"enterprise",
                   "RoleAssignmentItem",
                   "roleassignmentitems",
                   {.is_grant = true,
                    .id = "1:{uid}",
                    .external_name = "{uid}",
                    .fixed = {"roleUid", "roleRef", "teamId"},
                    .fixed_edits = FixedEdits::Replace}}};

inline const OutsideType kSecureValue{"enterprise", "SecurevalueV1Beta1", "securevaluev1beta1s", kNamedByUid};
inline const OutsideType kPipeline{
    "fleetmanagement", "Pipeline", "pipelines", {.adoption = Adoption::ById, .fixed = {"name"}}};

inline const struct K6Installation : OutsideType {
  Fact stack_id = reported("stackId", "{stackId}", "1");
} kK6Installation{
    {"k6",
     "Installation",
     "installations",
     {.adoption = Adoption::Never, .fixed = {"grafanaUser", "stackId"}, .fixed_edits = FixedEdits::Replace}}};

inline const OutsideType kLoadTest{
    "k6",
    "LoadTest",
    "loadtests",
    {.adoption = Adoption::ById, .fixed = {"projectId"}, .fixed_edits = FixedEdits::Replace}};
inline const OutsideType kK6Project{"k6", "Project", "projects", {.adoption = Adoption::ById}};
inline const OutsideType kK6Zones{"k6",
                                  "ProjectAllowedLoadZones",
                                  "projectallowedloadzones",
                                  {.id = "{projectId}",
                                   .fixed = {"projectId"},
                                   .fixed_edits = FixedEdits::Replace,
                                   .never_emptied = {"allowedLoadZones"}}};
inline const OutsideType kK6Limits{"k6",
                                   "ProjectLimits",
                                   "projectlimits",
                                   {.id = "{projectId}", .fixed = {"projectId"}, .fixed_edits = FixedEdits::Replace}};
inline const OutsideType kK6Schedule{"k6",
                                     "Schedule",
                                     "schedules",
                                     {.belongs_to = "LoadTest",
                                      .adoption = Adoption::ById,
                                      .fixed = {"loadTestId"},
                                      .fixed_edits = FixedEdits::Replace,
                                      .unset_is_fixed = true}};
inline const OutsideType kWebhook{"oncall", "OutgoingWebhook", "outgoingwebhooks", {.adoption = Adoption::ById}};

// The provider shows a Connection's key and an Installation's token in clear, so the simulator does too.
inline const struct Connection : OutsideType {
  Fact uid = kept("spec forProvider metadata uid");  // a secure value has it too
} kConnection{{"oss",
               "ConnectionV0Alpha1",
               "connectionv0alpha1s",
               {.external_name = "{metadata/uid}", .fixed = {"metadata/uid"}, .samples = {{"secure", "={secure}"}}}}};

inline const OutsideType kDashboard{
    "oss", "Dashboard", "dashboards", {.id = "1:{uid}", .fixed = {"folderRef"}, .samples = {{"uid", "{uid}"}}}};
inline const OutsideType kDashboardPermission{
    "oss",
    "DashboardPermission",
    "dashboardpermissions",
    {.is_grant = true, .id = "1:{uid}", .fixed = {"dashboardUid", "dashboardRef"}}};

inline const struct DataSource : OutsideType {
  Fact uid = reported("uid", "{uid}", "1");
} kDataSource{{"oss", "DataSource", "datasources", {.id = "1:{uid}", .fixed = {"uid", kExternalName}}}};

inline const OutsideType kFolder{
    "oss", "Folder", "folders", {.id = "1:{uid}", .fixed = {"uid"}, .samples = {{"uid", "{uid}"}}}};
inline const OutsideType kFolderPermission{"oss",
                                           "FolderPermission",
                                           "folderpermissions",
                                           {.is_grant = true, .id = "1:{uid}", .fixed = {"folderUid", "folderRef"}}};
inline const OutsideType kPreferences{"oss", "OrganizationPreferences", "organizationpreferences"};
inline const OutsideType kRepository{"oss", "RepositoryV0Alpha1", "repositoryv0alpha1s", kNamedByUid};
// Each identity provider is an object of its own in Grafana.
inline const OutsideType kSsoSettings{
    "oss",
    "SsoSettings",
    "ssosettings",
    {.id = "{providerName}", .fixed = {"providerName", kExternalName}, .fixed_edits = FixedEdits::Replace}};

inline const struct Team : OutsideType {
  Fact team_id = reported("teamId", "={id}", "1");
} kTeam{{"oss",
         "Team",
         "teams",
         {.adoption = Adoption::ById,
          .id = "1:{id}",
          .fixed = {kExternalName},
          .fixed_edits = FixedEdits::Replace,
          .never_emptied = {"members", "admins"}}}};

inline const struct Slo : OutsideType {
  Fact datasource_uid = kept("spec initProvider destinationDatasource 0 uid");
} kSlo{{"slo", "SLO", "slos", {.id = "{uid}", .fixed = {"uuid"}}}};

inline const struct Check : OutsideType {
  Fact tenant_id = reported("tenantId", "=1", "1");
} kCheck{{"sm", "Check", "checks", {.adoption = Adoption::ById}}};

inline const OutsideType kCheckAlerts{
    "sm",
    "CheckAlerts",
    "checkalerts",
    {.belongs_to = "Check", .id = "{checkId}", .fixed = {"checkId"}, .fixed_edits = FixedEdits::Replace}};

inline const struct SmInstallation : OutsideType {
  Fact stack_id = reported("stackId", "{stackId}", "1");
  Fact api_url = reported("stackSmApiUrl", "https://sm.grafana.invalid", "https://synthetic-monitoring.invalid");
} kSmInstallation{{"sm",
                   "Installation",
                   "installations",
                   {.adoption = Adoption::Never,
                    .id = "https://sm.grafana.invalid;{stackId}",
                    .fixed = {"stackId"},
                    .samples = {{"smAccessToken", "simulated-sm-token"}}}}};

inline const TypeTraits kNamedInAlerting{.id = "1:{name}", .fixed = {"name", "disableProvenance"}};
inline const OutsideType kMuteTiming{"alerting", "MuteTiming", "mutetimings", kNamedInAlerting};
inline const OutsideType kMessageTemplate{"alerting", "MessageTemplate", "messagetemplates", kNamedInAlerting};
inline const OutsideType kInhibitionRule{"alerting", "InhibitionruleV1Beta1", "inhibitionrulev1beta1s", kNamedByUid};
inline const OutsideType kPolicyTree{"alerting", "NotificationPolicy", "notificationpolicies", {.id = "1:policy"}};

inline const TypeTraits kLookup{.is_lookup = true};
inline const TypeTraits kFoundById{.adoption = Adoption::ById};
inline const OutsideType kResponder{"oncall", "User", "users", kLookup};
inline const struct SlackChannel : OutsideType {
  Fact slack_id = reported("slackID", "C{id}", "C00");
} kSlackChannel{{"oncall", "SlackChannel", "slackchannels", kLookup}};
inline const OutsideType kShift{"oncall", "OnCallShift", "oncallshifts", kFoundById};
inline const OutsideType kOnCallSchedule{
    "oncall", "Schedule", "schedules", {.adoption = Adoption::ById, .fixed = {"type"}}};
inline const OutsideType kEscalationChain{"oncall", "EscalationChain", "escalationchains", kFoundById};
inline const OutsideType kEscalation{
    "oncall",
    "Escalation",
    "escalations",
    {.adoption = Adoption::ById, .fixed = {"escalationChainId"}, .fixed_edits = FixedEdits::Replace}};
inline const struct Integration : OutsideType {
  Fact type = only_here(reported("type", "{type}"));
  Fact inbound_email = reported("inboundEmail", "{id}@oncall.grafana.invalid");
  Fact has_link = judged("link", "https://oncall.grafana.invalid/simulated-pager-key/",
                         [](std::string_view link) { return std::string(is_https_url(link, "#") ? "true" : ""); });
} kIntegration{{"oncall", "Integration", "integrations", {.adoption = Adoption::ById, .fixed = {"type"}}}};
inline const struct Route : OutsideType {
  Fact integration_id = reported("integrationId", "{integrationId}");
  Fact chain_id = reported("escalationChainId", "{escalationChainId}");
  Fact slack = reported_list("slack", {"channelId", "enabled"}, "={slack}");
} kRoute{{"oncall",
          "Route",
          "routes",
          {.adoption = Adoption::ById, .fixed = {"integrationId"}, .fixed_edits = FixedEdits::Replace}}};

inline const OutsideType kLabelRules{
    "enterprise", "DataSourceConfigLbacRules", "datasourceconfiglbacrules", {.id = "{datasourceUid}"}};
inline const OutsideType kDataSourcePermission{
    "enterprise",
    "DataSourcePermission",
    "datasourcepermissions",
    {.id = "1:{datasourceUid}", .fixed = {"datasourceUid", "datasourceType"}}};

// These three are made with a stack's own token.
inline const OutsideType kTeamAccount{
    "oss", "ServiceAccount", "serviceaccounts", {.adoption = Adoption::ById, .id = "1:{id}"}};
inline const struct TeamAccountToken : OutsideType {
  Fact expiry = reported_as_expiry("expiration", "{ownExpiry}");
  Fact deletes_on_destroy = reported("deleteOnDestroy", "={deleteOnDestroy}");
  Fact account_id = kept("spec forProvider serviceAccountId");
} kTeamAccountToken{{"oss",
                     "ServiceAccountRotatingToken",
                     "serviceaccountrotatingtokens",
                     {.adoption = Adoption::Never,
                      .fixed = {"namePrefix", "secondsToLive", "serviceAccountId"},
                      .fixed_edits = FixedEdits::Replace}}};
inline const OutsideType kAccountPermission{
    "oss",
    "ServiceAccountPermission",
    "serviceaccountpermissions",
    {.id = "{serviceAccountId}", .fixed = {"serviceAccountId"}, .fixed_edits = FixedEdits::Replace}};

inline const struct PrivateNetwork : OutsideType {
  Fact network_id = reported("pdcNetworkId", "{id}", "1");
} kPrivateNetwork{
    {"cloud",
     "PrivateDataSourceConnectNetwork",
     "privatedatasourceconnectnetworks",
     {.outlives_stack = true, .adoption = Adoption::ById, .id = "{region}:{id}", .fixed = {"name", "region"}}}};
inline const struct NetworkToken : OutsideType {
  Fact expiry = reported_as_expiry("expiresAt", "{expiresAt}");
  Fact network_id = reported("pdcNetworkId", "{pdcNetworkId}");
  Fact wanted_network_id = kept("spec forProvider pdcNetworkId");
} kNetworkToken{{"cloud",
                 "PrivateDataSourceConnectNetworkToken",
                 "privatedatasourceconnectnetworktokens",
                 {.outlives_stack = true,
                  .adoption = Adoption::Never,
                  .id = "{region}:{id}",
                  .fixed = {"name", "region", "pdcNetworkId", "expiresAt"},
                  .fixed_edits = FixedEdits::Replace,
                  .renewed_by_clock = true}}};

// The provider finds these two by the resourceId in their status, whatever their external name.
inline const TypeTraits kCloudAccount{.adoption = Adoption::Never, .id = "{stackId}:{id}", .fixed = {"stackId"}};
inline const struct AwsAccount : OutsideType {
  Fact resource_id = reported("resourceId", "{id}", "1");
} kAwsAccount{{"cloudprovider", "AwsAccount", "awsaccounts", kCloudAccount}};
inline const OutsideType kAzureCredential{"cloudprovider", "AzureCredential", "azurecredentials", kCloudAccount};
inline const OutsideType kCloudIntegration{
    "cloudintegrations", "CloudIntegration", "cloudintegrations", {.id = "{slug}", .fixed = {"slug"}}};
inline const TypeTraits kScrapeJob{.id = "{stackId}:{name}", .fixed = {"stackId", "name"}};
inline const OutsideType kCloudwatchJob{"cloudprovider", "AwsCloudwatchScrapeJob", "awscloudwatchscrapejobs",
                                        kScrapeJob};
inline const OutsideType kMetadataJob{"cloudprovider", "AwsResourceMetadataScrapeJob", "awsresourcemetadatascrapejobs",
                                      kScrapeJob};
inline const OutsideType kEndpointJob{"connections", "MetricsEndpointScrapeJob", "metricsendpointscrapejobs",
                                      kScrapeJob};

// Its collectorEndpoint ends in the app's key, so the simulator's does too.
inline const OutsideType kFrontendApp{
    "frontendobservability",
    "App",
    "apps",
    {.fixed = {"stackId", "name"},
     .samples = {{"collectorEndpoint", "https://faro.grafana.invalid/collect/simulated-app-key"}}}};

inline const struct FolderSet : OutsideType {
  Fact items =
      reported_list("folders", {"uid", "id", "title"}, R"(==[{"uid": "general", "id": 1, "title": "General"}])");
} kFolderSet{{"oss", "FolderSet", "foldersets", kLookup}};
inline const struct DashboardSet : OutsideType {
  Fact items = reported_list("dashboards", {"uid", "id", "title"}, R"(==[{"uid": "welcome", "title": "Welcome"}])");
} kDashboardSet{{"oss", "DashboardSet", "dashboardsets", kLookup}};
// The provider reads objects into these three lists of strings, and gets nothing. So does the simulator.
inline const struct TeamSet : OutsideType {
  Fact items = reported_list("teams", {}, "=");
} kTeamSet{{"oss", "TeamSet", "teamsets", kLookup}};
inline const struct PanelSet : OutsideType {
  Fact items = reported_list("panels", {}, "=");
} kPanelSet{{"oss", "LibraryPanelSet", "librarypanelsets", kLookup}};
inline const struct CollectorSet : OutsideType {
  Fact items = reported_list("collectors", {}, "=");
} kCollectorSet{{"fleetmanagement", "CollectorSet", "collectorsets", kLookup}};
inline const struct OrganizationUser : OutsideType {
  Fact user_id = only_here(reported("userID", "={id}"));
  Fact login = only_here(reported("login", "user{id}"));
  Fact email = only_here(reported("email", "{email}"));
} kOrganizationUser{{"oss", "OrganizationUser", "organizationusers", kLookup}};

inline const OutsideType kHoliday{"ml", "Holiday", "holidays", kFoundById};
inline const OutsideType kForecast{"ml", "Job", "jobs", kFoundById};
inline const OutsideType kOutlierDetector{"ml", "OutlierDetector", "outlierdetectors", kFoundById};

inline const TypeTraits kAssertsEntry{.id = "{name}", .fixed = {"name"}};
inline const OutsideType kAssertsStack{"asserts", "Stack", "stacks"};
inline const OutsideType kThresholds{"asserts", "Thresholds", "thresholds", {.id = "custom_thresholds"}};
inline const OutsideType kModelRules{"asserts", "CustomModelRules", "custommodelrules", kAssertsEntry};
inline const OutsideType kLogConfig{"asserts", "LogConfig", "logconfigs", kAssertsEntry};
inline const OutsideType kProfileConfig{"asserts", "ProfileConfig", "profileconfigs", kAssertsEntry};
inline const OutsideType kTraceConfig{"asserts", "TraceConfig", "traceconfigs", kAssertsEntry};
inline const OutsideType kAlertsConfig{"asserts", "NotificationAlertsConfig", "notificationalertsconfigs",
                                       kAssertsEntry};
inline const OutsideType kSuppression{"asserts", "SuppressedAssertionsConfig", "suppressedassertionsconfigs",
                                      kAssertsEntry};
inline const OutsideType kPromRuleFile{"asserts", "PromRuleFile", "promrulefiles", kAssertsEntry};

inline const struct Terms : OutsideType {
  Fact accepted = reported("accepted", "={accepted}", "true");
} kTerms{{"assistant", "TermsAcceptance", "termsacceptances", {.id = "terms"}}};
inline const TypeTraits kScoped{.adoption = Adoption::ById, .fixed = {"scope"}};
inline const OutsideType kAssistantRule{"assistant", "Rule", "rules", kScoped};
inline const OutsideType kMcpServer{"assistant", "McpServer", "mcpservers", kScoped};

inline const TypeTraits kAgentRule{.id = "{ruleId}", .fixed = {"ruleId"}};
inline const OutsideType kCollection{"agento11y", "Collection", "collections", kFoundById};
inline const OutsideType kEvaluator{
    "agento11y", "Evaluator", "evaluators", {.id = "{evaluatorId}", .fixed = {"evaluatorId"}}};
inline const OutsideType kEvaluationRule{"agento11y", "EvaluationRule", "evaluationrules", kAgentRule};
inline const OutsideType kHookRule{"agento11y", "HookRule", "hookrules", kAgentRule};
inline const OutsideType kRuleAction{
    "agento11y", "RuleAction", "ruleactions", {.adoption = Adoption::ById, .fixed = {"ruleId"}}};

}  // namespace stackvend::types
