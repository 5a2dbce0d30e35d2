# An existing stack's whole tree of notification policies. It replaces the routes that were made by hand.
apiVersion: platform.example.org/v1beta1
kind: GrafanaAlertingRouting
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  contactPoints:
    - name: inbox
      email:
        addresses: [alerts@example.org]
    - name: pager
      email: # or, with the on-call entry: onCallRef: {name: <the stack>}
        addresses: [pager@example.org]
  defaultContactPoint: inbox
  routes:
    - name: urgent
      contactPoint: pager
      matchers: [{label: severity, match: "=", value: critical}]
      repeatInterval: 1h
