"""Makes one paper of its duplicates, and of a preprint and its article."""

from collections.abc import Iterable, Iterator

from rapidfuzz.fuzz import token_set_ratio

from research_assets.kinds.literature.models import Paper
from research_assets.kinds.literature.providers.service import family_name
from research_assets.text.folding import letters_of

_SHORTEST_TELLING_TITLE = 30
_ALIKE = 80
_YEARS_TO_PRINT = 3


def merged(records: Iterable[Paper], known: Iterable[Paper] = ()) -> list[Paper]:
    """In the order found, without those that are among the `known`."""
    papers = [paper.model_copy(deep=True) for paper in known]
    first_new = len(papers)
    places = {key: place for place, paper in enumerate(papers) for key in _keys(paper)}
    by_authors: dict[tuple[str, ...], list[int]] = {}
    for place, paper in enumerate(papers):
        by_authors.setdefault(_authors(paper), []).append(place)
    for record in records:
        same_authors = by_authors.get(_authors(record), ()) if record.authors else ()
        alike = (place for place in same_authors if _is_its_preprint(record, papers[place]))
        place = next((places[key] for key in _keys(record) if key in places), next(alike, len(papers)))
        if place == len(papers):
            papers.append(record)
            by_authors.setdefault(_authors(record), []).append(place)
        else:
            papers[place] = _joined(papers[place], record)
        for key in _keys(record):
            places.setdefault(key, place)
    return papers[first_new:]


def is_preprint(paper: Paper) -> bool:
    return paper.type == "preprint" or (paper.doi or "").startswith("10.48550/")


def _keys(paper: Paper) -> Iterator[str]:
    yield from filter(None, (paper.doi, paper.openalex_id, paper.id, *paper.also_known_as))
    if len(title := letters_of(paper.title)) >= _SHORTEST_TELLING_TITLE:
        yield f"{title} {paper.year}"


def _authors(paper: Paper) -> tuple[str, ...]:
    return tuple(map(family_name, paper.authors[:3]))


def _is_its_preprint(one: Paper, other: Paper) -> bool:
    """A title often changes on the way to print."""
    if is_preprint(one) == is_preprint(other) or abs((one.year or 0) - (other.year or 0)) > _YEARS_TO_PRINT:
        return False
    return token_set_ratio(one.title.lower(), other.title.lower()) >= _ALIKE


def _joined(first: Paper, later: Paper) -> Paper:
    """The article's details outrank the preprint's. The id stays, so that a score stays with its paper."""
    main, other = (later, first) if is_preprint(first) and not is_preprint(later) else (first, later)
    paper = main.model_copy(update={name: value for name, value in other if value and not getattr(main, name)})
    paper.id, paper.type = first.id, main.type or (None if is_preprint(other) else other.type)
    paper.source_id = main.source_id if main.abstract else other.source_id
    paper.origins = [*first.origins, *(origin for origin in later.origins if origin not in first.origins)]
    names = (*first.also_known_as, *later.also_known_as, later.id, other.doi, other.openalex_id)
    paper.also_known_as = [n for n in dict.fromkeys(names) if n and n not in (paper.id, paper.doi, paper.openalex_id)]
    return paper
