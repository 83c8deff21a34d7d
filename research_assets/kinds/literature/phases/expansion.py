"""expanded.json: what the best papers cite, what cites or resembles them, and one more round for a thin criterion."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from research_assets.engine.step import Step
from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judge import best_first
from research_assets.kinds.literature.phases.judging import (
    is_local,
    judge_with,
    learnt_probabilities,
    reviewers_scores,
    score_of,
    screened_but_lost,
    shareable,
)
from research_assets.kinds.literature.phases.library import Library
from research_assets.kinds.literature.phases.screening import THIN, score_for
from research_assets.kinds.literature.providers import openalex, semantic_scholar
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.duplicates import merged
from research_assets.providers.access import concurrently

_EXAMPLES = 40
_TELLING_WORDS = 30
_TITLES = 5
_SEEDS_ELSEWHERE = 3
_MAX_SEEDS = 100
_FROM_REVIEWERS = "the papers that a reviewer kept"


def expand(step: Step, task: ScanTask, pool: Pool) -> Expanded:
    """The first part takes no notice of reviewers, so that a new score repeats none of its requests."""
    library, scores = Library(task, step), reviewers_scores(step, task)
    earlier = step.earlier(Expanded) or Expanded(mission_id=task.mission_id)
    judge = judge_with(step.models("Screening"), task, pool.papers)
    order = best_first(learnt_probabilities(judge, {}))
    best = shareable(step, [pool.papers[place] for place in order[: library.profile.seeds]])
    may_share = step.providers.share_local
    examples = [place for place in order if may_share or not is_local(pool.papers[place])][:_EXAMPLES]
    leading, words = [pool.papers[place] for place in examples], judge.telling_words(examples, _TELLING_WORDS)
    by_words = [Query(text=" OR ".join(words)[:1000], kind="boolean")] if words else []
    steps: list[Callable[[], list[Paper]]] = [
        lambda: _linked(library, best),
        lambda: library.search(by_words, "similar", paged=1, pages=library.profile.similar, elsewhere=0),
        lambda: library.search(_like(leading)[: library.profile.similar], "similar", elsewhere=0),
    ]
    records = [paper for papers in concurrently(lambda work: work(), steps) for paper in papers]
    thin, queries, from_gaps = _gap_round(library, pool.papers, merged(records, pool.papers))
    records += from_gaps
    followed = list(dict.fromkeys([*(paper.id for paper in best), *earlier.expanded_from]))
    # These requests differ from run to run, so a failed one has no earlier answer to fall back on.
    down = set(_unanswered(step))
    # What a reviewer has led to or scored stays, whatever the searches give now.
    in_years = (paper for paper in earlier.papers if library.years.hold(paper.year))
    carried = [p for p in in_years if any(o.via.startswith(_FROM_REVIEWERS) or o.source in down for o in p.origins)]
    records += carried
    lost = screened_but_lost(step, earlier, [*pool.papers, *merged(records, pool.papers)])
    apart = {paper.id for paper in (merged(pool.papers, lost) if lost else pool.papers)}
    superseded = [paper.id for paper in pool.papers if paper.id not in apart and score_of(paper, scores) is None]
    others = [paper for paper in pool.papers if paper.id not in superseded]
    records = [*lost, *records]
    known = [*others, *merged(records, others)]
    kept = [paper for paper in known if (score_of(paper, scores) or 0) >= 2 and paper.id not in followed]
    kept = shareable(step, kept)[:_MAX_SEEDS]
    failures = len(_unanswered(step))
    records += _linked(library, kept, via=_FROM_REVIEWERS)
    # Those that the question's own words ranked lowest show best what the searches missed.
    places = {pool.papers[place].id: rank for rank, place in enumerate(order)}
    unlike = sorted((p for p in kept if may_share or not is_local(p)), key=lambda p: -places.get(p.id, len(places)))
    alike = _like(unlike)[: math.ceil(library.profile.similar / 2)]
    records += library.search(alike, "similar", elsewhere=0, prefix=f"{_FROM_REVIEWERS}: ")
    if len(_unanswered(step)) == failures:
        followed += [paper.id for paper in kept]
    papers = merged(records, others)
    before = [search for search in earlier.searches if search.query.startswith(_FROM_REVIEWERS)]
    # Earlier searches count with the records that they gave, and not with the papers that are left of those.
    merged_before = max(sum(search.records for search in before) - len(carried), 0)
    return Expanded(
        mission_id=task.mission_id,
        papers=papers,
        records=len(records) + merged_before,
        searches=sorted([*before, *library.searches], key=lambda s: (s.searched_on, s.model_dump_json())),
        sources=library.sources_of(papers, earlier.sources),
        expanded_from=followed,
        superseded=superseded,
        gap_queries=queries,
        thin_criteria=thin,
        **step.completeness(),
    )


def _unanswered(step: Step) -> list[str]:
    """The provider of each request so far that failed, and had no earlier answer."""
    return [e.provider for e in step.evidence.used if e.kind == "papers" and e.failed and not e.earlier]


def _like(papers: Sequence[Paper]) -> list[Query]:
    """Searches by meaning, each with a few papers' titles."""
    groups = (papers[at : at + _TITLES] for at in range(0, len(papers), _TITLES))
    return [Query(text=". ".join(paper.title for paper in group)[:1000], kind="semantic") for group in groups]


def _linked(library: Library, seeds: Sequence[Paper], via: str = "the best papers") -> list[Paper]:
    """In both directions. Of their references, those that most of them share."""
    access, ids = library.step.access, [paper.openalex_id for paper in seeds if paper.openalex_id]
    papers = []
    if ids and library.has("openalex"):
        shared = Counter(cited for paper in seeds for cited in paper.references).most_common(openalex.PAGE)
        wanted = [("cites", ids), *([("openalex", [cited for cited, _ in shared])] if shared else [])]
        replies = concurrently(lambda job: openalex.listed(access, *job, library.years), wanted)
        papers = library.taken(replies[:1], "citation", via) + library.taken(replies[1:], "reference", via)
    elif library.has("semanticscholar"):
        for doi in [paper.doi for paper in seeds if paper.doi][:_SEEDS_ELSEWHERE]:
            papers += library.taken([semantic_scholar.linked(access, doi, "citations")], "citation", via)
            papers += library.taken([semantic_scholar.linked(access, doi, "references")], "reference", via)
    return papers


def _gap_round(library: Library, pool: list[Paper], added: list[Paper]) -> tuple[list[str], list[str], list[Paper]]:
    """The criteria that few promising papers bear on, the searches for those, and what they found."""
    task = library.task
    judge = judge_with(library.step.models("Screening"), task, pool, added)
    papers = zip(judge.criteria_met, learnt_probabilities(judge, {}), strict=True)
    counts = Counter(criterion for met, probability in papers if score_for(probability) >= 2 for criterion in met)
    thin = [c for c in task.criteria if not c.excludes and counts[c.id] < THIN][: library.profile.gap_queries]
    subject = max(concepts_of(task.raw_query), key=len, default="")
    queries = [Query(text=f"{c.text} {subject}"[:1000], kind="semantic", criterion=c.id) for c in thin]
    found = library.search(queries)
    found += _linked(library, merged(found, [*pool, *added])[:_SEEDS_ELSEWHERE])
    for paper in found:
        paper.origins = [origin.model_copy(update={"gap_round": True}) for origin in paper.origins]
    return [criterion.id for criterion in thin], [query.text for query in queries], found
