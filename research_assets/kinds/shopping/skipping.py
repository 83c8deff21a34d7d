"""When a phase cannot run, and the empty artifact that it then writes."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Prices, Reviews, Task, Transcripts, VideoResults
from research_assets.models.evidence import Providers
from research_assets.models.sources import Gap

G = TypeVar("G")


def without_youtube(providers: Providers) -> Gap | None:
    remedy = "Unset RESEARCH_YOUTUBE, then run `research resume`."
    is_on = providers.switches.get("youtube")
    return None if is_on else Gap(what="Videos", reason="YouTube is switched off", remedy=remedy)


def without_language_model(providers: Providers) -> Gap | None:
    return None if providers.synthesis else Gap(what="Narratives", reason="no language model is configured")


def _empty(model: Callable[..., G], what: str, step: Step, why: Gap, **fields: object) -> G:
    return model(mission_id=step.mission_id, partial=True, gaps=[why.model_copy(update={"what": what})], **fields)


no_reviews = partial(_empty, Reviews, "Reviews")
no_videos = partial(_empty, VideoResults, "Videos")
no_transcripts = partial(_empty, Transcripts, "Transcripts")


def no_prices(step: Step, why: Gap) -> Prices:
    """The history is kept for when the phase runs again."""
    from research_assets.kinds.shopping.phases.prices import history_of

    earlier = step.earlier(Prices)
    currency = earlier.currency if earlier else step.results[Task].parsed.budget_currency
    return _empty(Prices, "Prices", step, why, currency=currency, former_series=list(history_of(earlier).values()))
