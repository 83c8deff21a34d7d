"""ranked.json and findings.json: the reading list, and its check against Crossref."""

from functools import partial
from typing import Literal

from pydantic import BaseModel
from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from research_assets.engine.step import Step
from research_assets.kinds.literature.models.evidence import Findings, Packet, Verification
from research_assets.kinds.literature.models.judgements import Ranked, RankedPaper, Score, Screen, Shortlist
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.flow import drop_unlisted, flow_of
from research_assets.kinds.literature.phases.judging import for_the_model, if_supported
from research_assets.kinds.literature.phases.screening import as_batch
from research_assets.kinds.literature.pools import by_id
from research_assets.kinds.literature.providers import crossref
from research_assets.kinds.literature.providers.service import family_name
from research_assets.kinds.literature.reading.abstracts import says
from research_assets.kinds.literature.reading.duplicates import is_preprint
from research_assets.kinds.literature.reading.studies import design_in, key_finding
from research_assets.models.findings import Reader
from research_assets.providers.access import concurrently
from research_assets.providers.asking import Instructions
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import is_verbatim
from research_assets.text.folding import fold, letters_of

Relation = Literal["direct", "partial", "background"]

_RELATIONS: tuple[Relation, ...] = ("background", "background", "partial", "direct")
_WRITER: Reader = "language_model"
_READERS: dict[str, Reader] = {"builtin": "rules", "model": _WRITER, "agent": _WRITER, "reviewer": "user"}
_MIN_TITLE_SIMILARITY = 90


class _Placed(BaseModel):
    paper_id: str
    relation: Relation
    key_finding: str | None
    why: str


class _Order(BaseModel):
    papers: list[_Placed]


_RERANKING = Instructions(
    "Order the papers by how well they answer the question, best first. For each give its relation to the question, "
    "as why one short sentence on what the paper did or found that bears on the question, and as key_finding one "
    "sentence copied exactly from its abstract, or null.",
    _Order,
    skill="screening papers",
)


def rerank(task: ScanTask, papers: dict[str, Paper], screened: Screen, shortlist: Shortlist, step: Step) -> Ranked:
    scores = {entry.paper_id: entry for entry in screened.scores}
    listed = [papers[paper_id] for paper_id in shortlist.paper_ids if paper_id in papers and paper_id in scores]
    reader, wanted = _reader_of(step), {paper.id for paper in listed[: max(task.config.top, len(screened.kept))]}
    by_score = concurrently(
        lambda p: placed_by_score(p, scores[p.id], reader if p.id in wanted else None), listed, at_once=4
    )
    placed = {each.paper_id: each for each in by_score}
    what, readable, ordered = "The language model's rerank", for_the_model(listed, step), []
    models = step.models(what)
    for batch, answer in step.language_model.ask_in_batches(what, _RERANKING, readable, partial(as_batch, task)):
        own = {paper.id: placed[paper.id] for paper in batch}
        for each in answer.papers if answer else ():
            if each.paper_id not in own:
                step.language_model.refuse(what, "named an unknown paper, or one twice")
                continue
            paper, entry = papers[each.paper_id], own.pop(each.paper_id)
            # A part of a sentence can be verbatim, and yet say the opposite.
            if (found := each.key_finding) and not (
                is_verbatim(found, paper.abstract or "") and says(paper, found, models)
            ):
                step.language_model.refuse(f"A finding of “{paper.title[:80]}”", "quoted what the abstract lacks")
            else:
                said = each.model_dump(exclude={"relation"} if scores[paper.id].is_decided else None)
                said["why"] = why = if_supported(step, paper, each.why)
                readers = {"key_finding_by": _WRITER if found else None, "why_by": _WRITER if why else None}
                entry = entry.model_copy(update={"by": "model", **readers, **said})
            ordered.append(entry)
        ordered += own.values()
    step.language_model.note_unanswered(what, sum(each.by != "model" for each in ordered), len(ordered))
    # A paper that the model may not read keeps its place.
    read, in_turn = {each.paper_id for each in ordered}, iter(ordered)
    ordered = [next(in_turn) if key in read else each for key, each in placed.items()]
    ordered.sort(key=lambda each: not scores[each.paper_id].is_kept)
    return Ranked(mission_id=task.mission_id, papers=ordered, **step.completeness())


def _reader_of(step: Step) -> LocalModels:
    """The demo too reads, if the model is there."""
    return step.models("The key findings and designs") or LocalModels(step.evidence, may_download=False)


def placed_by_score(paper: Paper, entry: Score, models: LocalModels | None = None) -> RankedPaper:
    found, reader = key_finding(paper, models)
    return RankedPaper(
        paper_id=paper.id,
        by="builtin",
        relation=_RELATIONS[entry.score],
        key_finding=found,
        key_finding_by=reader,
        why=entry.reason,
        why_by=_READERS[entry.by] if entry.reason else None,
    )


def reading_list(
    task: ScanTask, papers: dict[str, Paper], screened: Screen, ranked: Ranked, models: LocalModels | None = None
) -> list[RankedPaper]:
    """Every paper that a reviewer kept, and as many of the best others as `top` leaves room for."""
    decided = {e.paper_id: e for e in screened.scores if e.is_decided and e.paper_id in papers}
    placed = {each.paper_id: each for each in ranked.papers if each.paper_id in papers}
    kept = [key for key, entry in decided.items() if entry.is_kept]
    placed |= {key: placed_by_score(papers[key], decided[key], models) for key in kept if key not in placed}
    # What a reviewer scored as background is listed only where a reviewer has also placed it.
    others = [k for k, p in placed.items() if k not in decided or (decided[k].score == 1 and p.by == "reviewer")]
    wanted = {*kept, *others[: max(task.config.top - len(kept), 0)]}
    return [each for key, each in placed.items() if key in wanted]


def gather_findings(
    step: Step, task: ScanTask, pool: Pool, expanded: Expanded, screened: Screen, ranked: Ranked
) -> Findings:
    earlier, papers = step.earlier(Findings), by_id(pool, expanded)
    chosen = reading_list(task, papers, screened, ranked, models := _reader_of(step))
    checks = _verified([papers[each.paper_id] for each in chosen], step, earlier.packets if earlier else [])
    checked = sorted(zip(chosen, checks, strict=True), key=lambda pair: pair[1].retracted and pair[0].by != "reviewer")
    packets = [packet_of(rank, papers[each.paper_id], each, check) for rank, (each, check) in enumerate(checked, 1)]
    designs = concurrently(lambda packet: design_in(papers[packet.paper_id], models), packets, at_once=4)
    packets = [packet.model_copy(update={"method": design}) for packet, design in zip(packets, designs, strict=True)]
    cited, listed = {packet.source_id for packet in packets}, {packet.paper_id for packet in packets}
    flow = flow_of(task, pool, expanded, screened, listed)
    drop_unlisted(step, task, screened, listed)
    sources = {source.id: source for source in (*pool.sources, *expanded.sources) if source.id in cited}
    return Findings(
        mission_id=task.mission_id, packets=packets, flow=flow, sources=list(sources.values()), **step.completeness()
    )


def _verified(papers: list[Paper], step: Step, earlier: list[Packet]) -> list[Verification]:
    """Where Crossref cannot be asked, its earlier word on a DOI stands."""
    known = {packet.doi: packet.verification for packet in earlier if packet.verification.by}
    records: dict[str | None, Paper] = {}
    failures: dict[str | None, str] = {None: "it has no DOI to check"}
    for dois, found in crossref.registered(step.access, [paper.doi for paper in papers if paper.doi]):
        records |= {record.doi: record for record in found.papers if record.doi}
        if found.entry.failed:
            step.note_failure("The check of DOIs and retractions", found.entry)
            failures |= dict.fromkeys(dois, f"Crossref could not be asked: {found.entry.reason}")

    def check(paper: Paper) -> Verification:
        if record := records.get(paper.doi):
            differing, retracted = _mismatches(paper, record), paper.retracted or record.retracted
            return Verification(
                verified=not differing, retracted=retracted, notices=record.notices, by="crossref", mismatches=differing
            )
        if paper.doi not in failures:
            why = "Crossref does not hold its DOI, as with arXiv's and some publishers'"
            return Verification(retracted=paper.retracted, by="crossref", mismatches=[why])
        last = known.get(paper.doi) or Verification(mismatches=[failures[paper.doi]])
        return last.model_copy(update={"retracted": last.retracted or paper.retracted})

    return list(map(check, papers))


def _mismatches(paper: Paper, record: Paper) -> list[str]:
    found = []
    if token_set_ratio(fold(paper.title), fold(record.title), processor=default_process) < _MIN_TITLE_SIMILARITY:
        found.append(f"Crossref has the title “{record.title}”")
    # A paper is often online a year before it is in print.
    if paper.year and record.year and abs(paper.year - record.year) > 1:
        found.append(f"Crossref has the year {record.year}")
    if paper.authors and record.authors and family_name(paper.authors[0]) not in letters_of(" ".join(record.authors)):
        found.append(f"Crossref has the first author {record.authors[0]}")
    return found


def packet_of(rank: int, paper: Paper, placed: RankedPaper, check: Verification) -> Packet:
    limitations = [
        f"Its publisher's notice: {check.warning}." if check.notices else "It has been retracted." * check.retracted,
        "A preprint, which may not have been reviewed." * is_preprint(paper),
    ]
    return Packet(
        rank=rank,
        paper_id=paper.id,
        **paper.model_dump(include={"title", "openalex_id", "doi", "authors", "year", "venue", "source_id"}),
        url=paper.link,
        **placed.model_dump(include={"relation", "key_finding", "key_finding_by", "why", "why_by"}),
        method=None,
        limitations=list(filter(None, limitations)),
        verification=check,
    )
