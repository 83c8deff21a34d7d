"""queries.json and candidates.json: the plan, and what it finds."""

from collections import Counter
from itertools import combinations

from pydantic import BaseModel

from research_assets.engine.step import Step
from research_assets.kinds.literature.models.judgements import Queries, Query
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool, Search
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judging import screened_but_lost
from research_assets.kinds.literature.phases.library import PROFILES, Library
from research_assets.kinds.literature.providers import crossref, openalex
from research_assets.kinds.literature.providers.service import Years
from research_assets.kinds.literature.reading.brief import concepts_of, dois_in
from research_assets.kinds.literature.reading.duplicates import merged
from research_assets.models.sources import Gap
from research_assets.providers.asking import Instructions

_MAX_WORDS = 12


class _Plan(BaseModel):
    queries: list[Query]


_PLANNING = Instructions(
    "Plan searches of scholarly databases for the question. A keyword search requires every word, so keep it to two "
    "to four. A boolean one takes quotes, brackets, AND, OR and NOT: use it for synonyms. A semantic one takes a "
    "sentence. Give the most important first, each with the id of the criterion that it serves, or null.",
    _Plan,
    skill="reading a query",
)


def plan_queries(task: ScanTask, step: Step) -> Queries:
    most = PROFILES[task.config.profile].queries
    data = {"question": task.raw_query, "criteria": [c.model_dump() for c in task.criteria], "at_most": most}
    plan, known = step.language_model.ask("The query plan", _PLANNING, data), {None, *(c.id for c in task.criteria)}
    if plan and not (plan.queries and all(query.criterion in known for query in plan.queries)):
        step.language_model.refuse("The query plan", "was empty or named an unknown criterion")
        plan = None
    distinct = {(query.kind, query.text.lower()): query for query in (plan.queries if plan else _built_in(task))}
    return Queries(mission_id=task.mission_id, queries=list(distinct.values())[:most], **step.completeness())


def _built_in(task: ScanTask) -> list[Query]:
    """From strict to loose, since a question typed into a search that requires every word finds nothing."""
    concepts = concepts_of(task.raw_query)[:6]
    words = list(dict.fromkeys(word for concept in concepts for word in concept.split()))[:_MAX_WORDS]
    wanted = [criterion for criterion in task.criteria if not criterion.excludes]

    def serving(text: str) -> str | None:
        return next((criterion.id for criterion in wanted if criterion.text in text), None)

    groups = " AND ".join(f"({' OR '.join(concept.split())})" for concept in concepts)
    pairs = [f"{first} {second}" for first, second in combinations(concepts, 2)]
    stated = [
        Query(text=f"{' '.join(words)} {criterion.text}"[:1000], kind="semantic", criterion=criterion.id)
        for criterion in wanted
        if criterion.text not in concepts
    ]
    return [
        Query(text=task.raw_query, kind="semantic"),
        Query(text=" OR ".join(words)[:1000], kind="boolean"),
        Query(text=groups[:1000], kind="boolean"),
        Query(text=" ".join(words)[:1000]),
        *stated[:2],
        *(Query(text=text, criterion=serving(text)) for text in [*pairs[:3], *sorted(concepts, key=len, reverse=True)]),
        *stated[2:],
    ]


def retrieve(step: Step, task: ScanTask, plan: Queries) -> Pool:
    """What the plan finds, and every earlier candidate that a reviewer has scored."""
    library, earlier, expanded = Library(task, step), step.earlier(Pool), step.latest(Expanded)
    for gap in task.import_gaps:
        step.note(gap)
    found = library.search(plan.queries, paged=library.profile.second_pages, elsewhere=library.profile.elsewhere)
    records = [*_seeds(library), *task.imported, *found]
    papers = merged(records)
    # A scored paper of the expansion moves here if a namesake would take its id.
    ids = {name for paper in papers for name in (paper.id, *paper.also_known_as)}
    displaced = [p for p in screened_but_lost(step, expanded, papers) if ids & {p.id, *p.also_known_as}]
    if lost := [*screened_but_lost(step, earlier, papers), *displaced]:
        # They come first, so that they keep the ids that their scores name.
        papers = merged(records := [*lost, *records])
    files = Counter(origin.source for paper in task.imported for origin in paper.origins[:1])
    for name, count in files.items():
        library.searches.append(Search(source=name, way="import", query="", searched_on=step.today, records=count))
    return Pool(
        mission_id=task.mission_id,
        papers=papers,
        records=len(records),
        searches=library.searches,
        sources=library.sources_of(papers, [source for pool in (earlier, expanded) if pool for source in pool.sources]),
        **step.completeness(),
    )


def why_no_papers(pool: Pool, step: Step) -> str | None:
    if pool.papers:
        return None
    asked = [entry for entry in step.evidence.used if entry.kind == "papers"]
    searched = "; ".join(dict.fromkeys(f"“{entry.target[:100]}”" for entry in asked)) or "nothing"
    failures = " ".join(dict.fromkeys(f"{gap.reason}. {gap.remedy}" for gap in pool.gaps))
    advice = failures or "Widen the years, or edit queries.json and resume."
    return f"No papers were found. Searched {', '.join(step.providers.papers)} for: {searched}. {advice}"


def _seeds(library: Library) -> list[Paper]:
    dois, access = dois_in(" ".join(library.task.config.seeds)), library.step.access
    listable = [doi for doi in dois if not {",", "|"} & set(doi)]
    replies = [openalex.listed(access, "doi", listable, Years())] if listable and library.has("openalex") else []
    papers = library.taken(replies, "seed", "")
    missing = sorted(set(dois) - {paper.doi for paper in papers})
    papers += library.taken([found for _, found in crossref.registered(access, missing)], "seed", "")
    for doi in sorted(set(dois) - {paper.doi for paper in papers}):
        library.step.note(Gap(what=f"The seed {doi}", reason="no source has this DOI", remedy="Check its spelling."))
    return papers
