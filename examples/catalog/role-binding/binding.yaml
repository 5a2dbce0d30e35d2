# Gives groups from the identity provider one role that nobody else holds, in an existing stack.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCustomRoleBinding
metadata:
  name: examplebinding
spec:
  stackRef:
    name: exampleminimal
  team:
    name: Auditors
    groups: [internal-audit]
  role:
    name: auditor
    uid: auditor
    description: Sees who may use each folder.
    permissions:
      - {action: "folders:read", scope: "folders:*"}
      - {action: "folders.permissions:read", scope: "folders:*"}
