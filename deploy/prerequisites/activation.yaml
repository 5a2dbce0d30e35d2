# Written by `stackvend schema --format activation`. Do not edit.
# Crossplane serves a managed kind only once a policy activates it. These are the kinds that stackvend renders.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: stackvend
spec:
  activate:
    - contactpoints.alerting.grafana.m.crossplane.io
    - rulegroups.alerting.grafana.m.crossplane.io
    - accesspolicies.cloud.grafana.m.crossplane.io
    - accesspolicyrotatingtokens.cloud.grafana.m.crossplane.io
    - appo11yconfigv1alpha1s.cloud.grafana.m.crossplane.io
    - dbo11yconfigv1alpha1s.cloud.grafana.m.crossplane.io
    - k8so11yconfigv1alpha1s.cloud.grafana.m.crossplane.io
    - plugininstallations.cloud.grafana.m.crossplane.io
    - stacks.cloud.grafana.m.crossplane.io
    - stackserviceaccountrotatingtokens.cloud.grafana.m.crossplane.io
    - stackserviceaccounts.cloud.grafana.m.crossplane.io
    - reports.enterprise.grafana.m.crossplane.io
    - roleassignmentitems.enterprise.grafana.m.crossplane.io
    - roleassignments.enterprise.grafana.m.crossplane.io
    - roles.enterprise.grafana.m.crossplane.io
    - securevaluev1beta1s.enterprise.grafana.m.crossplane.io
    - pipelines.fleetmanagement.grafana.m.crossplane.io
    - installations.k6.grafana.m.crossplane.io
    - loadtests.k6.grafana.m.crossplane.io
    - projectallowedloadzones.k6.grafana.m.crossplane.io
    - projectlimits.k6.grafana.m.crossplane.io
    - projects.k6.grafana.m.crossplane.io
    - schedules.k6.grafana.m.crossplane.io
    - outgoingwebhooks.oncall.grafana.m.crossplane.io
    - connectionv0alpha1s.oss.grafana.m.crossplane.io
    - dashboardpermissions.oss.grafana.m.crossplane.io
    - dashboards.oss.grafana.m.crossplane.io
    - datasources.oss.grafana.m.crossplane.io
    - folderpermissions.oss.grafana.m.crossplane.io
    - folders.oss.grafana.m.crossplane.io
    - organizationpreferences.oss.grafana.m.crossplane.io
    - repositoryv0alpha1s.oss.grafana.m.crossplane.io
    - ssosettings.oss.grafana.m.crossplane.io
    - teams.oss.grafana.m.crossplane.io
    - slos.slo.grafana.m.crossplane.io
    - checkalerts.sm.grafana.m.crossplane.io
    - checks.sm.grafana.m.crossplane.io
    - installations.sm.grafana.m.crossplane.io
