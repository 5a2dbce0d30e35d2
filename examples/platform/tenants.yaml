# Who may ask for what. Give each team an entry under namespaceOwners, and a directory under enabled/.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  unlistedNamespaces: Refuse
  namespaceOwners:
    - namespace: "grafana-vending" # for requests that name none
      paths: [enabled/*]
    - namespace: observability
      paths: [enabled/*]
      allowedKinds: [GrafanaStackConsumer, GrafanaProjectContent]
    # - namespace: payments
    #   paths: [enabled/payments*]
    #   maxStacks: 5 # rungs count
    #   slugPattern: payments*
    #   allowedUsages: [development, staging]
    #   allowedKinds: [GrafanaCloudStackRequest, GrafanaTeamAccess]

  # The domains of the addresses in teams and reports.
  # allowedEmailDomains: [example.org]

  # usageRules:
  #   - usage: production
  #     requireSSO: true
  #     allowedProfiles: [standard, restricted]

  # Keys that each stack must have in metadata.labels. `stackvend inventory` lists stacks by them.
  # requiredLabels: [owner]

  # With Revoke, removing a team, role or access list deletes it in Grafana.
  accessRemoval: Retain
