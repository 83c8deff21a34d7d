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

    with dg.DagsterInstance.local_temp(home, overrides={"telemetry": {"enabled": False}}) as instance:
        instance.add_dynamic_partitions("missions", ["empty"])
        dg.materialize(list(map(empty, NEEDS)), instance=instance, partition_key="empty")


if __name__ == "__main__":
    main(sys.argv[1])
