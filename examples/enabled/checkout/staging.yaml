apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: checkoutstaging
spec:
  displayName: Checkout (staging)
  slug: checkoutstaging
  organization: americas
  region: prod-us-central-0
  usage: staging
  sso:
    mode: createOnly
    profile: company-oidc
