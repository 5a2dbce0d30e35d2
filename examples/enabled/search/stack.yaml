apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: searchdev
spec:
  displayName: Search (development)
  slug: searchdev
  organization: americas
  region: prod-us-east-0
  usage: development
