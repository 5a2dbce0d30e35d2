# Limits what the output branch can put in the cluster: Grafana resources and External Secrets, in the namespaces
# listed here. Replace the repository URL, here and twice in applicationset.yaml.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: stackvend
  namespace: argocd
spec:
  description: Grafana Cloud resources rendered by stackvend
  sourceRepos:
    - https://git.example.org/platform/grafana-requests.git
  destinations:
    # One entry for each namespace that takes requests.
    - server: https://kubernetes.default.svc
      namespace: grafana-vending
  clusterResourceWhitelist: []
  namespaceResourceWhitelist:
    - group: "*.grafana.m.crossplane.io"
      kind: "*"
    - group: "*.grafana.o.crossplane.io" # these only read
      kind: "*"
    - group: grafana.m.crossplane.io
      kind: ProviderConfig
    - group: external-secrets.io
      kind: ExternalSecret
    - group: external-secrets.io
      kind: PushSecret
