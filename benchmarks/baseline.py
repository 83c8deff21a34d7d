"""The yardstick: the mission's graph with empty assets, run in-process on a persistent Dagster instance."""

import sys

import dagster as dg

# Spelled out, so that this process imports nothing of ours.
NEEDS = {
    "task": [],
    "candidates": ["task"],
    "reviews": ["task", "candidates"],
    "prices": ["task", "candidates"],
    "youtube_search": ["task", "candidates"],
    "transcripts": ["task", "youtube_search"],
    "ranking": ["task", "candidates", "reviews", "prices", "transcripts"],
    "synthesis": ["task", "candidates", "reviews", "prices", "ranking"],
    "report": ["task", "candidates", "reviews", "prices", "youtube_search", "transcripts", "ranking", "synthesis"],
}


def main(home: str) -> None:
    missions = dg.DynamicPartitionsDefinition(name="missions")

    def empty(name: str) -> dg.AssetsDefinition:
        @dg.asset(name=name, partitions_def=missions, ins={need: dg.AssetIn() for need in NEEDS[name]})
        def asset(**_inputs: object) -> int:
            return 0

        return asset

    # As lean as the real instance: no captured output, and no log on the console.
    no_capture = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    overrides = {"telemetry": {"enabled": False}, "compute_logs": no_capture}
    with dg.DagsterInstance.local_temp(home, overrides=overrides) as instance:
        instance.add_dynamic_partitions("missions", ["empty"])
        dg.materialize(list(map(empty, NEEDS)), instance=instance, partition_key="empty", run_config=quiet)


if __name__ == "__main__":
    main(sys.argv[1])
