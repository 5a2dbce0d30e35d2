# The real programs that the tests run stackvend against.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - pyyaml=6.0.3
  - jsonschema=4.26.0
  - actionlint=1.7.12
  - git=2.56.0
  - kustomize=5.8.1
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4.16
  - argocd-cli=3.4.3
  - redis-server=8.8.0
  - go-nocgo=1.26.3
  - k6=1.2.3
  - gitea=1.25.5
  - gh=2.102.0
  - curl
  - openssh=10.5p1
  - kubernetes-helm=4.2.0
  - playwright-python=1.58.0
  - playwright=1.58.0
  - nodejs=24.16.0
