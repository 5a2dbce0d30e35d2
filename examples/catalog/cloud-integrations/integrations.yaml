# The platform's cloud accounts and integrations in an existing stack, and jobs that scrape metrics.
apiVersion: platform.example.org/v1beta1
kind: GrafanaCloudIntegrations
metadata:
  name: exampleminimal
spec:
  stackRef:
    name: exampleminimal
  profile: development
  scrapeJobs:
    - name: queues
      type: cloudwatch
      account: sandbox
      scrapeIntervalSeconds: 300
      services:
        - name: AWS/SQS
          metrics: [{name: ApproximateAgeOfOldestMessage, statistics: [Maximum]}]
    - name: queue-tags
      type: resourceMetadata
      account: sandbox
      scrapeIntervalSeconds: 300
      services: [{name: AWS/SQS}]
    - name: shop
      type: metricsEndpoint
      scrapeIntervalSeconds: 60
      url: https://shop.example.org/metrics
      authentication:
        method: bearer
        secretRef: {name: request-shop-metrics, key: token}
