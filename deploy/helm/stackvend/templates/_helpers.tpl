{{- define "stackvend.labels" -}}
app.kubernetes.io/name: stackvend
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "stackvend.account" -}}
{{ .Values.serviceAccount.name | default .Release.Name }}
{{- end }}

{{- define "stackvend.image" -}}
{{- with .Values.image }}
{{- .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{- define "stackvend.settings" -}}
{{- $settings := deepCopy .Values.settings }}
{{- $_ := required "Set settings.repo to the URL of the requests repository" $settings.repo }}
{{- if not (or (hasKey .Values.secrets "api-token-file") (get $settings "behind-auth-proxy")) }}
{{- fail "Set secrets.api-token-file, or settings.behind-auth-proxy if a sign-on proxy guards the page" }}
{{- end }}
{{- range $flag, $secret := .Values.secrets }}
{{- $_ := set $settings $flag (printf "/run/secrets/stackvend/%s" $flag) }}
{{- end }}
{{- /* Helm reads every number as a float, which would print a long ID with an exponent. */}}
{{- range $flag, $value := $settings }}
{{- if kindIs "float64" $value }}{{ $_ := set $settings $flag (int64 $value | toString) }}{{ end }}
{{- end }}
{{- toYaml (merge (dict "state" "/var/lib/stackvend/state" "listen" "0.0.0.0:8080") $settings) }}
{{- end }}
