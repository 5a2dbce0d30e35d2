# One pair for each organization of the policy, in each request namespace. The stored token belongs to an access
# policy of the whole organization, which may manage stacks, their service accounts, plugins and access policies.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: grafana-cloud-americas
  namespace: grafana-vending
spec:
  refreshInterval: 1h
  secretStoreRef: {kind: SecretStore, name: grafana-vending-secrets}
  data:
    - secretKey: token
      remoteRef: {key: /platform/grafana-cloud/organizations/americas}
  target:
    template:
      data:
        credentials: '{"cloud_access_policy_token": {{ .token | toJson }}}'
---
apiVersion: grafana.m.crossplane.io/v1beta1
kind: ProviderConfig
metadata:
  name: grafana-cloud-americas
  namespace: grafana-vending
spec:
  credentials:
    source: Secret
    secretRef: {namespace: grafana-vending, name: grafana-cloud-americas, key: credentials}
