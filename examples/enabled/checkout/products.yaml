apiVersion: platform.example.org/v1beta1
kind: GrafanaK6Project
metadata:
  name: checkout-load
spec:
  stackRef:
    name: checkoutstaging
  grafanaUser: checkout@example.org
  usage: staging
  allowedLoadZones: [office-east, office-west]
  loadTests:
    - name: basket
      workload:
        httpGet:
          url: https://staging.shop.example.org/basket
      vus: 40
      durationSeconds: 600
      loadZones: [office-east, office-west]
  schedules:
    - name: nightly
      loadTest: basket
      starts: "2031-01-01T00:00:00Z"
      cron: {schedule: 30 2 * * *, timezone: America/Chicago}
---
apiVersion: platform.example.org/v1beta1
kind: GrafanaSyntheticMonitoring
metadata:
  name: checkoutstaging
spec:
  stackRef:
    name: checkoutstaging
  checks:
    - name: basket
      type: http
      target: https://staging.shop.example.org/basket
      frequencySeconds: 300
      probeNames: [Frankfurt, Ohio]
      http:
        method: HEAD
      alerts:
        - {name: ProbeFailedExecutionsTooHigh, threshold: 2, period: 15m}
---
apiVersion: platform.example.org/v1beta1
kind: GrafanaFleetPipelines
metadata:
  name: checkout-collectors
spec:
  stackRef:
    name: checkoutprod
  profile: commerce
