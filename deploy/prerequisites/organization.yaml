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
        # Cloud integrations take the last two, and need integration-management:read and :write. Faro apps need
        # frontend-observability:read and :write.
        credentials: >-
          {"cloud_access_policy_token": {{ .token | toJson }},
          "cloud_provider_access_token": {{ .token | toJson }},
          "connections_api_access_token": {{ .token | toJson }}}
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
