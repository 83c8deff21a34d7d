"""What a skipped phase writes: an empty, partial artifact that says why."""

from research_assets.kinds.shopping.models import Prices, Reviews, Task, Transcripts, VideoResults
from research_assets.kinds.shopping.phases.prices import history_of
from research_assets.models import Gap
from research_assets.models.sources import Gathered

SKIPPED_BY_USER = ("you skipped this phase", "Run it with `research resume --only {name}`.")
YOUTUBE_OFF = ("YouTube is switched off", "Unset RESEARCH_YOUTUBE, then run `research resume`.")

_EMPTY: dict[str, tuple[type[Gathered], str]] = {
    "reviews": (Reviews, "Reviews"),
    "youtube_search": (VideoResults, "Videos"),
    "transcripts": (Transcripts, "Transcripts"),
}


def empty_artifact(name: str, task: Task, why: tuple[str, str], earlier_prices: Prices | None) -> Gathered | None:
    """None for the narrative, whose file is then absent."""
    reason, remedy = why[0], why[1].format(name=name)
    if name == "prices":
        return Prices(
            mission_id=task.mission_id,
            partial=True,
            gaps=[Gap(what="Prices", reason=reason, remedy=remedy)],
            currency=earlier_prices.currency if earlier_prices else task.parsed.budget_currency,
            former_series=list(history_of(earlier_prices).values()),
        )
    if name not in _EMPTY:
        return None
    model, what = _EMPTY[name]
    return model(mission_id=task.mission_id, partial=True, gaps=[Gap(what=what, reason=reason, remedy=remedy)])
