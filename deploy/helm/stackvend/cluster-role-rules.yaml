# Written by `stackvend schema --format rbac`. Do not edit.
# Its UID ties the output branch to this cluster.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
- apiGroups: [external-secrets.io]
  resources: [externalsecrets, pushsecrets]
  verbs: [list, watch]
- apiGroups: [grafana.m.crossplane.io]
  resources: [providerconfigs]
  verbs: [list, watch]
# For `stackvend doctor`.
- apiGroups: [external-secrets.io]
  resources: [clustersecretstores, secretstores]
  verbs: [get]
- apiGroups:
    - agento11y.grafana.m.crossplane.io
    - alerting.grafana.m.crossplane.io
    - asserts.grafana.m.crossplane.io
    - assistant.grafana.m.crossplane.io
    - cloud.grafana.m.crossplane.io
    - cloudintegrations.grafana.m.crossplane.io
    - cloudprovider.grafana.m.crossplane.io
    - connections.grafana.m.crossplane.io
    - enterprise.grafana.m.crossplane.io
    - fleetmanagement.grafana.m.crossplane.io
    - fleetmanagement.grafana.o.crossplane.io
    - frontendobservability.grafana.m.crossplane.io
    - k6.grafana.m.crossplane.io
    - ml.grafana.m.crossplane.io
    - oncall.grafana.m.crossplane.io
    - oncall.grafana.o.crossplane.io
    - oss.grafana.m.crossplane.io
    - oss.grafana.o.crossplane.io
    - slo.grafana.m.crossplane.io
    - sm.grafana.m.crossplane.io
  resources: ["*"]
  verbs: [list, watch]
