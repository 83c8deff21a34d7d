# For plain `dagster dev` in the checkout. It shares its history with the research command.
storage:
  sqlite:
    base_dir: .dagster
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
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
