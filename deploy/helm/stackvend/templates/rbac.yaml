apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Namespace }}-{{ .Release.Name }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
rules:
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
  - apiGroups:
      - alerting.grafana.m.crossplane.io
      - cloud.grafana.m.crossplane.io
      - enterprise.grafana.m.crossplane.io
      - fleetmanagement.grafana.m.crossplane.io
      - k6.grafana.m.crossplane.io
      - oncall.grafana.m.crossplane.io
      - oss.grafana.m.crossplane.io
      - slo.grafana.m.crossplane.io
      - sm.grafana.m.crossplane.io
    resources: ["*"]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Namespace }}-{{ .Release.Name }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .Release.Namespace }}-{{ .Release.Name }}
subjects:
  - kind: ServiceAccount
    name: {{ .Release.Name }}
    namespace: {{ .Release.Namespace }}
