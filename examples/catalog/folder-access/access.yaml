# The whole access list of one folder in an existing stack. A grant that is not listed here is taken away.
apiVersion: platform.example.org/v1beta1
kind: GrafanaContentAccessPolicy
metadata:
  name: examplefolder
spec:
  stackRef:
    name: exampleminimal
  target: # cannot be changed later
    kind: Folder
    ref:
      uid: vending-billing-folder # the baseline billing folder
  permissions:
    - basicRole: Editor
      permission: View
    # To name the team of a claim N:
    # - teamRef: {name: N-team}
    #   permission: Edit
