"""Makes one paper of its duplicates, and of a preprint and its article. In doubt, two records stay two papers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.fuzz import ratio, token_set_ratio

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.reading.authors import name_parts
from research_assets.store.documents import digest
from research_assets.text.folding import fold, letters_of

_MIN_TELLING_TITLE = 30
_ALIKE = 80
_MISSPELT = 96
_YEARS_TO_PRINT = 3
_MAX_COMPARED = 40
_OPENING_CHARS = 300
# arXiv, bioRxiv and medRxiv, Research Square, SSRN, Preprints.org, and OSF's servers.
_PREPRINT_DOI = re.compile(r"10\.(?:48550/|1101/\d|21203/|2139/ssrn|20944/|312\d\d/osf)")
_letters = lru_cache(maxsize=50_000)(letters_of)


def merged(records: Iterable[Paper], known: Iterable[Paper] = ()) -> list[Paper]:
    """In the order found, without those that are among the `known`. Of two papers with one id, the first keeps it."""
    papers = [paper.model_copy(deep=True) for paper in known]
    first_new = len(papers)
    places: dict[object, dict[int, None]] = defaultdict(dict)
    owners: dict[str, int] = {}

    def index(record: Paper, place: int) -> None:
        for key in _keys(record):
            if len(places[key]) < _MAX_COMPARED:
                places[key][place] = None
        for name in (papers[place].id, *papers[place].also_known_as):
            owners.setdefault(name, place)

    for place, paper in enumerate(papers):
        index(paper, place)
    for record in records:
        near = dict.fromkeys(place for key in _keys(record) for place in places.get(key, ()))
        place = next((place for place in near if _is_same(record, papers[place])), len(papers))
        # A decision is kept under an id, so no two papers may answer to one.
        own_id = record.id
        while owners.get(own_id, place) != place:
            telling = record.doi or [record.year, record.venue, record.volume, record.pages, record.abstract]
            own_id = f"p{digest([own_id, telling, record.pmid])[:10]}"
        own = record if own_id == record.id else record.model_copy(update={"id": own_id})
        papers[place : place + 1] = [_joined(papers[place], own) if place < len(papers) else own]
        index(record, place)
    return papers[first_new:]


def is_preprint(paper: Paper) -> bool:
    return paper.type == "preprint" or bool(_PREPRINT_DOI.match(paper.doi or ""))


def _keys(paper: Paper) -> list[object]:
    """What a duplicate may share with it, the most telling first."""
    title, authors = _letters(paper.title), _families(paper)
    names = (paper.openalex_id, paper.doi, paper.pmid, *paper.also_known_as, paper.id)
    return [(title, paper.doi, authors[:1], paper.year), *filter(None, (*names, title, authors))]


def _families(paper: Paper) -> tuple[str, ...]:
    return tuple(map(_family, paper.authors[:3]))


@lru_cache(maxsize=50_000)
def _family(author: str) -> str:
    return letters_of(name_parts(author)[0].rpartition(" ")[2])


def _is_same(one: Paper, other: Paper) -> bool:
    if one.openalex_id and one.openalex_id == other.openalex_id:
        return True
    if one.doi in other.also_known_as or other.doi in one.also_known_as or one.openalex_id in other.also_known_as:
        return True
    if is_preprint(one) != is_preprint(other) and _is_its_preprint(one, other):
        return True
    if _differ(_own_doi(one), _own_doi(other)):
        return False
    if (one.doi and one.doi == other.doi) or (one.pmid and one.pmid == other.pmid):
        return _is_same_title(one, other) or _is_retitled(one, other)
    if _differ(one.pmid, other.pmid):
        return False
    if not _is_same_title(one, other):
        # An id follows from a title, so this is a paper whose title has changed since.
        return one.id in (other.id, *other.also_known_as)
    return _is_same_printing(one, other)


def _own_doi(paper: Paper) -> str | None:
    """Without a preprint's version. Cochrane's register gives its own DOI to other journals' papers."""
    doi = re.sub(r"[/._]v\d+$", "", paper.doi or "") if is_preprint(paper) else paper.doi or ""
    return None if doi.startswith("10.1002/central/") else doi


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _is_same_title(one: Paper, other: Paper) -> bool:
    """But for case, signs and a slip in spelling."""
    first, second = _letters(one.title) or one.title, _letters(other.title) or other.title
    if first == second or ratio(first, second) < _MISSPELT:
        return first == second
    # A word more or less is no slip, nor is another number: "Part II", "type 2", "in women".
    words, others = (re.findall(r"[^\W_]+", fold(paper.title)) for paper in (one, other))
    changed = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    return len(words) == len(others) and all(a.isalpha() and a[:4] == b[:4] and len(a) > 4 for a, b in changed)


def _have_other_authors(one: Paper, other: Paper) -> bool:
    """Sources disagree on which of a name's words is the family's, so any word will do."""
    if not (one.authors and other.authors):
        return False
    first, second = one.authors[0], other.authors[0]
    return _family(first) not in _letters(second) and _family(second) not in _letters(first)


def _is_retitled(one: Paper, other: Paper) -> bool:
    """Whether two titles under one DOI are one paper's. A book's chapters share one, as do a meeting's abstracts."""
    if _have_other_authors(one, other) or "book-chapter" in (one.type, other.type):
        return False
    shorter, longer = sorted((_letters(one.title), _letters(other.title)), key=len)
    is_translated = one.title.startswith("[") != other.title.startswith("[")
    are_imported = all(any(origin.way == "import" for origin in paper.origins) for paper in (one, other))
    is_cut = shorter in longer and not _differ(_parts(one), _parts(other))
    return is_cut or is_translated or not are_imported or _is_same_abstract(one, other)


def _is_same_printing(one: Paper, other: Paper) -> bool:
    """Whether one title is one paper, with no identifier to say so."""
    years = abs(one.year - other.year) if one.year and other.year else 0
    if years > 1 or _have_other_authors(one, other):
        return False
    if _is_same_abstract(one, other):
        return True
    mine, theirs = ([re.findall(r"\d+", text or "")[:1] for text in (p.volume, p.pages)] for p in (one, other))
    if any(map(_differ, mine, theirs)) or (years and not (all(mine) and mine == theirs)):
        return False
    if one.authors and other.authors:
        return True
    is_telling = len(_letters(one.title)) >= _MIN_TELLING_TITLE or (one.year, one.venue) == (other.year, other.venue)
    return is_telling and not (one.abstract and other.abstract and ratio(one.abstract, other.abstract) < _ALIKE)


def _is_same_abstract(one: Paper, other: Paper) -> bool:
    first, second = (letters_of((p.abstract or "")[: 2 * _OPENING_CHARS])[:_OPENING_CHARS] for p in (one, other))
    return bool(first) and first == second


def _is_its_preprint(one: Paper, other: Paper) -> bool:
    """A title often changes on the way to print, and so may the list of authors."""
    if abs((one.year or 0) - (other.year or 0)) > _YEARS_TO_PRINT or _differ(_parts(one), _parts(other)):
        return False
    if one.authors and _families(one) == _families(other):
        return token_set_ratio(one.title.lower(), other.title.lower()) >= _ALIKE
    is_telling = len(_letters(one.title)) >= _MIN_TELLING_TITLE
    return is_telling and _is_same_title(one, other) and not _have_other_authors(one, other)


def _parts(paper: Paper) -> list[str]:
    return re.findall(r"\bpart (\w+)", paper.title.lower())


def _joined(first: Paper, later: Paper) -> Paper:
    """The article's details outrank the preprint's. The id stays, so that a score stays with its paper."""
    main, other = (later, first) if is_preprint(first) and not is_preprint(later) else (first, later)
    paper = main.model_copy(update={name: value for name, value in other if value and not getattr(main, name)})
    paper.id, paper.type = first.id, main.type or (None if is_preprint(other) else other.type)
    paper.doi = paper.doi if _own_doi(paper) else other.doi or paper.doi
    paper.source_id = main.source_id if main.abstract else other.source_id
    paper.origins = [*first.origins, *(origin for origin in later.origins if origin not in first.origins)]
    paper.tags = list(dict.fromkeys([*first.tags, *later.tags]))
    paper.notes = list(dict.fromkeys([*first.notes, *later.notes]))
    names = (*first.also_known_as, *later.also_known_as, later.id, other.doi, other.openalex_id)
    paper.also_known_as = [n for n in dict.fromkeys(names) if n and n not in (paper.id, paper.doi, paper.openalex_id)]
    return paper
