# Where stacks may be created. A request names one organization, one of its regions and one of its usages.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  allowedUsages: [development, staging, production]
  organizations:
    - name: americas
      # A ProviderConfig that holds this organization's Grafana Cloud token, in each request namespace.
      providerConfigName: grafana-cloud-americas
      allowedRegions: [prod-us-central-0, prod-us-east-0]
      allowedUsages: [development, staging, production]
    - name: europe
      providerConfigName: grafana-cloud-europe
      allowedRegions: [prod-eu-west-2]
      allowedUsages: [development, production]
  # Gives a change of this policy, or an upgrade, to a few stacks at a time.
  # rollout: {order: [development, staging, production], batch: 5, soak: 30m}

  # Holds every change and removal, apart from disarming and the rotation of tokens.
  # freeze: {reason: Year-end close, usages: [production], until: "2030-01-07T00:00:00Z"}

  ladderPolicy:
    maxStacks: 3 # the most rungs in one promotion ladder
