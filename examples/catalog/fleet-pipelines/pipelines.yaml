# A Fleet Management pipeline in an existing stack, with the cost labels of one of the platform's profiles.
apiVersion: platform.example.org/v1beta1
kind: GrafanaFleetPipelines
metadata:
  name: examplecollectors
spec:
  stackRef:
    name: exampleminimal
  profile: commerce
