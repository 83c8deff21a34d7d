"""A running Dagster UI, and the questions that tests ask it."""

import json
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from research_assets_tests.support.command import wait_for
from research_assets_tests.support.servers import closed_port_url

CHECKOUT = Path(__file__).parent.parent.parent


class DagsterUi:
    def __init__(self, url, process=None):
        self.url, self.process = url, process

    @classmethod
    @contextmanager
    def started(cls, research, *arguments, **options):
        url = closed_port_url()
        with research.started(
            *(arguments or ["ui", "--no-open"]), "--port", url.rpartition(":")[2], **options
        ) as process:
            ui = cls(url, process)
            wait_for(ui.has_jobs, 180)
            yield ui

    def ask(self, query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        request = Request(f"{self.url}/graphql", body, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)["data"]

    def launch(self, job, config, partition=None):
        selector = {"repositoryLocationName": "research_assets", "repositoryName": "__repository__", "jobName": job}
        tags = [{"key": "dagster/partition", "value": partition}] if partition else []
        params = {"selector": selector, "runConfigData": config, "executionMetadata": {"tags": tags}}
        query = """mutation($p: ExecutionParams!) {
            launchRun(executionParams: $p) { ... on LaunchRunSuccess { run { id } } }
        }"""
        return self.ask(query, p=params)["launchRun"]["run"]["id"]

    def finished_runs(self, partition, count):
        """Waits until the mission has that many, and returns them newest first."""

        def finished():
            query = (
                "query($f: RunsFilter) { runsOrError(filter: $f) { ... on Runs { results { id jobName status } } } }"
            )
            tags = [{"key": "dagster/partition", "value": partition}]
            runs = self.ask(query, f={"tags": tags, "statuses": ["SUCCESS", "FAILURE", "CANCELED"]})["runsOrError"][
                "results"
            ]
            return len(runs) >= count and runs

        return wait_for(finished, 240, every_s=0.5)

    def data_version(self, asset, partition):
        query = """query($a: String!, $p: String) {
            assetNodeOrError(assetKey: {path: [$a]}) { ... on AssetNode { dataVersion(partition: $p) } }
        }"""
        version = self.ask(query, a=asset, p=partition)["assetNodeOrError"]["dataVersion"]
        return version if version and len(version) == 16 else None

    def has_jobs(self):
        assert self.process is None or self.process.poll() is None, self.process.log.read_text()
        with suppress(OSError):
            found = self.ask("{ repositoriesOrError { ... on RepositoryConnection { nodes { jobs { name } } } } }")
            return "new_mission" in str(found)
