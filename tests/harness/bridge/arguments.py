"""Between a managed resource and the Terraform resource that it wraps."""

import re
from collections.abc import Callable

RESOURCES = {
    "agento11y/Collection": "agento11y_collection",
    "agento11y/EvaluationRule": "agento11y_evaluation_rule",
    "agento11y/Evaluator": "agento11y_evaluator",
    "agento11y/HookRule": "agento11y_hook_rule",
    "agento11y/RuleAction": "agento11y_rule_action",
    "alerting/ContactPoint": "contact_point",
    "alerting/InhibitionruleV1Beta1": "apps_notifications_inhibitionrule_v1beta1",
    "alerting/MessageTemplate": "message_template",
    "alerting/MuteTiming": "mute_timing",
    "alerting/NotificationPolicy": "notification_policy",
    "alerting/RuleGroup": "rule_group",
    "asserts/CustomModelRules": "asserts_custom_model_rules",
    "asserts/LogConfig": "asserts_log_config",
    "asserts/NotificationAlertsConfig": "asserts_notification_alerts_config",
    "asserts/ProfileConfig": "asserts_profile_config",
    "asserts/PromRuleFile": "asserts_prom_rule_file",
    "asserts/Stack": "asserts_stack",
    "asserts/SuppressedAssertionsConfig": "asserts_suppressed_assertions_config",
    "asserts/Thresholds": "asserts_thresholds",
    "asserts/TraceConfig": "asserts_trace_config",
    "assistant/McpServer": "assistant_mcp_server",
    "assistant/Rule": "assistant_rule",
    "assistant/TermsAcceptance": "assistant_terms_acceptance",
    "cloud/AccessPolicy": "cloud_access_policy",
    "cloud/AccessPolicyRotatingToken": "cloud_access_policy_rotating_token",
    "cloud/Appo11YconfigV1Alpha1": "apps_productactivation_appo11yconfig_v1alpha1",
    "cloud/Dbo11YconfigV1Alpha1": "apps_productactivation_dbo11yconfig_v1alpha1",
    "cloud/K8So11YconfigV1Alpha1": "apps_productactivation_k8so11yconfig_v1alpha1",
    "cloud/PluginInstallation": "cloud_plugin_installation",
    "cloud/PrivateDataSourceConnectNetwork": "cloud_private_data_source_connect_network",
    "cloud/PrivateDataSourceConnectNetworkToken": "cloud_private_data_source_connect_network_token",
    "cloud/Stack": "cloud_stack",
    "cloud/StackServiceAccount": "cloud_stack_service_account",
    "cloud/StackServiceAccountRotatingToken": "cloud_stack_service_account_rotating_token",
    "cloudintegrations/CloudIntegration": "cloud_integration",
    "cloudprovider/AwsAccount": "cloud_provider_aws_account",
    "cloudprovider/AwsCloudwatchScrapeJob": "cloud_provider_aws_cloudwatch_scrape_job",
    "cloudprovider/AwsResourceMetadataScrapeJob": "cloud_provider_aws_resource_metadata_scrape_job",
    "cloudprovider/AzureCredential": "cloud_provider_azure_credential",
    "connections/MetricsEndpointScrapeJob": "connections_metrics_endpoint_scrape_job",
    "enterprise/DataSourceConfigLbacRules": "data_source_config_lbac_rules",
    "enterprise/DataSourcePermission": "data_source_permission",
    "enterprise/Report": "report",
    "enterprise/Role": "role",
    "enterprise/RoleAssignment": "role_assignment",
    "enterprise/RoleAssignmentItem": "role_assignment_item",
    "enterprise/SecurevalueV1Beta1": "apps_secret_securevalue_v1beta1",
    "fleetmanagement/Pipeline": "fleet_management_pipeline",
    "frontendobservability/App": "frontend_o11y_app",
    "k6/Installation": "k6_installation",
    "k6/LoadTest": "k6_load_test",
    "k6/Project": "k6_project",
    "k6/ProjectAllowedLoadZones": "k6_project_allowed_load_zones",
    "k6/ProjectLimits": "k6_project_limits",
    "k6/Schedule": "k6_schedule",
    "ml/Holiday": "machine_learning_holiday",
    "ml/Job": "machine_learning_job",
    "ml/OutlierDetector": "machine_learning_outlier_detector",
    "oncall/Escalation": "oncall_escalation",
    "oncall/EscalationChain": "oncall_escalation_chain",
    "oncall/Integration": "oncall_integration",
    "oncall/OnCallShift": "oncall_on_call_shift",
    "oncall/OutgoingWebhook": "oncall_outgoing_webhook",
    "oncall/Route": "oncall_route",
    "oncall/Schedule": "oncall_schedule",
    "oss/ConnectionV0Alpha1": "apps_provisioning_connection_v0alpha1",
    "oss/Dashboard": "dashboard",
    "oss/DashboardPermission": "dashboard_permission",
    "oss/DataSource": "data_source",
    "oss/Folder": "folder",
    "oss/FolderPermission": "folder_permission",
    "oss/OrganizationPreferences": "organization_preferences",
    "oss/RepositoryV0Alpha1": "apps_provisioning_repository_v0alpha1",
    "oss/ServiceAccount": "service_account",
    "oss/ServiceAccountPermission": "service_account_permission",
    "oss/ServiceAccountRotatingToken": "service_account_rotating_token",
    "oss/SsoSettings": "sso_settings",
    "oss/Team": "team",
    "slo/SLO": "slo",
    "sm/Check": "synthetic_monitoring_check",
    "sm/CheckAlerts": "synthetic_monitoring_check_alerts",
    "sm/Installation": "synthetic_monitoring_installation",
}

# The data sources behind the types that only read.
LOOKUPS = {
    "oncall/SlackChannel": "oncall_slack_channel",
    "oncall/User": "oncall_user",
    "fleetmanagement/CollectorSet": "fleet_management_collectors",
    "oss/DashboardSet": "dashboards",
    "oss/FolderSet": "folders",
    "oss/LibraryPanelSet": "library_panels",
    "oss/OrganizationUser": "organization_user",
    "oss/TeamSet": "teams",
}

# By reference: the kind that it names, and the fields that it can fill, of which the resource has one.
REFERENCES = {
    "cloudStackRef": ("Stack", ["stack_slug", "stack_identifier"]),
    "oncallIntegrationRef": ("Integration", ["url"]),
    "stackRef": ("Stack", ["identifier"]),
    "folderRef": ("Folder", ["folder_uid", "folder"]),
    "dashboardRef": ("Dashboard", ["dashboard_uid"]),
    "roleRef": ("Role", ["role_uid"]),
    "teamRef": ("Team", ["team_id"]),
    "teamRefs": ("Team", ["teams"]),
    "probeNames": ("probe", ["probes"]),
}

# What the Terraform provider that runs here lacks, and the one in provider-grafana has.
NEWER_RESOURCES = {"cloud/Dbo11YconfigV1Alpha1", "cloudintegrations/CloudIntegration", "oss/TeamSet"} | {
    each for each in RESOURCES if each.startswith(("agento11y/", "assistant/"))
}
NEWER_FIELDS = {"admins", "datasourceType", "k6Version", "managerIdentity", "terraformSourceNamespace"}


def for_older_provider(manifest: dict, organization_token: str) -> dict:
    """The arguments that only the one that runs here still needs."""
    return {
        "k6/Installation": {"cloud_access_policy_token": organization_token},
        "enterprise/Role": {"auto_increment_version": True},
    }.get(type_of(manifest), {})


# Takes the kind of a reference ("Secret" for a secret's), what it names, and the field that it is for.
type Resolver = Callable[[str, object, str], object]


def type_of(manifest: dict) -> str:
    return f"{manifest['apiVersion'].partition('.')[0]}/{manifest['kind']}"


def is_managed(manifest: dict) -> bool:
    return ".grafana.m.crossplane.io/" in manifest["apiVersion"]


def resource_of(manifest: dict) -> str:
    return "grafana_" + RESOURCES[type_of(manifest)]


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def parameters(spec: dict) -> dict:
    return spec.get("initProvider", {}) | spec["forProvider"]


def _attribute(type_: object, value: object) -> object:
    """Only the members of an object are renamed, not the keys of a map."""
    if not isinstance(type_, list) or value is None:
        return value
    if type_[0] == "object":
        return {name: _attribute(member, value.get(camel(name))) for name, member in type_[1].items()}
    return value if type_[0] == "map" else [_attribute(type_[1], each) for each in value]


def arguments(block: dict, fields: dict, resolve: Resolver) -> dict:
    """As upjet passes them on: an empty list is dropped. A field that the resource lacks is an error."""
    attributes, blocks = block.get("attributes", {}), block.get("block_types", {})
    names = {camel(name): name for name in [*attributes, *blocks]}
    result = {name: None if nested["nesting_mode"] == "single" else [] for name, nested in blocks.items()}
    result |= dict.fromkeys(attributes)
    resolved = {}
    for key, value in fields.items():
        if value == [] or (key in NEWER_FIELDS and key not in names):
            continue
        if key in REFERENCES:
            kind, targets = REFERENCES[key]
            target = next(name for name in targets if name in attributes)
            many = isinstance(value, list)
            if camel(target) not in fields or kind == "probe":
                resolved[target] = (
                    [resolve(kind, each, target) for each in value] if many else resolve(kind, value, target)
                )
        elif key.endswith("SecretRef"):
            result[names[key.removesuffix("SecretRef")]] = resolve("Secret", value, key)
        elif (name := names[key]) in attributes:
            result[name] = _attribute(attributes[name]["type"], value)
        else:
            elements = [
                arguments(blocks[name]["block"], each, resolve)
                for each in (value if isinstance(value, list) else [value])
            ]
            result[name] = elements[0] if blocks[name]["nesting_mode"] == "single" else elements
    return result | resolved


def observation(block: dict, state: dict) -> dict:
    """status.atProvider, which has no sensitive value."""
    result = {}
    for name, attribute in block.get("attributes", {}).items():
        if state.get(name) not in (None, []) and not attribute.get("sensitive"):
            result[camel(name)] = state[name]
    for name, nested in block.get("block_types", {}).items():
        if value := state.get(name):
            single = nested["nesting_mode"] == "single"
            result[camel(name)] = (
                observation(nested["block"], value)
                if single
                else [observation(nested["block"], each) for each in value]
            )
    return result
