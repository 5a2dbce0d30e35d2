# A stack with the observability products turned on, and two plugins.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: exampleproducts
spec:
  displayName: Products example
  slug: exampleproducts
  organization: americas
  region: prod-us-central-0
  usage: staging
  products:
    applicationObservability: true
    kubernetesObservability: true
    databaseObservability: true
  plugins:
    - slug: grafana-clock-panel
      version: 2.1.8
    - slug: yesoreyeram-infinity-datasource # no version: the newest at the time of installing
