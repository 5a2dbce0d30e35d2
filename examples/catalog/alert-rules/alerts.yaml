# Alert rules for an existing stack, which mail the team themselves.
apiVersion: platform.example.org/v1beta1
kind: GrafanaAlertingBundle
metadata:
  name: examplealerts
spec:
  stackRef:
    name: exampleminimal
  provenance: enforced
  contactPoints:
    - name: team
      email:
        addresses: [team@example.org]
        subject: '{{ template "team.subject" . }}'
  messageTemplates:
    - name: subject
      template: '{{ define "team.subject" }}[{{ .Status }}] {{ .CommonLabels.alertname }}{{ end }}'
  muteTimings:
    - name: nights
      intervals:
        - times: [{start: "00:00", end: "06:00"}]
          location: Europe/Berlin
  inhibitionRules:
    - uid: outage
      sourceMatchers: [{label: severity, type: "=", value: critical}]
      targetMatchers: [{label: severity, type: "!=", value: critical}]
      equal: [instance]
  ruleGroups:
    - name: availability
      folderUid: vending-home-folder
      rules:
        - name: Target down
          condition: down
          for: 5m
          data:
            - refId: down
              datasourceUid: grafanacloud-prom
              relativeTimeRange: [{from: 300, to: 0}]
              model: '{"expr":"up == bool 0","instant":true,"refId":"down"}'
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.instance }} does not answer"
          notificationSettings:
            contactPoint: team
            muteTimings: [nights]
