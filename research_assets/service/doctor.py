"""Examines the settings, the providers, the local models and the cluster."""

from collections.abc import Iterator

from research_assets.engine.doctor import examine
from research_assets.errors import ResearchError
from research_assets.models.diagnosis import Diagnosis
from research_assets.providers.encoders.catalog import ANSWERER, EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.registry import all_kinds
from research_assets.service.downloads import models_for
from research_assets.settings import Settings


def diagnose(settings: Settings, *, download: bool = False) -> list[Diagnosis]:
    """What works, and what to fix. `download` first fetches the models that are missing or damaged."""
    models = [_model(spec, download) for spec in (*models_for(settings), ANSWERER)]
    return [*examine(settings, all_kinds()), *models, *_cluster(settings)]


def _model(spec: EncoderSpec, download: bool) -> Diagnosis:
    from research_assets.providers.encoders.encoder import Encoder

    subject = f"{spec.purpose} model"
    try:
        Encoder(spec, download=download)
    except ModelUnavailableError as error:
        remedy = f"Its first use fetches it ({spec.megabytes} MB), as does `research doctor --download`."
        return Diagnosis(subject, "warning", str(error) if download else f"{error} {remedy}")
    return Diagnosis(subject, "ok", f"{spec.repo_id} loads.")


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
