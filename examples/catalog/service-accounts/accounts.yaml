# Service accounts in an existing stack, each with a token in the secret store.
apiVersion: platform.example.org/v1beta1
kind: GrafanaServiceAccounts
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  profile: reader
  accounts:
    - name: release-notes
