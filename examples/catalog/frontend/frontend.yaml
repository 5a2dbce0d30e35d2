# The platform's Faro apps in an existing stack.
apiVersion: platform.example.org/v1beta1
kind: GrafanaFrontendObservability
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  profile: storefront
