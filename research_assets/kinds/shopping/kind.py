"""Shopping, as the engine sees it. What is slow to import is imported when it is first called."""

from functools import partial

from research_assets.engine.controls import Controls
from research_assets.engine.kind import Alerting, Demo, Diffing, MissionKind, late
from research_assets.kinds.shopping.graph import PHASES
from research_assets.kinds.shopping.models import Task
from research_assets.kinds.shopping.references import dangling_references
from research_assets.kinds.shopping.report.descriptions import describe_change, describe_query
from research_assets.kinds.shopping.result import result_of
from research_assets.kinds.shopping.sample import QUERY, SEARCH_URL

_late = partial(late, __package__)

KIND = MissionKind(
    name="shopping",
    task_model=Task,
    plan=_late("planning", "plan"),
    phases=PHASES,
    result=result_of,
    describe=describe_query,
    export=_late("phases.report", "export_table"),
    comparison=Diffing(
        changes=_late("changes", "changes_between"),
        describe=describe_change,
        unchanged="No change in candidates, prices, ratings or ranks.",
    ),
    alerting=Alerting(
        news=_late("alerts", "price_and_pick_news"),
        failure=_late("alerts", "why_no_price_was_checked"),
        read_amount=_late("alerts", "read_amount"),
    ),
    references=dangling_references,
    probes=[_late("probes", name) for name in ("youtube", "sentiment_model", "yt_dlp", "exchange_rates")],
    demo=Demo(
        query=QUERY,
        assignments=("region=en-IE",),
        notice="The demo researches an invented web. None of its hotels exists.",
        search_url=SEARCH_URL,
        transport=_late("providers.sample_web", "sample_transport"),
    ),
    explain=_late("explaining", "explain_page"),
    amendments={verb: _late("amending", verb) for verb in ("refine", "add", "drop", "correct")},
    controls=Controls(
        title="Shopping",
        suits=_late("controls", "suits"),
        fields=_late("controls", "fields"),
        forms=_late("controls", "forms"),
        history=_late("controls", "history"),
        warm_up=_late("controls", "warm_up"),
    ),
    claims_noun="prices, ratings and quotes",
)
