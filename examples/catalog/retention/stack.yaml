# A stack whose collectors also send audit logs to long-term storage.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: exampleretention
spec:
  displayName: Retention example
  slug: exampleretention
  organization: americas
  region: prod-us-central-0
  usage: production
  retention:
    class: archive # cannot be added, changed or removed later
