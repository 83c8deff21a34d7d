"""Europe PMC, which includes PubMed."""

import re
from collections.abc import Sequence

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import Found, Service, Years, new_paper, telling
from research_assets.models.evidence import Entry
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel, Text, Texts, WholeNumber
from research_assets.text.terms import words_of

PAGE = 100
_LOOKED_UP_AT_ONCE = 25


class _PmcAuthor(ReplyModel):
    family: Text = Field("", validation_alias="lastName")
    given: Text = Field("", validation_alias="firstName")
    group: Text = Field("", validation_alias="collectiveName")


class _PmcRecord(ReplyModel):
    title: Text = ""
    doi: Text = ""
    source: Text = ""
    pmid: Text = ""
    pmcid: Text = ""
    is_open: Text = Field("", validation_alias="isOpenAccess")
    abstract: Text = Field("", validation_alias="abstractText")
    year: Text = Field("", validation_alias="pubYear")
    venue: Text | None = Field(None, validation_alias=AliasPath("journalInfo", "journal", "title"))
    authors: list[OnErrorOmit[_PmcAuthor]] = Field([], validation_alias=AliasPath("authorList", "author"))
    types: Texts = Field([], validation_alias=AliasPath("pubTypeList", "pubType"))
    cited_by: WholeNumber | None = Field(None, validation_alias="citedByCount")


class _PmcReply(ReplyModel):
    hits: WholeNumber | None = Field(None, validation_alias="hitCount")
    cursor: Text = Field("", validation_alias="nextCursorMark")
    records: list[OnErrorOmit[_PmcRecord]] = Field([], validation_alias=AliasPath("resultList", "result"))


def parse(body: bytes) -> list[Paper] | None:
    """A reply without a count is a failure, whatever its status."""
    reply = _PmcReply.from_body(body)
    return None if reply.hits is None else list(filter(None, map(_paper, reply.records)))


def search(access: Access, query: Query, years: Years, page: int = 1) -> Found:
    if query.kind == "boolean" or (query.kind == "keyword" and re.search(r"\b(?:AND|OR|NOT)\b", query.text)):
        text = re.sub(r"[:\[\]]", " ", query.text)
    else:
        words = words_of(" ".join(telling(re.findall(r"\w+", re.sub(r"\b(?:AND|OR|NOT)\b", "", query.text)))))
        text = (" AND " if query.kind == "keyword" else " OR ").join(words)
    expression = f"TITLE_ABS:({text})"
    if years.first or years.last:
        expression += f" AND PUB_YEAR:[{years.first or 1500} TO {years.last or 2200}]"
    cursor = "*"
    if page > 1:
        before = search(access, query, years, page - 1)
        if not (cursor := _PmcReply.from_body(access.evidence.body(before.entry)).cursor):
            return Found(before.entry)
    params = {"query": expression, "format": "json", "resultType": "core", "pageSize": str(PAGE), "cursorMark": cursor}
    return _service(access).ask(access, query.text, "/search", params)


def open_copies(access: Access, papers: Sequence[Paper]) -> tuple[dict[str, str], list[Entry]]:
    """By paper id, the PMCIDs of those whose full text is open; and the requests that failed."""
    ids = {key: paper.id for paper in papers if (key := paper.doi or paper.pmid) and not re.search(r'["\\]', key)}
    terms = [f"(EXT_ID:{key} AND SRC:MED)" if key.isdecimal() else f'DOI:"{key}"' for key in ids]
    records, failures = [], []
    for start in range(0, len(terms), _LOOKED_UP_AT_ONCE):
        query = " OR ".join(terms[start : start + _LOOKED_UP_AT_ONCE])
        params = {"query": query, "format": "json", "pageSize": str(PAGE)}
        entry = _service(access).ask(access, query[:200], "/search", params, sent=query).entry
        failures += [entry] if entry.failed else []
        records += _PmcReply.from_body(access.evidence.body(entry)).records
    copies = (record for record in records if record.is_open == "Y" and re.fullmatch(r"PMC\d+", record.pmcid))
    return {ids[key]: each.pmcid for each in copies for key in (each.doi.lower(), each.pmid) if key in ids}, failures


def full_text(access: Access, pmcid: str) -> Entry:
    """In JATS."""
    return _service(access).download(access, pmcid, f"/{pmcid}/fullTextXML")


def _service(access: Access) -> Service:
    usual_url = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    return Service("europepmc", "Europe PMC", usual_url, parse, 0.2, access.settings.europepmc_url)


def _paper(record: _PmcRecord) -> Paper | None:
    types = {kind.lower() for kind in record.types}
    secondary = min(types & {"review", "letter", "editorial"}, default=None)
    return new_paper(
        record.title.removesuffix("."),
        doi=record.doi,
        authors=[author.group or f"{author.given} {author.family}" for author in record.authors],
        year=int(record.year) if record.year.isdecimal() else None,
        venue=record.venue,
        type="preprint" if record.source == "PPR" else secondary,
        abstract=record.abstract,
        open_access_url=f"https://europepmc.org/article/PMC/{record.pmcid}" if record.pmcid else None,
        cited_by=record.cited_by,
        retracted="retracted publication" in types,
    )
