# The platform's Asserts configuration in an existing stack.
apiVersion: platform.example.org/v1beta1
kind: GrafanaAsserts
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  profile: services
