# What a stack gets when a request names one of these profiles. Remove those that you do not offer.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  cloudIntegrationProfiles:
    - name: development
      usage: development
      maxScrapeJobs: 5
      minScrapeIntervalSeconds: 60
      awsAccounts:
        - {name: sandbox, roleArn: "arn:aws:iam::000000000000:role/grafana-reader", regions: [us-east-2]}
      azureCredentials:
        - name: sandbox
          clientId: 00000000-0000-0000-0000-000000000001
          tenantId: 00000000-0000-0000-0000-000000000002
          clientSecretSecretRef: {name: azure-reader, key: secret}
      integrations:
        - slug: docker
  frontendObservabilityProfiles:
    - name: storefront
      apps:
        - name: web
          allowedOrigins: [https://shop.example.org]
          extraLogAttributes: {team: commerce}
          settings: {geolocation.enabled: "0"}
  mlProfiles:
    - name: capacity
      maxRunningResources: 4
      holidays:
        - name: winter-sale
          customPeriods: [{startTime: "2027-11-26T00:00:00Z", endTime: "2027-11-30T00:00:00Z"}]
      jobs:
        - name: requests
          datasourceType: prometheus
          datasourceUid: grafanacloud-prom
          metric: requests_forecast
          queryParams: {expr: "sum(rate(http_requests_total[5m]))"}
          holidayRefs: [winter-sale]
      outlierDetectors:
        - name: memory
          datasourceType: prometheus
          datasourceUid: grafanacloud-prom
          metric: memory_outliers
          queryParams: {expr: process_resident_memory_bytes}
          algorithm: {name: dbscan, sensitivity: 0.4, config: [{epsilon: 1000000}]}
  ruleProfiles:
    - name: cite-runbooks
      ruleContent: When you explain an alert, name its runbook.
  assertsProfiles:
    - name: services
      stack:
        cloudAccessPolicyTokenSecretRef: {name: asserts-reader, key: token}
        dataset: [{type: otel}]
      thresholds:
        requestThresholds:
          - {assertionName: LatencyAverageBreach, entityName: checkout, requestType: inbound, requestContext: /pay, value: 0.5}
      customModelRules:
        - name: queues
          rules:
            - entity:
                - {type: Queue, name: queue, definedBy: [{query: "group by (queue) (queue_depth)"}]}
      logConfigs:
        - name: services
          dataSourceUid: grafanacloud-logs
          defaultConfig: false
          priority: 10
          match: [{property: type, op: "=", values: [Service]}]
      profileConfigs:
        - {name: services, dataSourceUid: grafanacloud-profiles, defaultConfig: false, priority: 10}
      traceConfigs:
        - {name: services, dataSourceUid: grafanacloud-traces, defaultConfig: false, priority: 10}
      notificationAlertsConfigs:
        - {name: slow-checkout, matchLabels: {alertname: LatencyAverageBreach}, duration: 10m}
      suppressedAssertionsConfigs:
        - {name: batch-saturation, matchLabels: {alertname: Saturation, job: batch}}
      promRuleFiles:
        - name: queues
          group:
            - name: depth
              rule: [{record: "queue:depth:max", expr: "max by (queue) (queue_depth)"}]
      limits:
        maxManagedResources: 20
        maxCustomModelRules: 10
        maxLogConfigs: 10
        maxProfileConfigs: 10
        maxTraceConfigs: 10
        maxNotificationAlertsConfigs: 10
        maxSuppressedAssertionsConfigs: 10
        maxPromRuleFiles: 10
        maxMatchesPerConfig: 10
        maxMatchValuesPerMatch: 10
        maxRulesPerCustomModelRules: 1
        maxEntitiesPerRule: 10
        maxEnrichedByPerEntity: 10
        maxDefinedByPerEntity: 10
        maxPromGroupsPerFile: 10
        maxPromRulesPerGroup: 10
        maxDisableInGroupsPerRule: 10
        maxDatasets: 10
        maxDisabledVendorsPerDataset: 10
        maxFilterGroupsPerDataset: 10
        maxEnvLabelValuesPerFilterGroup: 10
        maxSiteLabelValuesPerFilterGroup: 10
        maxFiltersPerFilterGroup: 10
        maxFilterValuesPerFilter: 10
        maxHealthThresholds: 10
        maxRequestThresholds: 10
        maxResourceThresholds: 10
