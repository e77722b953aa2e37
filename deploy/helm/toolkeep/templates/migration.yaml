{{- if .Values.migration.job }}
{{- $name := printf "%s-migrate" (include "toolkeep.name" .) }}
{{- if not .Values.existingSecret }}
# Hooks run before the release's own Secret exists, or is updated.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "toolkeep.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  TOOLKEEP_DATABASE_URL: {{ get .Values.secrets "TOOLKEEP_DATABASE_URL" | b64enc | quote }}
---
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {{- include "toolkeep.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: {{ .Values.migration.deadlineSeconds }}
  template:
    metadata:
      labels:
        {{- include "toolkeep.labels" . | nindent 8 }}
        app.kubernetes.io/component: migration
    spec:
      {{- include "toolkeep.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          {{- include "toolkeep.container" . | nindent 10 }}
          args: [migrate]
          envFrom:
            - secretRef:
                name: {{ .Values.existingSecret | default $name | quote }}
{{- end }}
