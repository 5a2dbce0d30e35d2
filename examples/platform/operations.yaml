# Paging, expiry, service levels and long-term storage.
apiVersion: platform.example.org/v1beta1
kind: GrafanaVendingConfig
spec:
  # Chosen by a request's spec.incidentIntegration.profile.
  incidentProfiles:
    - name: on-call
      url: https://incidents.example.org/hooks/grafana
      authorizationSecretRef: {name: incident-relay, key: token}
  # A stack of this usage may have a spec.expiry. The warning is an alert rule in this baseline folder.
  expiryPolicies:
    - usage: development
      warningBefore: 24h
      warningFolderUID: vending-home-folder
  # Every stack of this usage gets the SLO. A request cannot opt out.
  goldenSLOProfiles:
    production:
      name: Request availability
      description: The share of HTTP requests that are answered without a server error.
      datasourceUID: grafanacloud-prom
      objective: {value: 0.999, window: 28d}
      ratio:
        successMetric: http_requests_total{code!~"5.."}
        totalMetric: http_requests_total
  # Chosen by a request's spec.retention.class. The pipeline goes to the collectors that match.
  retentionProfiles:
    - name: archive
      configType: ALLOY
      matchers: ['retention="archive"']
      contents: |
        local.file_match "audit" {
          path_targets = [{"__path__" = "/var/log/audit/*.log"}]
        }

        loki.source.file "audit" {
          targets    = local.file_match.audit.targets
          forward_to = [loki.write.archive.receiver]
        }

        loki.write "archive" {
          endpoint {
            url = "https://archive.example.org/loki/api/v1/push"
          }
        }
