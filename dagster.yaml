# The research command writes this to $RESEARCH_HOME/.dagster. The checkout's root has a copy for plain `dagster dev`.
# `storage` is for the latter only, and makes the two share their history.
storage:
  sqlite:
    base_dir: .dagster
telemetry:
  enabled: false
nux:
  enabled: false
# Steps share a process, so its output belongs to none of them. Each writes to the mission's logs/.
compute_logs:
  module: research_assets.orchestration.internals
  class: NoOpComputeLogManager
concurrency:
  runs:
    max_concurrent_runs: 4
    tag_concurrency_limits:
    - key: dagster/partition
      limit: 1
      value:
        applyLimitPerUniqueValue: true
run_queue:
  dequeue_interval_seconds: 1
  dequeue_use_threads: true
run_monitoring:
  enabled: true
  poll_interval_seconds: 30
retention:
  schedule:
    purge_after_days: 7
  sensor:
    purge_after_days: 7
