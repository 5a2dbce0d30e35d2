# A stack without the baseline dashboards and the telemetry token, for a team that brings its own.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: examplebare
spec:
  displayName: Bare example
  slug: examplebare
  organization: americas
  region: prod-us-central-0
  usage: development
  baselineDashboards:
    enabled: false
  telemetryAccess:
    enabled: false
