# An overlay: the catalog's products base under another name. Later changes to the base reach this stack too.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../catalog/products
patches:
  - target:
      kind: GrafanaCloudStackRequest
    patch: |
      - {op: replace, path: /metadata/name, value: paymentsdev}
      - {op: replace, path: /spec/slug, value: paymentsdev}
  - patch: |
      apiVersion: platform.example.org/v1beta1
      kind: GrafanaCloudStackRequest
      metadata:
        name: paymentsdev
      spec:
        displayName: Payments (development)
        usage: development
        products:
          databaseObservability: false
