"""What the exports are given: the scan with every saved decision, whether or not a run has taken it in."""

from dataclasses import replace

from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.literature.decisions import unrecorded_scores
from research_assets.kinds.literature.models.evidence import Findings, Verification
from research_assets.kinds.literature.models.judgements import Ranked, Screen
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.flow import flow_of
from research_assets.kinds.literature.phases.listing import packet_of, placed_by_score, reading_list
from research_assets.kinds.literature.pools import papers_of
from research_assets.kinds.literature.table import with_table


def with_decisions(results: Results) -> Results:
    """The results with the screening and the reading list brought up to date, and the table. No request is made."""
    return with_table(_up_to_date(results))


def _up_to_date(results: Results) -> Results:
    given, screened, task, findings = unrecorded_scores(results), results[Screen], results[ScanTask], results[Findings]
    screened = screened.model_copy(update={"scores": [given.get(e.paper_id, e) for e in screened.scores]}).in_order()
    papers, listed, kept = (
        papers_of(results),
        {packet.paper_id: packet for packet in findings.packets},
        set(screened.kept),
    )
    chosen = {each.paper_id: each for each in reading_list(task, papers, screened, results[Ranked])}
    chosen |= {key: placed_by_score(papers[key], entry) for key, entry in given.items() if key in chosen}
    order = [*(key for key in listed if key in chosen), *(key for key in chosen if key in kept - listed.keys())]
    if not given and order == list(listed):
        return results
    packets = []
    for rank, key in enumerate(sorted(order, key=lambda key: key not in kept), 1):
        unchecked = Verification(retracted=papers[key].retracted, mismatches=["the next run checks it"])
        packet = listed.get(key) or packet_of(rank, papers[key], chosen[key], unchecked)
        said = chosen[key].model_dump(include={"relation", "why"}) if key in given else {}
        packets.append(packet.model_copy(update={"rank": rank, **said}))
    flow = flow_of(task, results[Pool], results[Expanded], screened, set(order))
    findings = findings.model_copy(update={"packets": packets, "flow": flow})
    return replace(results, loaded=results.loaded | {"screen": screened, "findings": findings})


def only_kept(results: Results) -> Results:
    """The results with just the papers that a reviewer scored 2 or more."""
    results = _up_to_date(results)
    screened, findings, kept = results[Screen], results[Findings], set(results[Screen].kept)
    if not kept:
        raise BadInputError("No paper has been kept yet. Screen the papers, and score those to keep 2 or 3.")
    cut = {
        "screen": screened.model_copy(update={"scores": [e for e in screened.scores if e.paper_id in kept]}),
        "findings": findings.model_copy(update={"packets": [p for p in findings.packets if p.paper_id in kept]}),
    }
    return replace(results, loaded=results.loaded | cut)
