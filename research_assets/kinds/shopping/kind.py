"""Shopping, as the engine sees it. What is slow to import is imported when it is first called."""

from typing import TYPE_CHECKING

from research_assets.engine.controls import Controls
from research_assets.engine.kind import Alerting, Demo, Diffing, MissionKind
from research_assets.engine.lazy import LazyModule
from research_assets.kinds.shopping.graph import PHASES
from research_assets.kinds.shopping.models import Task
from research_assets.kinds.shopping.models.watch import PriceWatch
from research_assets.kinds.shopping.references import dangling_references
from research_assets.kinds.shopping.report.descriptions import describe_query
from research_assets.kinds.shopping.result import result_of
from research_assets.kinds.shopping.sample import QUERY, SEARCH_URL
from research_assets.rendering.wording import describe_change

if TYPE_CHECKING:
    from research_assets.kinds.shopping import alerts, amending, changes, controls, explaining, planning, probes
    from research_assets.kinds.shopping.phases import report
    from research_assets.kinds.shopping.providers import sample_web
else:
    alerts = LazyModule(__package__, "alerts")
    amending = LazyModule(__package__, "amending")
    changes = LazyModule(__package__, "changes")
    controls = LazyModule(__package__, "controls")
    explaining = LazyModule(__package__, "explaining")
    planning = LazyModule(__package__, "planning")
    probes = LazyModule(__package__, "probes")
    report = LazyModule(__package__, "phases.report")
    sample_web = LazyModule(__package__, "providers.sample_web")


KIND = MissionKind(
    name="shopping",
    task_model=Task,
    plan=planning.plan,
    phases=PHASES,
    result=result_of,
    describe=describe_query,
    export=report.export_table,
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
    amendments={"refine": amending.refine, "add": amending.add, "drop": amending.drop, "correct": amending.correct},
    controls=Controls(
        title="Shopping",
        suits=controls.suits,
        fields=controls.fields,
        forms=controls.forms,
        history=controls.history,
        warm_up=controls.warm_up,
    ),
    claims_noun="prices, ratings and quotes",
)
