# A project's share of a central stack's metrics and logs, with Git Sync. Name it after a project profile from the
# platform team.
apiVersion: platform.example.org/v1beta1
kind: GrafanaProjectContent
metadata:
  name: shipping
  namespace: observability
spec:
  profile: shipping
