# Two stacks that follow two branches of a content repository, with a report of how they differ.
apiVersion: platform.example.org/v1beta1
kind: GrafanaStackLadder
metadata:
  name: exampleladder
spec:
  organization: americas
  region: prod-us-central-0
  promotionDirection: forward # each rung is compared with the one before it
  repository:
    url: https://git.example.org/observability/dashboards # drift is known only if the daemon has this --content-host
    path: dashboards
  rungs: # none can be added, removed or renamed later
    - name: dev
      slug: exampleladderdev
      displayName: Ladder example (development)
      usage: development
      branch: development
      connectionRef:
        name: dashboards-dev # a GrafanaProvisioningConnection on this rung's stack
    - name: prod
      slug: exampleladderprod
      displayName: Ladder example (production)
      usage: production
      branch: main
      connectionRef:
        name: dashboards-prod
