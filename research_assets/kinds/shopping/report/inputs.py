"""Everything that a report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from research_assets.engine.results import Results
from research_assets.kinds.shopping import models
from research_assets.models.changes import Change
from research_assets.models.columns import Columns
from research_assets.models.state import Manifest
from research_assets.rendering.spans import Section
from research_assets.store.ledger import MANIFEST_FILE
from research_assets.store.rounds import all_rounds


@dataclass(frozen=True)
class ReportInputs:
    """After a single asset is run, these can disagree: any of them may lack a candidate that another has."""

    task: models.Task
    candidates: models.CandidateList
    reviews: models.Reviews
    prices: models.Prices
    ranking: models.Ranking
    manifest: Manifest
    today: date
    """The day of the research. A report reads no clock, so that a replay gives the same one."""
    videos: models.VideoResults | None = None
    transcripts: models.Transcripts | None = None
    synthesis: models.Synthesis | None = None
    columns: Columns = field(default_factory=lambda: Columns(mission_id="none"))
    changes: list[Change] | None = None
    """Since the previous run or refresh. None on the first."""
    alerts: list[str] = field(default_factory=list)
    sent: Section | None = None
    """What left this machine."""
    pictures: Mapping[str, str] = field(default_factory=dict)
    """Data URIs, by candidate id."""

    @classmethod
    def of(cls, results: Results) -> Self:
        """What the verdict needs. Only the ranking must exist."""
        task, rounds, id_ = results[models.Task], all_rounds(results.run_dir), results.run_dir.name
        return cls(
            task=task,
            ranking=results[models.Ranking],
            candidates=results.get(models.CandidateList) or models.CandidateList(mission_id=id_, candidates=[]),
            reviews=results.get(models.Reviews) or models.Reviews(mission_id=id_),
            prices=results.get(models.Prices) or models.Prices(mission_id=id_, currency=task.parsed.budget_currency),
            manifest=results.run_dir.read_if_present(MANIFEST_FILE, Manifest) or Manifest(mission_id=id_),
            today=rounds[-1].today if rounds else task.created_at.date(),
        )
