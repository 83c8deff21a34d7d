"""Semantic Scholar. It knows no operators, and callers without a key share one small allowance."""

import re
from urllib.parse import quote

from pydantic import AliasChoices, AliasPath, Field, OnErrorOmit

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import Found, Service, Years, new_paper
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel, Text, WholeNumber
from research_assets.settings import reveal
from research_assets.store.evidence import Reply

PAGE = 100
_FIELDS = "title,abstract,year,venue,authors,externalIds,citationCount,openAccessPdf"


class _ScholarAuthor(ReplyModel):
    name: Text = ""


class _ScholarRecord(ReplyModel):
    title: Text = ""
    abstract: Text = ""
    year: WholeNumber | None = None
    venue: Text = ""
    authors: list[OnErrorOmit[_ScholarAuthor]] = Field(default_factory=list)
    doi: Text = Field("", validation_alias=AliasPath("externalIds", "DOI"))
    arxiv: Text = Field("", validation_alias=AliasPath("externalIds", "ArXiv"))
    cited_by: WholeNumber | None = Field(None, validation_alias="citationCount")
    free_url: Text = Field("", validation_alias=AliasPath("openAccessPdf", "url"))


class _Row(_ScholarRecord):
    linked: _ScholarRecord | None = Field(None, validation_alias=AliasChoices("citedPaper", "citingPaper"))


class _Rows(ReplyModel):
    total: WholeNumber | None = None
    data: list[OnErrorOmit[_Row]] | None = None


def parse(body: bytes) -> list[Paper] | None:
    """An empty search has no `data`. Links whose `data` is null are withheld, which is not the same as none."""
    reply = _Rows.from_body(body)
    if reply.data is None:
        return None if reply.total is None else []
    return list(filter(None, (_paper(row.linked or row) for row in reply.data)))


def search(access: Access, query: Query, years: Years, page: int = 1) -> Found:
    positive = re.split(r"\bNOT\b", query.text)[0]
    text = " ".join(re.sub(r'\b(?:AND|OR)\b|[-"()]', " ", positive).split())[:300]
    params = {"query": text, "fields": _FIELDS, "limit": str(PAGE), "offset": str((page - 1) * PAGE)}
    if years.first or years.last:
        params["year"] = f"{years.first or ''}-{years.last or ''}"
    return _service(access, "search").ask(access, text, "/paper/search", params)


def linked(access: Access, doi: str, direction: str) -> Found:
    """`direction` is `references` or `citations`."""
    path = f"/paper/DOI:{quote(doi, safe='/')}/{direction}"
    params = {"fields": _FIELDS, "limit": str(PAGE)}
    return _service(access, "links").ask(access, f"{direction} of {doi}", path, params)


def _service(access: Access, endpoint: str) -> Service:
    key = reveal(access.settings.semantic_scholar_api_key)
    return Service(
        name="semanticscholar",
        title="Semantic Scholar",
        usual_url="https://api.semanticscholar.org/graph/v1",
        parse=parse,
        interval_s=1,
        endpoint=endpoint,
        headers={"x-api-key": key} if key else {},
        refusal=_refusal,
    )


def _refusal(response: http.Response) -> Reply | None:
    if response.status == 403:
        return Reply.fix_and_resume("Semantic Scholar refused the key", "Correct SEMANTIC_SCHOLAR_API_KEY")
    if response.status == 200 and re.search(rb'"data"\s*:\s*null', response.body):
        return Reply("give_up", reason="the publisher has Semantic Scholar withhold these links")
    return None


def _paper(record: _ScholarRecord) -> Paper | None:
    preprint = f"10.48550/arxiv.{record.arxiv}".lower() if record.arxiv else ""
    return new_paper(
        record.title,
        doi=record.doi or preprint,
        also_known_as=[preprint] if preprint and record.doi else [],
        authors=[author.name for author in record.authors],
        year=record.year,
        venue=record.venue or None,
        abstract=record.abstract,
        open_access_url=record.free_url or None,
        cited_by=record.cited_by,
    )
