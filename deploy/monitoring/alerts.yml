# Prometheus alert rules. The first takes any scrape job with "toolkeep" in its name for this service.
groups:
  - name: toolkeep
    rules:
      - alert: ToolkeepDown
        expr: absent(up{job=~".*toolkeep.*"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica can be scraped.
          description: Check the replicas' logs, that Postgres is up, and the scraper's token.

      - alert: ToolkeepRequestsFailing
        expr: |
          sum by (job) (rate(toolkeep_requests_total{status=~"500|503"}[5m]))
            / sum by (job) (rate(toolkeep_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of requests get 500 or 503.
          description: A 503 is a store or overload. The log has the cause of each 500.

      - alert: ToolkeepStoreFailing
        expr: sum by (job, store) (rate(toolkeep_storage_failures_total{store!="damaged_blob"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.store }} keeps failing."
          description: The log has the cause, as "database unavailable" or "object store unavailable".

      - alert: ToolkeepContentDamaged
        expr: sum by (job) (increase(toolkeep_storage_failures_total{store="damaged_blob"}[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: A file's content is missing, or does not match its hash.
          description: Run toolkeep check, and copy the objects back from a backup.

      - alert: ToolkeepOverloaded
        expr: sum by (job) (rate(toolkeep_requests_shed_total{code="overloaded"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests are refused because every seat is taken.
          description: If the workers' CPU is full, add replicas. If not, they are waiting for a store or a provider.

      - alert: ToolkeepCallsSlow
        expr: |
          histogram_quantile(0.99, sum by (job, le) (
            rate(toolkeep_call_duration_seconds_bucket{tool=~"read_file|write_file|edit_file"}[5m])
          )) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of reads, writes and edits take more than a second.
          description: Look at the latency of Postgres's commits and of S3, and at the workers' CPU.

      - alert: ToolkeepToolCrashing
        expr: sum by (job, tool) (increase(toolkeep_calls_total{code="tool_crashed", status="error"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.tool }} has crashed."
          description: The log has the traceback, as "tool crashed".

      - alert: ToolkeepJobFailing
        expr: |
          sum by (job, name) (increase(toolkeep_job_runs_total{outcome="failed"}[10m])) > 0
            unless sum by (job, name) (increase(toolkeep_job_runs_total{outcome="ok"}[10m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.name }} job fails on every replica."
          description: Until it runs, its erasing or sealing is overdue. The log has the cause.
