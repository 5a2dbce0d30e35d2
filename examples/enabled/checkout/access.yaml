apiVersion: platform.example.org/v1beta1
kind: GrafanaTeamAccess
metadata:
  name: checkout-engineers
spec:
  stackRef:
    name: checkoutprod
  team:
    name: Checkout engineers
    externalGroups: [checkout-engineering]
  customRoles:
    - name: checkout-annotator
      uid: checkout-annotator
      description: Marks releases on dashboards.
      permissions:
        - {action: "annotations:create", scope: "folders:*"}
---
apiVersion: platform.example.org/v1beta1
kind: GrafanaContentAccessPolicy
metadata:
  name: checkout-billing
spec:
  stackRef:
    name: checkoutprod
  target:
    kind: Folder
    ref:
      name: checkoutprod-billing
  permissions:
    - teamRef:
        name: checkout-engineers-team
      permission: Edit
