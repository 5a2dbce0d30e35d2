# A directory of a Git repository that an existing stack shows as a folder of dashboards.
apiVersion: platform.example.org/v1beta1
kind: GrafanaProvisioningRepository
metadata:
  name: exampleboards
spec:
  stackRef:
    name: exampleminimal
  repository:
    uid: exampleboards # cannot be changed later
    title: Team dashboards
    type: github
    github:
      url: https://github.com/example-org/dashboards
      branch: main
      path: grafana
    connectionRef:
      name: exampleapp # a GrafanaProvisioningConnection on the same stack
    sync:
      enabled: true
      target: folder
      intervalSeconds: 60
    workflows: [] # read-only in Grafana; [branch] lets an edit become a pull request
