# How long each stack's tokens live, where they are kept, and where they may be used from.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  maximumTokenLifetime: 336h
  # Without this, tokens expire.
  # tokenRotation:
  #   mode: Managed
  #   revokeRetired: true # deletes each token in Grafana once it is replaced
  #   rotateNow:
  #     - {namespace: payments, name: paymentsdev-admin, revoke: true} # after a leak
  outputSecretPrefix: /platform/grafana-cloud/stacks
  secretStoreRef:
    name: grafana-vending-secrets
    kind: SecretStore
  # Without this, a Git Sync connection could name any other document in the store as its key.
  gitCredentialKeyPrefixes: [/git-sync/]
  # Chosen by a request's spec.profile.
  tokenUseNetworkProfiles:
    - name: standard # no allowedSubnets: usable from anywhere
    - name: restricted
      allowedSubnets: [192.0.2.0/24, 198.51.100.0/24] # put your egress ranges here
