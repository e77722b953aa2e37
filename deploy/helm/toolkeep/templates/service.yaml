apiVersion: v1
kind: Service
metadata:
  name: {{ include "toolkeep.name" . }}
  labels:
    {{- include "toolkeep.labels" . | nindent 4 }}
    app.kubernetes.io/component: service
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "toolkeep.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "toolkeep.name" . }}
  labels: {{ merge (include "toolkeep.labels" . | fromYaml) .Values.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "toolkeep.selector" . | nindent 6 }}
  endpoints:
    - port: http
      authorization:
        credentials:
          name: {{ include "toolkeep.secretName" . | quote }}
          key: TOOLKEEP_METRICS_TOKEN
{{- end }}
