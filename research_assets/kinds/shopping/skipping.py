"""When a phase cannot run, and the empty artifact that it then writes."""

from research_assets.engine.step import Completeness, Step
from research_assets.kinds.shopping.models import Prices, Reviews, Task, Transcripts, VideoResults
from research_assets.models import Gap
from research_assets.models.evidence import Providers


def without_youtube(providers: Providers) -> Gap | None:
    remedy = "Unset RESEARCH_YOUTUBE, then run `research resume`."
    is_on = providers.switches.get("youtube")
    return None if is_on else Gap(what="Videos", reason="YouTube is switched off", remedy=remedy)


def without_language_model(providers: Providers) -> Gap | None:
    return None if providers.synthesis else Gap(what="Narratives", reason="no language model is configured")


def no_reviews(step: Step, why: Gap) -> Reviews:
    return Reviews(mission_id=step.task.mission_id, **_missing("Reviews", why))


def no_videos(step: Step, why: Gap) -> VideoResults:
    return VideoResults(mission_id=step.task.mission_id, **_missing("Videos", why))


def no_transcripts(step: Step, why: Gap) -> Transcripts:
    return Transcripts(mission_id=step.task.mission_id, **_missing("Transcripts", why))


def no_prices(step: Step, why: Gap) -> Prices:
    """The history is kept for when the phase runs again."""
    from research_assets.kinds.shopping.phases.prices import history_of

    task, earlier = step.results[Task], step.earlier(Prices)
    return Prices(
        mission_id=task.mission_id,
        currency=earlier.currency if earlier else task.parsed.budget_currency,
        former_series=list(history_of(earlier).values()),
        **_missing("Prices", why),
    )


def _missing(what: str, why: Gap) -> Completeness:
    return {"partial": True, "gaps": [why.model_copy(update={"what": what})]}
