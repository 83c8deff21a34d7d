"""Report inputs in which every field that the web can fill holds the same text."""

from research_assets import schema
from research_assets.models.changes import Change
from research_assets_tests.support import artifacts as build

HOSTILE = (
    '=1+1 </title><script>document.title="injected"</script><img src="x.png" onerror="document.title=1">\n\n# Big | '
    "![pic](https://pic.example/a.png) [go](javascript:void(0)) www.bare.example https://bare.example a@bare.example "
    "`code` *em* &amp; \u202e\x1b[31m!"
)


def inputs_full_of(text, url="javascript:void(0)"):
    said = build.quote(text)
    sources = [
        schema.Source(id=id_, url=url, depth="page", site=text, title=text) for id_ in ("guests", "shop", "guide")
    ]
    summary = build.summary(
        "a",
        ratings=[schema.SiteRating(site=text, value=9, scale=10, source_id="guests", quote=text)],
        topics=[
            schema.Topic(
                topic=text, count=1, sentiment="positive", positive=1, quote=schema.Remark(**said.model_dump())
            )
        ],
        pros=[schema.Remark(**said.model_dump())],
        cons=[schema.Remark(**said.model_dump())],
        sources=sources,
    )
    price = build.snapshot(
        99, seller=text, plan=text, quote=text, observed_at=build.days_ago(9), last_seen_at=build.NOW
    )
    entry = build.entry(
        text,
        1,
        candidate_id="a",
        parts=[schema.ScorePart(name="fit", value=1, weight=1, known=True, detail=text)],
        verdicts=[build.verdict(text, "unknown", reason=text, quote=said)],
        check_price_url=url,
        passages=[schema.VideoPassage(video_id="abcdefghijk", start_s=5, url=url, text=text)],
    )
    narrative = schema.Narrative(candidate_id="a", summary=text, caveats=[schema.Statement(text=text, source_ids=[])])
    dropped = schema.Decision(phase="candidates", kind="candidate", name=text, reason=text)
    return build.report_inputs(
        task=build.task(text, topic=text, location=text),
        candidates=build.candidate_list(build.candidate(text, id="a"), sources=sources),
        reviews=build.reviews(summary, gaps=[schema.Gap(what=text, reason=text, remedy=text, url=url)]),
        prices=build.prices(build.series("a", price, sources=sources)),
        videos=build.videos(build.video("a", title=text, channel=text, url=url)),
        ranking=build.ranking(entry, explanation=text),
        synthesis=schema.Synthesis(**build.HEADER, summaries=[narrative], model=text),
        manifest=schema.Manifest(**build.HEADER, dropped=[dropped]),
        changes=[Change(kind="added", name=text, before=None, after=None)],
    )
