# The GitHub App that an existing stack's Git Sync signs in with.
apiVersion: platform.example.org/v1beta1
kind: GrafanaProvisioningConnection
metadata:
  name: exampleapp # a repository's connectionRef names this
spec:
  stackRef:
    name: exampleminimal
  type: github
  title: Dashboards App
  description: Reads the team's dashboards from GitHub.
  url: https://github.com/example-org
  github:
    appId: "100200" # both in quotes
    installationId: "300400"
  credential:
    remoteRef: # where the secret store holds the App's private key; the key itself never goes in Git
      key: /git-sync/dashboards-app
      property: privateKey
  decrypters: [provisioning.grafana.app]
  secureVersion: 1 # raise it after replacing the key
