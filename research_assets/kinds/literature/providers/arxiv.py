"""arXiv. It answers in Atom, three seconds apart, and takes bare words as alternatives."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from research_assets.kinds.literature.models import Paper, Query
from research_assets.kinds.literature.providers.service import Found, Service, Years, new_paper
from research_assets.providers.access import Access
from research_assets.text.terms import stop_words

PAGE = 50
_ATOM, _ARXIV = "{http://www.w3.org/2005/Atom}", "{http://arxiv.org/schemas/atom}"
_OPERATORS = {"AND": "AND", "OR": "OR", "NOT": "ANDNOT"}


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
    service = Service("arxiv", "arXiv", "https://export.arxiv.org/api", parse, interval_s=3)
    return service.ask(access, query.text, "/query", params)


def _expression(query: Query) -> str:
    parts: list[str] = []
    tokens = re.findall(r'"[^"]+"|[()]|\w+' if query.kind == "boolean" else r"\w+", query.text)
    for token in (token for token in tokens if token in _OPERATORS or token.lower() not in stop_words()):
        if token in _OPERATORS:
            del parts[len(parts) - (parts[-1:] == ["AND"]) :]
            parts += [_OPERATORS[token]] if parts else []
            continue
        if token != ")" and parts and parts[-1] not in (*_OPERATORS.values(), "("):
            parts.append("OR" if query.kind == "semantic" else "AND")
        parts.append(token if token in "()" else f"all:{token}")
    return " ".join(parts)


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
