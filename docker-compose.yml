# deploy/make-env && docker compose up --build
# No secret has a default, and only Toolkeep's port is published, on loopback.
x-s3-credentials: &s3-credentials
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run deploy/make-env}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run deploy/make-env}

services:
  toolkeep:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    environment:
      <<: *s3-credentials
      AWS_DEFAULT_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: "true"
      TOOLKEEP_ADMIN_TOKEN: ${TOOLKEEP_ADMIN_TOKEN:?run deploy/make-env}
      TOOLKEEP_SECRET_KEY: ${TOOLKEEP_SECRET_KEY:?run deploy/make-env}
      TOOLKEEP_DATABASE_URL: postgresql://toolkeep:${POSTGRES_PASSWORD:?run deploy/make-env}@postgres/toolkeep
      TOOLKEEP_S3_BUCKET: toolkeep
      TOOLKEEP_S3_ENDPOINT_URL: http://seaweedfs:8333
      TOOLKEEP_SANDBOX_URL: http://sandbox:8090
      TOOLKEEP_SANDBOX_TOKEN: ${TOOLKEEP_SANDBOX_TOKEN:?run deploy/make-env}
      # Optional, for single sign-on.
      TOOLKEEP_PUBLIC_URL: ${TOOLKEEP_PUBLIC_URL:-}
      TOOLKEEP_EGRESS_ALLOW: ${TOOLKEEP_EGRESS_ALLOW:-}
      TOOLKEEP_OIDC_ISSUER: ${TOOLKEEP_OIDC_ISSUER:-}
      TOOLKEEP_OIDC_CLIENT_ID: ${TOOLKEEP_OIDC_CLIENT_ID:-}
      TOOLKEEP_OIDC_CLIENT_SECRET: ${TOOLKEEP_OIDC_CLIENT_SECRET:-}
      TOOLKEEP_OIDC_ROLES: ${TOOLKEEP_OIDC_ROLES:-}
      TOOLKEEP_OIDC_SUBJECT_CLAIM: ${TOOLKEEP_OIDC_SUBJECT_CLAIM:-}
      TOOLKEEP_OIDC_SCOPES: ${TOOLKEEP_OIDC_SCOPES:-}
      TOOLKEEP_OIDC_SIGN_IN_SECONDS: ${TOOLKEEP_OIDC_SIGN_IN_SECONDS:-}
      TOOLKEEP_OIDC_KEYS_SECONDS: ${TOOLKEEP_OIDC_KEYS_SECONDS:-}
      TOOLKEEP_OIDC_OUTAGE_SECONDS: ${TOOLKEEP_OIDC_OUTAGE_SECONDS:-}
    networks: [default, sandbox]
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
      seaweedfs:
        condition: service_healthy
      # Only so that the runner stops last. Every tool but bash works without it.
      sandbox:
        condition: service_started
        required: false
    # Long enough for a batch in flight to finish.
    stop_grace_period: 330s
    restart: unless-stopped

  # The runner of the bash tool.
  sandbox:
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: sandbox
      args:
        TOOLKEEP_SANDBOX_PACKAGES: ${TOOLKEEP_SANDBOX_PACKAGES:-}
    environment:
      TOOLKEEP_SANDBOX_TOKEN: ${TOOLKEEP_SANDBOX_TOKEN:?run deploy/make-env}
      TOOLKEEP_SCRIPT_WORKERS: 4
    networks: [sandbox]
    volumes:
      - sandbox:/copies
    runtime: ${SANDBOX_RUNTIME:-}
    read_only: true
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges=true
      # Docker's own profiles forbid namespaces and mounts.
      - seccomp=deploy/sandbox-seccomp.json
      - apparmor=${SANDBOX_APPARMOR_PROFILE:-unconfined}
      # The kernel mounts no new /proc for a script while parts of this one are hidden.
      - systempaths=unconfined
    # Each script may take the service's TOOLKEEP_SCRIPT_MEMORY_BYTES plus its TOOLKEEP_SHELL_DISK_BYTES.
    mem_limit: 5g
    memswap_limit: 5g
    pids_limit: 4096
    # Half of the usual weight, so that busy scripts give way to the service and the database.
    cpu_shares: 512
    stop_grace_period: 330s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: toolkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=toolkeep]
      interval: 2s
      retries: 30
    restart: unless-stopped

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    # Its master, volume and filer ports ask for no credentials, so only the S3 gateway leaves the container.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment: *s3-credentials
    volumes:
      - seaweedfs:/data
    healthcheck:
      # Also creates the bucket, the first time.
      test:
        - CMD-SHELL
        - >-
          echo 's3.bucket.list' | weed shell -master=127.0.0.1:9333 | grep -qw toolkeep ||
          { echo 's3.bucket.create -name toolkeep' | weed shell -master=127.0.0.1:9333; exit 1; }
      interval: 5s
      retries: 30
    restart: unless-stopped

networks:
  # It has no way out, and no address at which the host's own services would answer.
  sandbox:
    internal: true
    driver_opts:
      com.docker.network.bridge.inhibit_ipv4: "true"

volumes:
  postgres:
  sandbox:
  seaweedfs:
