# A k6 project in an existing stack, with one load test that runs each weekday.
apiVersion: platform.example.org/v1beta1
kind: GrafanaK6Project
metadata:
  name: exampleload
spec:
  stackRef:
    name: exampleminimal
  grafanaUser: load-tests@example.org
  usage: development # the stack's usage
  allowedLoadZones: [office-east]
  loadTests:
    - name: health
      workload:
        httpGet:
          url: https://shop.example.org/healthz # each user calls it without a pause
      vus: 2
      durationSeconds: 120
      loadZones: [office-east]
  schedules:
    - name: weekdays
      loadTest: health
      starts: "2031-01-06T05:00:00Z"
      recurrenceRule:
        frequency: WEEKLY
        byday: [MO, TU, WE, TH, FR]
