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
  # Chosen by the spec.profile of a GrafanaServiceAccounts. Every author may choose any of them.
  serviceAccountProfiles:
    - name: reader
      role: Viewer
      tokenLifetime: 336h
      permissions: []
  # Chosen by the spec.profile of a GrafanaPDC.
  pdcProfiles:
    - name: americas
      region: prod-us-central-0
  # The only Secrets that a request may name. Grafana sends what is in them to an address that the request gives.
  requestSecrets: [request-*]
