"""The literature scan, as the engine sees it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from research_assets.engine.controls import Controls
from research_assets.engine.kind import Alerting, Demo, Diffing, MissionKind, late
from research_assets.engine.results import Results
from research_assets.kinds.literature import controls, editing, previews
from research_assets.kinds.literature.graph import PHASES
from research_assets.kinds.literature.models import ScanTask
from research_assets.rendering.wording import describe_change

_late = partial(late, __package__)


def _export(function: str) -> Callable[[Results], Any]:
    return lambda results: _late("report.bibliography", function)(_late("exports", "with_decisions")(results))


KIND = MissionKind(
    name="literature",
    task_model=ScanTask,
    plan=_late("planning", "plan"),
    phases=PHASES,
    result=previews.result_of,
    describe=previews.describe,
    export=_export("export_table"),
    formats={".bib": _export("export_bibtex"), ".ris": _export("export_ris"), ".json": _export("export_csl")},
    kept=_late("exports", "only_kept"),
    comparison=Diffing(
        changes=previews.changes_between, describe=describe_change, unchanged="No change in the papers."
    ),
    alerting=Alerting(news=previews.news_of, failure=previews.why_nothing_was_searched),
    references=editing.dangling_references,
    outside_edits=editing.take_in_other_files,
    amendments={"queries": controls.edit_queries},
    controls=Controls(
        title="Literature scan",
        suits=controls.suits,
        fields=lambda _task: controls.FIELDS,
        forms=controls.forms,
        screening=_late("reviewing", "Reviewing"),
    ),
    probes=[
        partial(_late("probes", "paper_source"), name)
        for name in ("openalex", "semanticscholar", "arxiv", "europepmc", "crossref")
    ],
    demo=Demo(
        query="Do street trees cool cities in summer?\n\n- Air temperature was measured\n- Effects on heat illness",
        notice="The demo searches an invented library. None of its papers exists.",
        transport=_late("providers.sample_library", "sample_transport"),
    ),
    claims_noun="key findings",
)
