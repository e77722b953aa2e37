{{- define "toolkeep.name" -}}
{{- $name := ternary .Release.Name (printf "%s-toolkeep" .Release.Name) (contains "toolkeep" .Release.Name) -}}
{{- $name | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "toolkeep.selector" -}}
app.kubernetes.io/name: toolkeep
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: service
{{- end }}

{{- define "toolkeep.labels" -}}
app.kubernetes.io/name: toolkeep
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "toolkeep.secretName" -}}
{{- .Values.existingSecret | default (include "toolkeep.name" .) -}}
{{- end }}

{{/* What the service's pods and the migration's have in common. */}}
{{- define "toolkeep.pod" -}}
automountServiceAccountToken: false
# A Service named toolkeep would otherwise set variables that begin with TOOLKEEP_.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
volumes:
  - name: tmp
    emptyDir:
      sizeLimit: {{ .Values.temporarySpace | quote }}
{{- range $field, $value := pick .Values "serviceAccountName" "nodeSelector" "tolerations" "affinity" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "toolkeep.container" -}}
{{- $repository := required "Set image.repository to where you pushed deploy/Dockerfile's image." .Values.image.repository -}}
image: {{ printf "%s:%s" $repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  {{- range $name, $value := mergeOverwrite (dict "TOOLKEEP_AUTO_MIGRATE" (not .Values.migration.job)) .Values.env }}
  - name: {{ $name | quote }}
    {{- /* toString would write a large number with an exponent. */}}
    value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
  {{- end }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
volumeMounts:
  - name: tmp
    mountPath: /tmp
{{- end }}
