# What teams may spend on load tests and uptime checks, by their stack's usage, and the labels for collectors.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  # A stack whose usage has no entry can have no k6 project. The zones are private load zones.
  k6LimitProfiles:
    - usage: development
      vuhMaxPerMonth: 50
      vuMaxPerTest: 5
      vuBrowserMaxPerTest: 1
      durationMaxPerTest: 300
      allowedLoadZones: [office-east]
    - usage: staging
      vuhMaxPerMonth: 500
      vuMaxPerTest: 100
      vuBrowserMaxPerTest: 5
      durationMaxPerTest: 1200
      allowedLoadZones: [office-east, office-west]
  # A check costs its runs an hour, times its probes, times the weight if it uses a browser.
  syntheticMonitoringBudgets:
    - &small
      usage: development
      maxApiChecks: 10
      maxBrowserChecks: 1
      maxProbeLocationsPerCheck: 2
      minCheckIntervalSeconds: 120
      browserExecutionWeight: 10
      maxWeightedExecutionsPerHour: 500
      verificationProbeName: Frankfurt
    - <<: *small
      usage: staging
    - usage: production
      maxApiChecks: 50
      maxBrowserChecks: 5
      maxProbeLocationsPerCheck: 4
      minCheckIntervalSeconds: 60
      browserExecutionWeight: 10
      maxWeightedExecutionsPerHour: 10000
      verificationProbeName: Frankfurt
  # Chosen by the spec.profile of a GrafanaFleetPipelines. The pipeline goes to the collectors that match.
  fleetPipelineProfiles:
    - name: commerce
      matchers: ['department="commerce"']
      labels: {team: commerce, cost-centre: cc-4100, environment: shared}
