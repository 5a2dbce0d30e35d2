# A weekly rotation for an existing stack. Add alert-routing to have alerts page it.
apiVersion: platform.example.org/v1beta1
kind: GrafanaOnCall
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  integrationType: grafana_alerting
  responders:
    - username: first-responder
    - username: second-responder
  shiftStart: "2027-01-04T09:00:00" # UTC
  escalation:
    finalStep: schedule
    scheduleRef: {name: vended}
  route:
    match: all
    channelRef: {name: incidents}
