"""The literature scan, as the engine sees it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from research_assets.engine.controls import Controls
from research_assets.engine.kind import Alerting, Demo, Diffing, MissionKind
from research_assets.engine.lazy import LazyModule
from research_assets.engine.results import Results
from research_assets.kinds.literature import controls, editing, pools, previews
from research_assets.kinds.literature.graph import PHASES
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.rendering.wording import describe_change

if TYPE_CHECKING:
    from research_assets.kinds.literature import exports, planning, reviewing, sheet
    from research_assets.kinds.literature.phases import library
    from research_assets.kinds.literature.providers import sample_library
    from research_assets.kinds.literature.report import bibliography, methods
else:
    exports = LazyModule(__package__, "exports")
    planning = LazyModule(__package__, "planning")
    library = LazyModule(__package__, "phases.library")
    reviewing = LazyModule(__package__, "reviewing")
    sheet = LazyModule(__package__, "sheet")
    bibliography = LazyModule(__package__, "report.bibliography")
    methods = LazyModule(__package__, "report.methods")
    sample_library = LazyModule(__package__, "providers.sample_library")


T = TypeVar("T")


def _export(write: Callable[[Results], T]) -> Callable[[Results], T]:
    return lambda results: write(exports.with_decisions(results))


KIND = MissionKind(
    name="literature",
    task_model=ScanTask,
    plan=planning.plan,
    phases=PHASES,
    result=previews.result_of,
    describe=previews.describe,
    export=_export(bibliography.export_table),
    formats={
        ".bib": _export(bibliography.export_bibtex),
        ".ris": _export(bibliography.export_ris),
        ".json": _export(bibliography.export_csl),
        ".svg": _export(methods.prisma_svg),
    },
    kept=exports.only_kept,
    documents=pools.abstracts_of,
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
        inputs=controls.INPUTS,
        needs=controls.needs,
        sheet=sheet.sheet_of,
        refine=sheet.refine,
        screening=reviewing.Reviewing,
    ),
    searches=("papers",),
    probes=[partial(library.probe, name) for name in ("openalex", "semanticscholar", "arxiv", "europepmc", "crossref")],
    demo=Demo(
        query="Do street trees cool cities in summer?\n\n- Air temperature was measured\n- Effects on heat illness",
        notice="The demo searches an invented library. None of its papers exists.",
        transport=sample_library.sample_transport,
    ),
    claims_noun="key findings",
)
