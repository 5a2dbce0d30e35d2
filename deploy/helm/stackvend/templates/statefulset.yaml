{{- $scheme := ternary "HTTPS" "HTTP" (hasKey .Values.secrets "tls-cert-file") -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
spec:
  serviceName: {{ .Release.Name }}
  replicas: {{ .Values.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "stackvend.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "stackvend.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        checksum/settings: {{ include "stackvend.settings" . | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ include "stackvend.account" . }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      topologySpreadConstraints: {{ toJson .Values.topologySpreadConstraints }}
      # A Service named stackvend would otherwise add STACKVEND_* variables, which are settings.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: stackvend
          image: {{ include "stackvend.image" . | quote }}
          {{- with .Values.image.pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args: [serve, --config, /etc/stackvend/config.yaml]
          env: {{ toJson .Values.env }}
          envFrom: {{ toJson .Values.envFrom }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe: # the database is checked before the port opens
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/stackvend}
            - {name: settings, mountPath: /etc/stackvend, readOnly: true}
            - {name: secrets, mountPath: /run/secrets/stackvend, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
        - name: settings
          configMap: {name: {{ .Release.Name }}}
        - name: scratch
          emptyDir: {}
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              {{- range $flag, $secret := .Values.secrets }}
              - secret:
                  name: {{ required (printf "Set secrets.%s.name" $flag) $secret.name | quote }}
                  items:
                    - key: {{ required (printf "Set secrets.%s.key" $flag) $secret.key | quote }}
                      path: {{ $flag }}
              {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.storage.size }}}
