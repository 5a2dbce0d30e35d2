# The platform's forecasts and outlier detectors in an existing stack.
apiVersion: platform.example.org/v1beta1
kind: GrafanaML
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  profile: capacity
