apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: checkoutprod
spec:
  displayName: Checkout (production)
  slug: checkoutprod
  organization: americas
  region: prod-us-central-0
  usage: production
  profile: restricted
  sso:
    mode: enforced
    profile: company-oidc
  products:
    applicationObservability: true
  monthlyReport:
    enabled: true
    recipients: [checkout@example.org]
    replyTo: platform@example.org
  incidentIntegration:
    enabled: true
    profile: on-call
