# A rotating token for a stack that exists already. Name it after a consumer profile from the platform team.
apiVersion: platform.example.org/v1beta1
kind: GrafanaStackConsumer
metadata:
  name: cost-reports
  namespace: observability
spec:
  profile: cost-reports
  stack:
    slug: examplecentral
    region: prod-us-central-0
