"""Makes sense of what a reviewer, a script or an agent wrote into the scan's files."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from research_assets.engine.kind import Amended, JsonPath
from research_assets.engine.phase import Editing
from research_assets.engine.results import Results
from research_assets.kinds.literature.decisions import as_a_reviewers, as_an_agents, changing_votes, voted
from research_assets.kinds.literature.models.evidence import Findings
from research_assets.kinds.literature.models.judgements import Ranked, Screen
from research_assets.kinds.literature.models.papers import Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.models.state import Edit
from research_assets.store.documents import Json

Listing = TypeVar("Listing", Ranked, Findings)
_POOLS = ("candidates.json", "expanded.json")


def take_in_other_files(results: Results, take_in: Callable[[Amended], None]) -> None:
    from research_assets.kinds.literature.planning import changed_inputs

    if amended := changed_inputs(results):
        take_in(amended)
    with changing_votes(results.run_dir) as votes:
        if votes and (screened := results.get(Screen)):
            entries = {entry.paper_id: entry for entry in screened.scores}
            # Moved to the end one by one, so that edits.json has them in the order in which they were made.
            for paper_id, entry in voted(entries, votes).items():
                del entries[paper_id]
                entries[paper_id] = entry
            votes[:] = [vote for vote in votes if vote.paper_id not in entries]
            screened = screened.model_copy(update={"scores": list(entries.values())})
            take_in(Amended(screened, "Took in your screening decisions."))


def dangling_references(data: Json, files: Mapping[str, Json]) -> Iterator[tuple[JsonPath, str]]:
    papers = {str(each.get("id")): each for name in _POOLS for each in _objects(files.get(name, {}).get("papers"))}
    criteria = {str(each.get("id")) for each in _objects(files.get("task.json", {}).get("criteria"))}
    for key in ("scores", "papers", "packets", "queries"):
        seen = set()
        for index, entry in enumerate(_objects(data.get(key))):
            paper_id, finding = entry.get("paper_id"), entry.get("key_finding")
            if isinstance(paper_id, str) and papers:
                if paper_id not in papers or paper_id in seen:
                    fault = "appears twice" if paper_id in seen else "is in neither candidates.json nor expanded.json"
                    yield (key, index, "paper_id"), f"the paper {paper_id!r} {fault}"
                elif isinstance(finding, str) and finding not in str(papers[paper_id].get("abstract")):
                    yield (key, index, "key_finding"), f"“{finding[:60]}” is not in the abstract of {paper_id}"
                seen.add(paper_id)
            named = entry.get("criteria") if key == "scores" else [entry.get("criterion")]
            for name in named if isinstance(named, list) and criteria else ():
                if isinstance(name, str) and name not in criteria:
                    yield (key, index), f"task.json has no criterion {name!r}"
    for index, paper_id in enumerate(ids if isinstance(ids := data.get("paper_ids"), list) and papers else ()):
        if str(paper_id) not in papers:
            yield ("paper_ids", index), f"the paper {paper_id!r} is in neither candidates.json nor expanded.json"


def _objects(value: object) -> list[Json]:
    return [each if isinstance(each, dict) else {} for each in value] if isinstance(value, list) else []


def _read_anew(task: ScanTask, before: ScanTask, _: list[Edit]) -> ScanTask:
    from research_assets.kinds.literature.planning import planned_anew

    return planned_anew(task, before)


def _with_ids(pool: Pool, _before: Pool, _: list[Edit]) -> Pool:
    from research_assets.kinds.literature.providers.service import paper_id

    for paper in pool.papers:
        paper.id = paper.id or paper_id(paper)
    return pool


def _marked_as_own(edited: Listing, before: Listing, _: list[Edit]) -> Listing:
    """Credits the user with each key finding and reason that they changed."""
    now, earlier = (each.papers if isinstance(each, Ranked) else each.packets for each in (edited, before))
    written = {each.paper_id: (each.key_finding, each.why) for each in earlier}
    for each in now:
        finding, why = written.get(each.paper_id, (None, ""))
        if each.key_finding != finding:
            each.key_finding_by = "user"
        if each.why != why:
            each.why_by = "user"
    return edited


TASK: Editing[ScanTask] = Editing(complete=_read_anew)
POOL: Editing[Any] = Editing(complete=_with_ids)
BY_PAPER: Editing[Findings] = Editing(complete=_marked_as_own, identifying_keys=("paper_id",))
RANKED: Editing[Ranked] = Editing(complete=_marked_as_own, identifying_keys=("paper_id",), judged=True)
SCREEN: Editing[Screen] = Editing(
    complete=as_a_reviewers,
    derive=lambda screened, _task, _step: screened.in_order(),
    sign=as_an_agents,
    identifying_keys=("paper_id", "name"),
    derived_keys=("chance", "title", "turn"),
    pinned_keys=("score", "by", "excluded_by"),
    keeps_order=False,
    judged=True,
)
