# Production's dashboards come from Git, and an edit in Grafana becomes a pull request.
apiVersion: platform.example.org/v1beta1
kind: GrafanaProvisioningConnection
metadata:
  name: checkout-github
spec:
  stackRef:
    name: checkoutprod
  type: github
  title: Checkout's GitHub App
  description: Reads and proposes changes to the checkout dashboards.
  url: https://github.com/example-org
  github:
    appId: "100201"
    installationId: "300401"
  credential:
    remoteRef:
      key: /git-sync/checkout
      property: privateKey
  decrypters: [provisioning.grafana.app]
  secureVersion: 1
---
apiVersion: platform.example.org/v1beta1
kind: GrafanaProvisioningRepository
metadata:
  name: checkout-dashboards
spec:
  stackRef:
    name: checkoutprod
  repository:
    uid: checkout-dashboards
    title: Checkout
    type: github
    github:
      url: https://github.com/example-org/checkout
      branch: main
      path: dashboards
    connectionRef:
      name: checkout-github
    sync:
      enabled: true
      target: folder
      intervalSeconds: 120
    workflows: [branch]
