# A datasource in an existing stack, of which each team sees only its own series.
apiVersion: platform.example.org/v1beta1
kind: GrafanaDatasourceAccess
metadata:
  name: examplemetrics
spec:
  stackRef:
    name: exampleminimal
  datasource:
    uid: examplemetrics
    name: Metrics by team
    type: prometheus
    authMode: basicAuth
    connection:
      url: https://prometheus.example.org/api/prom
      basicAuthUsername: reader
      secureJsonDataEncodedSecretRef: {name: request-metrics, key: secure.json}
  teams:
    - uid: payments
      id: "7"
      rules: ['{ namespace = "payments" }']
