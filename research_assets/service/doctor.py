"""Examines the settings, the providers and the cluster."""

from collections.abc import Iterator

from research_assets.engine.doctor import Diagnosis, examine
from research_assets.errors import ResearchError
from research_assets.registry import all_kinds
from research_assets.settings import Settings


def diagnose(settings: Settings) -> list[Diagnosis]:
    return [*examine(settings, all_kinds()), *_cluster(settings)]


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
