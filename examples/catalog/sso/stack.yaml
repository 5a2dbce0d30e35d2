# A stack that people sign in to through an identity provider of platform/sso.yaml.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: examplesso
spec:
  displayName: Single sign-on example
  slug: examplesso
  organization: americas
  region: prod-us-central-0
  usage: development
  sso:
    # enforced puts back a change made in Grafana; createOnly sets it once; observeOnly never writes it.
    mode: enforced
    profile: company-oidc
