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
  ladderPolicy:
    maxStacks: 3 # the most rungs in one promotion ladder
