#pragma once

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
inline const OutsideType kProviderConfig{{"grafana.m.crossplane.io", "v1beta1", "ProviderConfig", "providerconfigs"},
                                         Controller::None};

inline const OutsideType kContactPoint{"alerting", "ContactPoint", "contactpoints"};
inline const OutsideType kRuleGroup{"alerting", "RuleGroup", "rulegroups"};

inline const struct AccessPolicy : OutsideType {
  Fact policy_id = reported("policyId", "{id}", "1");
  Fact realm_id = kept("spec forProvider realm 0 identifier");
} kAccessPolicy{
    {"cloud", "AccessPolicy", "accesspolicies", {.outlives_stack = true, .samples = {{"id", "{region}:{id}"}}}}};
inline const struct PolicyToken : OutsideType {
  Fact expiry = reported_as_expiry("expiresAt");
  Fact policy_id = kept("spec forProvider accessPolicyId");
  Fact delete_on_destroy = kept("spec forProvider deleteOnDestroy");  // every token has it
} kPolicyToken{{"cloud", "AccessPolicyRotatingToken", "accesspolicyrotatingtokens", {.outlives_stack = true}}};
inline const OutsideType kApplicationProduct{"cloud", "Appo11YconfigV1Alpha1", "appo11yconfigv1alpha1s"};
inline const OutsideType kDatabaseProduct{"cloud", "Dbo11YconfigV1Alpha1", "dbo11yconfigv1alpha1s"};
inline const OutsideType kKubernetesProduct{"cloud", "K8So11YconfigV1Alpha1", "k8so11yconfigv1alpha1s"};
inline const struct Plugin : OutsideType {
  Fact installed_version = reported("version", "{version}");
} kPlugin{{"cloud", "PluginInstallation", "plugininstallations"}};
inline const struct Stack : OutsideType {
  Fact url = reported("url", "https://{slug}.grafana.invalid", "https://stack.invalid");
  Fact slug = reported("slug", "{slug}");
  Fact region = reported("regionSlug", "{regionSlug}");
  Fact delete_protection = reported("deleteProtection", "={deleteProtection}");
  Fact prometheus_url = reported("prometheusUrl", "https://prometheus.grafana.invalid", "https://prometheus.invalid");
  Fact prometheus_endpoint = reported("prometheusRemoteEndpoint", "https://prometheus.grafana.invalid/api/prom",
                                      "https://prometheus.invalid/api/prom");
  Fact prometheus_user = reported("prometheusUserId", "={id+1}", "1");
  Fact logs_url = reported("logsUrl", "https://logs.grafana.invalid", "https://logs.invalid");
  Fact logs_user = reported("logsUserId", "={id+2}", "1");
} kStack{{"cloud", "Stack", "stacks"}};
inline const OutsideType kServiceAccount{
    "cloud", "StackServiceAccount", "stackserviceaccounts", {.samples = {{"id", "{cloudStackRef/name}:{id}"}}}};
inline const struct AccountToken : OutsideType {
  Fact expiry = reported_as_expiry("expiration");
  Fact account_id = kept("spec forProvider serviceAccountId");
} kAccountToken{{"cloud", "StackServiceAccountRotatingToken", "stackserviceaccountrotatingtokens"}};

inline const OutsideType kReport{"enterprise", "Report", "reports"};
inline const OutsideType kRole{"enterprise", "Role", "roles"};
inline const OutsideType kAssignment{"enterprise", "RoleAssignment", "roleassignments"};
inline const struct AssignmentItem : OutsideType {
  Fact team_id = kept("spec forProvider teamId");
} kAssignmentItem{{"enterprise", "RoleAssignmentItem", "roleassignmentitems"}};
inline const OutsideType kSecureValue{"enterprise", "SecurevalueV1Beta1", "securevaluev1beta1s"};

inline const OutsideType kPipeline{"fleetmanagement", "Pipeline", "pipelines"};

inline const struct K6Installation : OutsideType {
  Fact stack_id = reported("stackId", "{stackId}", "1");
} kK6Installation{{"k6", "Installation", "installations"}};
inline const OutsideType kLoadTest{"k6", "LoadTest", "loadtests"};
inline const OutsideType kK6Project{"k6", "Project", "projects"};
inline const OutsideType kK6Zones{"k6", "ProjectAllowedLoadZones", "projectallowedloadzones"};
inline const OutsideType kK6Limits{"k6", "ProjectLimits", "projectlimits"};
inline const OutsideType kK6Schedule{"k6", "Schedule", "schedules"};

inline const OutsideType kWebhook{"oncall", "OutgoingWebhook", "outgoingwebhooks"};

// The provider shows a Connection's key and an Installation's token in clear, so the simulator does too.
inline const struct Connection : OutsideType {
  Fact uid = kept("spec forProvider metadata uid");  // a secure value has it too
} kConnection{{"oss", "ConnectionV0Alpha1", "connectionv0alpha1s", {.samples = {{"secure", "={secure}"}}}}};
inline const OutsideType kDashboard{
    "oss", "Dashboard", "dashboards", {.samples = {{"id", "1:{uid}"}, {"uid", "{uid}"}}}};
inline const OutsideType kDashboardPermission{"oss", "DashboardPermission", "dashboardpermissions"};
inline const struct DataSource : OutsideType {
  Fact uid = reported("uid", "{uid}", "1");
} kDataSource{{"oss", "DataSource", "datasources", {.samples = {{"id", "1:{uid}"}}}}};
inline const OutsideType kFolder{"oss", "Folder", "folders", {.samples = {{"id", "1:{uid}"}, {"uid", "{uid}"}}}};
inline const OutsideType kFolderPermission{"oss", "FolderPermission", "folderpermissions"};
inline const OutsideType kPreferences{"oss", "OrganizationPreferences", "organizationpreferences"};
inline const OutsideType kRepository{"oss", "RepositoryV0Alpha1", "repositoryv0alpha1s"};
inline const OutsideType kSsoSettings{"oss", "SsoSettings", "ssosettings"};
inline const struct Team : OutsideType {
  Fact team_id = reported("teamId", "={id}", "1");
} kTeam{{"oss", "Team", "teams", {.samples = {{"id", "1:{id}"}}}}};

inline const struct Slo : OutsideType {
  Fact datasource_uid = kept("spec initProvider destinationDatasource 0 uid");
} kSlo{{"slo", "SLO", "slos"}};

inline const struct Check : OutsideType {
  Fact tenant_id = reported("tenantId", "=1", "1");
} kCheck{{"sm", "Check", "checks"}};
inline const OutsideType kCheckAlerts{"sm", "CheckAlerts", "checkalerts"};
inline const struct SmInstallation : OutsideType {
  Fact stack_id = reported("stackId", "{stackId}", "1");
  Fact api_url = reported("stackSmApiUrl", "https://sm.grafana.invalid", "https://synthetic-monitoring.invalid");
} kSmInstallation{{"sm", "Installation", "installations", {.samples = {{"smAccessToken", "simulated-sm-token"}}}}};

}  // namespace stackvend::types
