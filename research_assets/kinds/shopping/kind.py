"""Shopping, as the engine sees it. What is slow to import is imported when it is first called."""

from typing import TYPE_CHECKING

from research_assets.engine.controls import UNCLEAR_COLUMNS, Controls, Inputs
from research_assets.engine.kind import Alerting, Demo, Diffing, MissionKind
from research_assets.engine.lazy import LazyModule
from research_assets.kinds.shopping.graph import PHASES
from research_assets.kinds.shopping.models import Task
from research_assets.kinds.shopping.models.watch import PriceWatch
from research_assets.kinds.shopping.references import dangling_references
from research_assets.kinds.shopping.report.descriptions import describe_query
from research_assets.kinds.shopping.result import captions_of, result_of
from research_assets.kinds.shopping.sample import QUERY, SEARCH_URL
from research_assets.rendering.wording import describe_change

if TYPE_CHECKING:
    from research_assets.kinds.shopping import alerts, amending, changes, controls, explaining, planning, probes, sheet
    from research_assets.kinds.shopping.phases import report
    from research_assets.kinds.shopping.providers import sample_web
    from research_assets.kinds.shopping.report import why_not
else:
    alerts = LazyModule(__package__, "alerts")
    amending = LazyModule(__package__, "amending")
    changes = LazyModule(__package__, "changes")
    controls = LazyModule(__package__, "controls")
    explaining = LazyModule(__package__, "explaining")
    planning = LazyModule(__package__, "planning")
    probes = LazyModule(__package__, "probes")
    sheet = LazyModule(__package__, "sheet")
    report = LazyModule(__package__, "phases.report")
    sample_web = LazyModule(__package__, "providers.sample_web")
    why_not = LazyModule(__package__, "report.why_not")


KIND = MissionKind(
    name="shopping",
    task_model=Task,
    plan=planning.plan,
    phases=PHASES,
    result=result_of,
    describe=describe_query,
    export=report.export_table,
    documents=captions_of,
    comparison=Diffing(
        changes=changes.changes_between,
        describe=describe_change,
        unchanged="No change in candidates, prices, ratings or ranks.",
    ),
    alerting=Alerting(
        news=alerts.price_and_pick_news,
        failure=alerts.why_no_price_was_checked,
        read_amount=alerts.read_amount,
        model=PriceWatch,
    ),
    references=dangling_references,
    probes=[probes.youtube, probes.yt_dlp, probes.exchange_rates],
    switches=("youtube",),
    searches=("videos", "hotels", "shopping"),
    demo=Demo(
        query=QUERY,
        assignments=("region=en-IE",),
        notice="The demo researches an invented web. None of its hotels exists.",
        search_url=SEARCH_URL,
        transport=sample_web.sample_transport,
    ),
    explain=explaining.explain_page,
    amendments={
        "refine": amending.refine,
        "add": amending.add,
        "drop": amending.drop,
        "correct": amending.correct,
        "price": amending.correct_price,
    },
    why_not=why_not.answers,
    controls=Controls(
        title="Shopping",
        suits=controls.suits,
        fields=controls.fields,
        forms=controls.forms,
        inputs=Inputs(
            title="Your own list of candidates",
            lists={"config.sources": controls.is_catalogue},
            hint="tables of names and prices, which stand in for the search",
            without_sources="the web",
            source_fields=lambda sources: [UNCLEAR_COLUMNS] if sources else [],
        ),
        needs=controls.needs,
        sheet=sheet.sheet_of,
        refine=amending.refined_task,
        refinements=lambda task: task.refinements,
        history=alerts.price_histories,
        warm_up=controls.warm_up,
    ),
    claims_noun="prices, ratings and quotes",
)
