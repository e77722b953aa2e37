image:
  # Build deploy/Dockerfile and push it to a registry of your own.
  repository: ""
  # The chart's appVersion by default.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of yours with TOOLKEEP_DATABASE_URL, TOOLKEEP_ADMIN_TOKEN and TOOLKEEP_SECRET_KEY, and any other variables.
existingSecret: ""
# Or the same names and their values, for a Secret that the chart makes. Helm keeps these in its release record.
secrets: {}
# Variables that are not secret, such as TOOLKEEP_S3_BUCKET or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}

# Ignored with autoscaling.
replicas: 2
# Processes in each pod. Each uses up to one core, and has its own cache and connections.
workers: 1
resources:
  requests:
    cpu: "1"
    memory: 1Gi
  limits:
    memory: 2Gi
# Archives wait here while they are imported.
temporarySpace: 8Gi
# Longer than TOOLKEEP_BATCH_TIMEOUT_SECONDS, so that calls in flight finish.
terminationGracePeriodSeconds: 330

autoscaling:
  enabled: false
  minReplicas: 2
  # Postgres must allow (maxReplicas + 1) x workers x TOOLKEEP_DATABASE_POOL_SIZE connections.
  maxReplicas: 6
  cpuPercent: 70

disruptionBudget:
  enabled: true
  maxUnavailable: 1

migration:
  # A job migrates before each install and upgrade. Without it, the first new pod does.
  job: true
  deadlineSeconds: 1800

service:
  type: ClusterIP
  port: 8080

# For the Prometheus operator. The Secret must have TOOLKEEP_METRICS_TOKEN.
serviceMonitor:
  enabled: false
  labels: {}

# One that exists, for instance to reach S3 by workload identity.
serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
