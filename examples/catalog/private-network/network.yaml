# A tunnel from an existing stack into a private network, and a datasource behind it.
apiVersion: platform.example.org/v1beta1
kind: GrafanaPDC
metadata:
  name: examplenetwork
spec:
  stackRef:
    name: exampleminimal
  profile: americas
  networks:
    - name: office
  token:
    expiresAfter: 336h
  datasources:
    - name: Office metrics
      type: prometheus
      network: office
      url: http://prometheus.office.example.org:9090
