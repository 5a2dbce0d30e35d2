# One Application for each manifests/<namespace>/<unit> on the output branch.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: stackvend
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.org/platform/grafana-requests.git
        # In full, or a tag named rendered could be followed in its place.
        revision: refs/heads/rendered
        directories:
          - path: manifests/*/*
  syncPolicy:
    # With this, and no finalizer in the template, a vanished directory or branch deletes nothing.
    preserveResourcesOnDeletion: true
  template:
    metadata:
      # A namespace holds no dot, so two units cannot get the same name.
      name: "{{ index .path.segments 1 }}.{{ .path.basename }}"
      annotations:
        # A local diff knows no CRD defaults, and would call every ExternalSecret OutOfSync.
        argocd.argoproj.io/compare-options: ServerSideDiff=true
    spec:
      project: stackvend
      source:
        repoURL: https://git.example.org/platform/grafana-requests.git
        targetRevision: refs/heads/rendered
        path: "{{ .path.path }}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "{{ index .path.segments 1 }}"
      ignoreDifferences:
        # The provider rewrites the external name once the object exists.
        - group: "*.grafana.m.crossplane.io"
          kind: "*"
          jsonPointers: [/metadata/annotations/crossplane.io~1external-name]
        # It also writes a pager's link beside the reference to it, inside a list that a sync would write whole.
        - group: alerting.grafana.m.crossplane.io
          kind: ContactPoint
          jsonPointers: [/spec/forProvider/oncall/0/url]
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
          # The last step of a removal leaves only README.md in the directory.
          allowEmpty: true
        syncOptions:
          - ServerSideApply=true
          - RespectIgnoreDifferences=true
        retry:
          limit: 10
          # Without this, a failing sync keeps retrying its old commit, and a mended one waits.
          refresh: true
          backoff:
            duration: 5s
            factor: 2
            maxDuration: 3m
