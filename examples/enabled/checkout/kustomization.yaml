apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - production.yaml
  - staging.yaml
  - access.yaml
  - products.yaml
  - git-sync.yaml
