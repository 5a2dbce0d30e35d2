# A stack with a deadline, and an alert on the day before. Expiry alone deletes nothing.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: examplesandbox
spec:
  displayName: Sandbox example
  slug: examplesandbox
  organization: americas
  region: prod-us-central-0
  usage: development
  incidentIntegration: # carries the alert
    enabled: true
    profile: on-call
  expiry:
    expiresAt: "2035-01-01T00:00:00Z" # set it before merging: afterwards only an entry under extensions moves it
