{{- if and .Values.existingSecret .Values.secrets }}
{{- fail "Set existingSecret or secrets, not both." }}
{{- else if not .Values.existingSecret }}
{{- $needed := list "TOOLKEEP_DATABASE_URL" "TOOLKEEP_ADMIN_TOKEN" "TOOLKEEP_SECRET_KEY" }}
{{- range ternary (append $needed "TOOLKEEP_METRICS_TOKEN") $needed .Values.serviceMonitor.enabled }}
{{- $_ := required (printf "Set existingSecret, or secrets.%s." .) (get $.Values.secrets .) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "toolkeep.name" . }}
  labels: {{- include "toolkeep.labels" . | nindent 4 }}
data:
  {{- range $name, $value := .Values.secrets }}
  {{ $name | quote }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
