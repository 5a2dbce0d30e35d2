# A stack with its credentials and the baseline dashboards. metadata.name must equal spec.slug.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: exampleminimal
spec:
  displayName: Minimal example
  slug: exampleminimal
  organization: americas
  region: prod-us-central-0
  usage: development
