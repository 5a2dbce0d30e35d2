# A production stack with sign-on, paging, a monthly report, and dashboards that are put back when edited.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: examplefull
spec:
  displayName: Full-featured example
  slug: examplefull
  organization: americas
  region: prod-us-central-0
  usage: production
  profile: restricted
  # Both are copied into the stack's document in the secret store.
  changeReference: CHG-1001
  configurationItemReference: CI-2001
  reconciliation:
    dashboards: enforced
    homePreference: enforced
  sso:
    mode: enforced
    profile: company-saml
  products:
    applicationObservability: true
    kubernetesObservability: true
  plugins:
    - slug: grafana-clock-panel
      version: 2.1.8
  monthlyReport:
    enabled: true
    recipients: [finance@example.org]
    replyTo: platform@example.org
  incidentIntegration:
    enabled: true
    profile: on-call
    templateMode: enforced
  retention:
    class: archive
