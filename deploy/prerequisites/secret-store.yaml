# One for each request namespace, named as the policy's secretStoreRef. Any store that PushSecret can write to will
# do. It needs to read, write and delete under the policy's outputSecretPrefix.
apiVersion: v1
kind: Namespace
metadata:
  name: grafana-vending
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata:
  name: grafana-vending-secrets
  namespace: grafana-vending
spec:
  provider:
    aws:
      service: SecretsManager
      region: us-east-1
