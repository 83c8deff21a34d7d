"""arXiv. It answers in Atom, three seconds apart, and takes bare words as alternatives."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import Found, Service, Years, new_paper, telling
from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.store.evidence import Reply

PAGE = 50
_ATOM, _ARXIV = "{http://www.w3.org/2005/Atom}", "{http://arxiv.org/schemas/atom}"
_OPERATORS = {"AND": "AND", "OR": "OR", "NOT": "ANDNOT"}
_NUMBER = re.compile(r"(?:/arxiv\.org/(?:abs|pdf)/|10\.48550/arxiv\.)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})")
_TOKEN = re.compile(r"""["“„][^"“”]*["“”]|[()]|\w+(?:[-.]\w+)*""")


def parse(body: bytes) -> list[Paper] | None:
    try:
        feed = ElementTree.fromstring(body)
    except (ParseError, DefusedXmlException):
        return None
    entries = feed.findall(f"{_ATOM}entry")
    # An error is an entry too, at times with the status 200.
    if feed.tag != f"{_ATOM}feed" or any(entry.findtext(f"{_ATOM}title") == "Error" for entry in entries):
        return None
    return list(filter(None, map(_paper, entries)))


def search(access: Access, query: Query, years: Years, page: int = 1) -> Found:
    expression = _expression(query)
    if years.first or years.last:
        expression = f"({expression}) AND submittedDate:[{years.first or 1900}01010000 TO {years.last or 2200}12312359]"
    params = {"search_query": expression, "start": str((page - 1) * PAGE), "max_results": str(PAGE)}
    service = Service("arxiv", "arXiv", "https://export.arxiv.org/api", parse, interval_s=3, refusal=_refusal)
    return service.ask(access, query.text, "/query", params)


def number_of(paper: Paper) -> str | None:
    """The id of its copy at arXiv, which may be the preprint of an article."""
    found = _NUMBER.search(" ".join(filter(None, (paper.open_access_url, paper.doi, *paper.also_known_as))))
    return found and found[1]


def full_text(access: Access, number: str) -> Entry:
    """The PDF, which every paper has. Asking for the HTML first would double the wait."""
    service = Service("arxiv", "arXiv", "https://export.arxiv.org", parse, interval_s=3, refusal=_refusal)
    return service.download(access, number, f"/pdf/{number}")


def _refusal(response: http.Response) -> Reply | None:
    """It throttles with 406 too, and asks programs to stop at a 403."""
    if response.status in (403, 406):
        return replace(http.status_failure(429, "arXiv"), reason=f"arXiv is limiting requests (HTTP {response.status})")
    return None


def _expression(query: Query) -> str:
    if query.kind == "semantic":
        return " OR ".join(_terms(re.findall(r"\w+", query.text)))
    return _group(iter(_TOKEN.findall(query.text)))


def _group(tokens: Iterator[str], *, is_nested: bool = False) -> str:
    """The tokens up to the closing bracket, in arXiv's syntax. An operator that lacks an operand is left out."""
    runs: list[tuple[str, list[str]]] = [("AND", [])]
    for token in tokens:
        if token == ")" and is_nested:
            break
        if token in _OPERATORS:
            runs.append((_OPERATORS[token], []))
        elif token != ")":
            runs[-1][1].append(f"({_group(tokens, is_nested=True)})" if token == "(" else token)
    operands = [(operator, terms) for operator, run in runs if (terms := _terms(run))]
    # ANDNOT needs something before it.
    first = next((at for at, (operator, _) in enumerate(operands) if operator != "ANDNOT"), None)
    if first is None:
        return ""
    parts = []
    for operator, terms in (*operands[first:], *operands[:first]):
        parts += [operator, f"({' AND '.join(terms)})" if len(terms) > 1 and len(operands) > 1 else " AND ".join(terms)]
    return " ".join(parts[1:])


def _terms(tokens: list[str]) -> list[str]:
    """Each as a word or a phrase in any field. A group stays as it is."""
    terms = []
    for token in telling(tokens):
        if words := " ".join(re.findall(r"\w+", token)):
            terms.append(token if token[0] == "(" else f'all:"{words}"' if " " in words else f"all:{words}")
    return terms


def _paper(entry: Element) -> Paper | None:
    number = re.sub(r"v\d+$", "", (entry.findtext(f"{_ATOM}id") or "").partition("/abs/")[2])
    preprint, published = f"10.48550/arxiv.{number}".lower(), entry.findtext(f"{_ARXIV}doi")
    year = (entry.findtext(f"{_ATOM}published") or "")[:4]
    return new_paper(
        entry.findtext(f"{_ATOM}title") if number else None,
        doi=preprint,
        also_known_as=[published.lower()] if published else [],
        authors=[author.findtext(f"{_ATOM}name") or "" for author in entry.findall(f"{_ATOM}author")],
        year=int(year) if year.isdecimal() else None,
        venue="arXiv",
        type="preprint",
        abstract=entry.findtext(f"{_ATOM}summary"),
        open_access_url=f"https://arxiv.org/abs/{number}",
    )
