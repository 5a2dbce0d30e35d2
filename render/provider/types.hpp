#pragma once

#include <string>
#include <vector>

#include "render/model/identity.hpp"

// Every type of object that a request can render.
namespace stackvend::types {

// A managed resource of the Grafana provider.
inline ResourceType grafana(const std::string& area, std::string kind, std::string plural) {
  return {area + ".grafana.m.crossplane.io", "v1alpha1", std::move(kind), std::move(plural)};
}

inline const ResourceType kPushSecret{"external-secrets.io", "v1alpha1", "PushSecret", "pushsecrets"};
inline const ResourceType kExternalSecret{"external-secrets.io", "v1", "ExternalSecret", "externalsecrets"};
inline const ResourceType kProviderConfig{"grafana.m.crossplane.io", "v1beta1", "ProviderConfig", "providerconfigs"};
inline const ResourceType kContactPoint = grafana("alerting", "ContactPoint", "contactpoints");
inline const ResourceType kRuleGroup = grafana("alerting", "RuleGroup", "rulegroups");
inline const ResourceType kAccessPolicy = grafana("cloud", "AccessPolicy", "accesspolicies");
inline const ResourceType kPolicyToken = grafana("cloud", "AccessPolicyRotatingToken", "accesspolicyrotatingtokens");
inline const ResourceType kApplicationProduct = grafana("cloud", "Appo11YconfigV1Alpha1", "appo11yconfigv1alpha1s");
inline const ResourceType kDatabaseProduct = grafana("cloud", "Dbo11YconfigV1Alpha1", "dbo11yconfigv1alpha1s");
inline const ResourceType kKubernetesProduct = grafana("cloud", "K8So11YconfigV1Alpha1", "k8so11yconfigv1alpha1s");
inline const ResourceType kPlugin = grafana("cloud", "PluginInstallation", "plugininstallations");
inline const ResourceType kStack = grafana("cloud", "Stack", "stacks");
inline const ResourceType kServiceAccount = grafana("cloud", "StackServiceAccount", "stackserviceaccounts");
inline const ResourceType kAccountToken =
    grafana("cloud", "StackServiceAccountRotatingToken", "stackserviceaccountrotatingtokens");
inline const ResourceType kReport = grafana("enterprise", "Report", "reports");
inline const ResourceType kRole = grafana("enterprise", "Role", "roles");
inline const ResourceType kAssignment = grafana("enterprise", "RoleAssignment", "roleassignments");
inline const ResourceType kAssignmentItem = grafana("enterprise", "RoleAssignmentItem", "roleassignmentitems");
inline const ResourceType kSecureValue = grafana("enterprise", "SecurevalueV1Beta1", "securevaluev1beta1s");
inline const ResourceType kPipeline = grafana("fleetmanagement", "Pipeline", "pipelines");
inline const ResourceType kK6Installation = grafana("k6", "Installation", "installations");
inline const ResourceType kLoadTest = grafana("k6", "LoadTest", "loadtests");
inline const ResourceType kK6Project = grafana("k6", "Project", "projects");
inline const ResourceType kK6Zones = grafana("k6", "ProjectAllowedLoadZones", "projectallowedloadzones");
inline const ResourceType kK6Limits = grafana("k6", "ProjectLimits", "projectlimits");
inline const ResourceType kK6Schedule = grafana("k6", "Schedule", "schedules");
inline const ResourceType kWebhook = grafana("oncall", "OutgoingWebhook", "outgoingwebhooks");
inline const ResourceType kConnection = grafana("oss", "ConnectionV0Alpha1", "connectionv0alpha1s");
inline const ResourceType kDashboard = grafana("oss", "Dashboard", "dashboards");
inline const ResourceType kDashboardPermission = grafana("oss", "DashboardPermission", "dashboardpermissions");
inline const ResourceType kDataSource = grafana("oss", "DataSource", "datasources");
inline const ResourceType kFolder = grafana("oss", "Folder", "folders");
inline const ResourceType kFolderPermission = grafana("oss", "FolderPermission", "folderpermissions");
inline const ResourceType kPreferences = grafana("oss", "OrganizationPreferences", "organizationpreferences");
inline const ResourceType kRepository = grafana("oss", "RepositoryV0Alpha1", "repositoryv0alpha1s");
inline const ResourceType kSsoSettings = grafana("oss", "SsoSettings", "ssosettings");
inline const ResourceType kTeam = grafana("oss", "Team", "teams");
inline const ResourceType kSlo = grafana("slo", "SLO", "slos");
inline const ResourceType kCheck = grafana("sm", "Check", "checks");
inline const ResourceType kCheckAlerts = grafana("sm", "CheckAlerts", "checkalerts");
inline const ResourceType kSmInstallation = grafana("sm", "Installation", "installations");

// A new type goes at the end: of two with one kind, the earlier keeps the plain file name.
const std::vector<const ResourceType*>& all();

// What a manifest's file name starts with: "schedule", or "schedule.oncall" where another group has that kind too.
std::string file_prefix(const ResourceType& type);

}  // namespace stackvend::types
