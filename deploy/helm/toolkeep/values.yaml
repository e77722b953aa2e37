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
# For single sign-on, put TOOLKEEP_OIDC_CLIENT_SECRET in the Secret, and here:
#   TOOLKEEP_PUBLIC_URL: https://toolkeep.example.com
#   TOOLKEEP_OIDC_ISSUER: https://id.example.com
#   TOOLKEEP_OIDC_CLIENT_ID: toolkeep
#   TOOLKEEP_OIDC_ROLES: {groups: {platform: operator}}
env: {}

# Ignored with autoscaling.
replicas: 2
# Processes in each pod. Each uses up to one core, and has its own cache and connections.
workers: 1
resources:
  requests:
    cpu: "1"
    memory: 1Gi
  # For one worker. Most of it is for its parsers of documents: past the limit, Kubernetes ends the whole container.
  limits:
    memory: 5Gi
# Uploads, downloads and archives pass through here. Past this size, the pod is evicted.
temporarySpace: 10Gi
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

# The runner of the bash tool. None of the service's secrets, variables or placement reaches its pods.
sandbox:
  enabled: true
  # The Dockerfile's target `sandbox`. By default, the service's image with -sandbox after its tag.
  image: ""
  # A Secret of yours with TOOLKEEP_SANDBOX_TOKEN. Set it if you apply the output of `helm template`, as Argo CD does:
  # the chart would make a new token each time.
  existingSecret: ""
  replicas: 1
  env:
    # Scripts at once in each pod.
    TOOLKEEP_SCRIPT_WORKERS: 4
  resources:
    requests:
      cpu: 500m
      memory: 1Gi
    # Each script may take the service's TOOLKEEP_SCRIPT_MEMORY_BYTES plus its TOOLKEEP_SHELL_DISK_BYTES.
    limits:
      cpu: "4"
      memory: 5Gi
  # For copies of workspaces. More than TOOLKEEP_SANDBOX_CACHE_BYTES, or the pod may be evicted.
  diskSpace: 10Gi
  # Such as Kata's or gVisor's.
  runtimeClassName: ""
  # Turn it off only for a runtime class that hides nothing in /proc and cannot give a pod a user namespace.
  unmaskProc: true
  # The default profile forbids namespaces. Better than none: put deploy/sandbox-seccomp.json in the kubelet's seccomp
  # folder on each node, and set {type: Localhost, localhostProfile: sandbox-seccomp.json}.
  seccompProfile:
    type: Unconfined
  # The default profile forbids mounts.
  appArmorProfile:
    type: Unconfined
  seLinuxOptions: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
