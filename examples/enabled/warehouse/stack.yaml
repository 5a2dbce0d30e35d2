apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudStackRequest
metadata:
  name: warehouseprod
spec:
  displayName: Data warehouse
  slug: warehouseprod
  organization: europe
  region: prod-eu-west-2
  usage: production
  products:
    databaseObservability: true
  plugins:
    - slug: grafana-clickhouse-datasource
  retention:
    class: archive
