"""ranked.json and findings.json: the reading list, and its check against Crossref."""

from typing import Literal

from pydantic import BaseModel
from rapidfuzz.fuzz import token_set_ratio

from research_assets.engine.asking import ask_model, refuse
from research_assets.engine.tools import Tools
from research_assets.kinds.literature.models import (
    Expanded,
    Findings,
    Flow,
    Packet,
    Paper,
    Pool,
    Ranked,
    RankedPaper,
    ScanTask,
    Screen,
    Shortlist,
    Verification,
)
from research_assets.kinds.literature.phases.screening import batches_of
from research_assets.kinds.literature.providers import crossref
from research_assets.kinds.literature.providers.service import family_name
from research_assets.kinds.literature.reading.abstracts import design_of, key_finding
from research_assets.kinds.literature.reading.duplicates import is_preprint
from research_assets.store.documents import as_json
from research_assets.text.folding import fold, letters_of

Relation = Literal["direct", "partial", "background"]

_RELATIONS: tuple[Relation, ...] = ("background", "background", "partial", "direct")
_SAME_TITLE = 90
_RERANKING = (
    "Order the papers by how well they answer the question, best first. For each give its relation to the question, "
    "why it was chosen, and as key_finding one sentence copied exactly from its abstract, or null."
)


class _Placed(BaseModel):
    paper_id: str
    relation: Relation
    key_finding: str | None
    why: str


class _Order(BaseModel):
    papers: list[_Placed]


def rerank(task: ScanTask, papers: dict[str, Paper], screened: Screen, shortlist: Shortlist, tools: Tools) -> Ranked:
    scores = {entry.paper_id: entry for entry in screened.scores}
    listed = [papers[paper_id] for paper_id in shortlist.paper_ids if paper_id in papers and paper_id in scores]
    placed = {
        paper.id: RankedPaper(
            paper_id=paper.id,
            by="builtin",
            relation=_RELATIONS[scores[paper.id].score],
            key_finding=key_finding(paper, task.raw_query),
            why=scores[paper.id].reason,
        )
        for paper in listed
    }
    ordered = []
    for number, batch in enumerate(batches_of(task, listed), 1):
        own = {paper.paper_id: placed[paper.paper_id] for paper in batch.papers}
        answer = ask_model(tools, what := f"The rerank of batch {number}", _RERANKING, as_json(batch), _Order)
        for each in answer.papers if answer else ():
            if each.paper_id not in own:
                refuse(tools, what, "named an unknown paper, or one twice")
            elif each.key_finding and each.key_finding not in (papers[each.paper_id].abstract or ""):
                refuse(tools, f"A finding of “{papers[each.paper_id].title[:80]}”", "quoted what the abstract lacks")
                ordered.append(own.pop(each.paper_id))
            else:
                ordered.append(own.pop(each.paper_id).model_copy(update={"by": "model", **each.model_dump()}))
        ordered += own.values()
    return Ranked(mission_id=task.mission_id, papers=ordered, **tools.completeness())


def gather_findings(
    task: ScanTask, pool: Pool, expanded: Expanded, screened: Screen, ranked: Ranked, tools: Tools
) -> Findings:
    papers = {paper.id: paper for paper in (*pool.papers, *expanded.papers)}
    turned_down = {entry.paper_id for entry in screened.scores if entry.by == "reviewer" and not entry.score}
    chosen = [each for each in ranked.papers if each.paper_id in papers.keys() - turned_down][: task.config.top]
    checks = _verified([papers[each.paper_id] for each in chosen], tools)
    checked = sorted(zip(chosen, checks, strict=True), key=lambda pair: pair[1].retracted and pair[0].by != "reviewer")
    packets = [_packet(rank, papers[each.paper_id], each, check) for rank, (each, check) in enumerate(checked, 1)]
    cited = {packet.source_id for packet in packets}
    flow = Flow(
        records=pool.records,
        expansion_records=expanded.records,
        duplicates=max(pool.records + expanded.records - len(papers), 0),
        screened=len(screened.scores),
        excluded=sum(entry.score < 2 for entry in screened.scores),
        shortlisted=len(ranked.papers),
        included=len(packets),
    )
    sources = {source.id: source for source in (*pool.sources, *expanded.sources) if source.id in cited}
    return Findings(
        mission_id=task.mission_id, packets=packets, flow=flow, sources=list(sources.values()), **tools.completeness()
    )


def _verified(papers: list[Paper], tools: Tools) -> list[Verification]:
    records: dict[str | None, Paper] = {}
    failures: dict[str | None, str] = {None: "it has no DOI to check"}
    for dois, found in crossref.registered(tools.access, [paper.doi for paper in papers if paper.doi]):
        records |= {record.doi: record for record in found.papers}
        if found.entry.failed:
            tools.note_failure("The check of DOIs and retractions", found.entry)
            failures |= dict.fromkeys(dois, f"Crossref could not be asked: {found.entry.reason}")
    checks = []
    for paper in papers:
        if record := records.get(paper.doi or ""):
            differing = _mismatches(paper, record)
            retracted = paper.retracted or record.retracted
            checks.append(
                Verification(verified=not differing, retracted=retracted, by="crossref", mismatches=differing)
            )
        else:
            why = failures.get(paper.doi, "Crossref does not hold its DOI, as with arXiv's and some publishers'")
            by = None if paper.doi in failures else "crossref"
            checks.append(Verification(retracted=paper.retracted, by=by, mismatches=[why]))
    return checks


def _mismatches(paper: Paper, record: Paper) -> list[str]:
    found = []
    if token_set_ratio(fold(paper.title), fold(record.title), processor=_only_words) < _SAME_TITLE:
        found.append(f"Crossref has the title “{record.title}”")
    # A paper is often online a year before it is in print.
    if paper.year and record.year and abs(paper.year - record.year) > 1:
        found.append(f"Crossref has the year {record.year}")
    if paper.authors and record.authors and family_name(paper.authors[0]) not in letters_of(" ".join(record.authors)):
        found.append(f"Crossref has the first author {record.authors[0]}")
    return found


def _only_words(text: str) -> str:
    return "".join(letter if letter.isalnum() else " " for letter in text)


def _packet(rank: int, paper: Paper, placed: RankedPaper, check: Verification) -> Packet:
    design = design_of(paper)
    limitations = [
        "It has been retracted." * check.retracted,
        "Judged from the abstract only." if paper.abstract else "Judged from the title only: it has no abstract.",
        "A preprint, which may not have been reviewed." * is_preprint(paper),
        f"Not a primary study: {design.name}." if design and design.secondary else "",
        "" if check.verified else f"Not verified: {'; '.join(check.mismatches)}.",
    ]
    record = f"https://openalex.org/{paper.openalex_id}" if paper.openalex_id else None
    return Packet(
        rank=rank,
        paper_id=paper.id,
        **paper.model_dump(include={"title", "openalex_id", "doi", "authors", "year", "venue", "source_id"}),
        url=paper.open_access_url or (f"https://doi.org/{paper.doi}" if paper.doi else record),
        relation=placed.relation,
        key_finding=placed.key_finding,
        method=design.name if design else None,
        why=placed.why or "A reviewer placed it here.",
        limitations=list(filter(None, limitations)),
        verification=check,
    )
