"""doctor."""

from collections.abc import Iterator
from dataclasses import asdict

from research_assets.cli.output import say, say_json, table
from research_assets.errors import BadInputError, ResearchError
from research_assets.missions.checkup import Diagnosis, examine
from research_assets.settings import Settings, load_settings


class UnhealthyError(ResearchError):
    exit_code = 3


def run_doctor(as_json: bool) -> None:
    try:
        settings = load_settings()
    except BadInputError as error:
        diagnoses = [Diagnosis("settings", "problem", str(error))]
    else:
        diagnoses = [*examine(settings), *_cluster(settings)]
    healthy = all(diagnosis.state != "problem" for diagnosis in diagnoses)
    if as_json:
        say_json({"status": "ok" if healthy else "problem", "checks": list(map(asdict, diagnoses))})
    else:
        say(table(None, [(d.state, d.subject, d.detail) for d in diagnoses]))
    if not healthy:
        raise UnhealthyError("A mission could not succeed. Fix each line marked `problem`.")


def _cluster(settings: Settings) -> Iterator[Diagnosis]:
    if not settings.database_url:
        return
    from research_assets.orchestration.instance import open_instance

    try:
        with open_instance(settings):
            yield Diagnosis("database", "ok", "PostgreSQL answers.")
        if settings.broker_url:
            from research_assets.orchestration.cluster import count_workers

            yield Diagnosis("workers", "ok", f"{count_workers(settings)} answer through Redis.")
    except ResearchError as error:
        yield Diagnosis("cluster", "problem", str(error))
