# A stack whose telemetry and Fleet Management tokens work only from the subnets of platform/credentials.yaml.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: examplerestricted
spec:
  displayName: Restricted example
  slug: examplerestricted
  organization: europe
  region: prod-eu-west-2
  usage: production
  profile: restricted # cannot be changed later
