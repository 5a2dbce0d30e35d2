apiVersion: platform.example.org/v1beta1
kind: GrafanaCustomRoleBinding
metadata:
  name: warehouse-analysts
spec:
  stackRef:
    name: warehouseprod
  team:
    name: Analysts
    groups: [data-analysts]
  role:
    name: warehouse-explorer
    uid: warehouse-explorer
    description: Runs queries in Explore.
    permissions:
      - action: datasources:explore
      - {action: "datasources:query", scope: "datasources:*"}
