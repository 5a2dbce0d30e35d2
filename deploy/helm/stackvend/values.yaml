image:
  repository: stackvend # build it from the Dockerfile, and push it to your registry
  tag: "" # the chart's appVersion
  digest: "" # sha256:..., in place of the tag
  pullPolicy: "" # the cluster's default
imagePullSecrets: []

# Any flag of `stackvend serve`, without its dashes. `repo` is required.
settings:
  log-format: json
  # repo: https://git.example.org/platform/grafana-requests.git
  # forge: github # commit statuses and plans; docs/git-host.md has the permissions for each host
  # public-url: https://vending.example.org

# Flags that name a file, each read from a Secret that exists already.
# `api-token-file` is required, unless settings has `behind-auth-proxy: true`.
secrets: {}
#  api-token-file: {name: stackvend, key: api-token}
#  git-token-file: {name: stackvend, key: git-token}
#  allowed-signers-file: {name: stackvend, key: allowed-signers}
#  notify-url-file: {name: stackvend, key: notify-url}

env: [] # such as https_proxy
envFrom: []

serviceAccount:
  create: true
  name: "" # the release's
  annotations: {}
rbac:
  create: true # the read-only ClusterRole, and its binding

service:
  type: ClusterIP
  annotations: {}
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  annotations: {}
serviceMonitor: # for the Prometheus Operator. It sends the API token, if there is one
  enabled: false
  interval: 60s
  labels: {}
  tlsConfig: {}

# Replicas on one branch are safe, and each has its own history. They add availability, not speed.
# Each sends its own notifications.
replicas: 1

storage:
  size: 5Gi
  className: "" # the cluster's default. SQLite needs a block device, not NFS

resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 2Gi}

podAnnotations: {}
podLabels: {}
extraVolumes: []
extraVolumeMounts: []
priorityClassName: ""
topologySpreadConstraints: []
nodeSelector: {}
tolerations: []
affinity: {}
