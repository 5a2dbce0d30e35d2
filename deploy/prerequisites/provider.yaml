# Needs Crossplane 2. Put in the registry that you pull the provider from.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-grafana
spec:
  package: registry.example.org/grafana/provider-grafana:v2.14.0
