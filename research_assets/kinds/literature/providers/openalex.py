"""OpenAlex. A search costs ten of the day's credits, and a list one."""

import re
from collections.abc import Sequence

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import Found, Service, Years, new_paper
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel, Text, Texts, WholeNumber
from research_assets.settings import reveal
from research_assets.store.evidence import Reply

SEARCH_CREDITS = 10
# It does not stop the provider, since what is left may still pay for a list.
_SPENT = Reply(
    "needs_user",
    reason="today's OpenAlex credits are spent",
    remedy="Set OPENALEX_API_KEY, which is free, or run `research resume` after midnight UTC.",
    retryable=True,
)
PAGE = 100
_SEMANTIC_PAGE = 50
_INTERVAL_S, _SLOW_INTERVAL_S = 0.1, 1
_MAX_QUICK_OPERATORS = 5
_MAX_ABSTRACT_WORDS = 5000
_FIELDS = (
    "id,doi,title,publication_year,type,authorships,primary_location,open_access,abstract_inverted_index,"
    "referenced_works,cited_by_count,is_retracted"
)


class _Authorship(ReplyModel):
    name: Text = Field("", validation_alias=AliasPath("author", "display_name"))


class _Work(ReplyModel):
    id: Text = ""
    doi: Text = ""
    title: Text = ""
    publication_year: WholeNumber | None = None
    type: Text | None = None
    authorships: list[OnErrorOmit[_Authorship]] = Field(default_factory=list)
    venue: Text | None = Field(None, validation_alias=AliasPath("primary_location", "source", "display_name"))
    free_url: Text | None = Field(None, validation_alias=AliasPath("open_access", "oa_url"))
    abstract_inverted_index: dict[str, list[int]] = Field(default_factory=dict)
    referenced_works: Texts = Field(default_factory=list)
    cited_by_count: WholeNumber | None = None
    is_retracted: bool = False


class _Works(ReplyModel):
    """Its `meta` is not read: that can hold instructions for agents."""

    results: list[OnErrorOmit[_Work]] | None = None


def parse(body: bytes) -> list[Paper] | None:
    works = _Works.from_body(body).results
    return None if works is None else list(filter(None, map(_paper, works)))


def search(access: Access, query: Query, years: Years, page: int = 1) -> Found:
    # Wildcards, a bar and a word that starts with "!" are refused in any search.
    text = query.text.replace("|", " OR " if query.kind == "boolean" else " ")
    text = " ".join(re.sub(r"[*?]|(?<!\w)!+", " ", text).split())
    is_slow = query.kind == "semantic" or len(re.findall(r"\b(?:AND|OR|NOT)\b", text)) > _MAX_QUICK_OPERATORS
    params = {"select": _FIELDS, **_filter(years)}
    if query.kind == "semantic":
        params |= {"search.semantic": text, "per_page": str(_SEMANTIC_PAGE)}
    else:
        params |= {"search": text, "per_page": str(PAGE), "page": str(page)}
    endpoint = "semantic search" if query.kind == "semantic" else "long search" if is_slow else "search"
    service = _service(access, endpoint, _SLOW_INTERVAL_S if is_slow else _INTERVAL_S)
    return service.ask(access, text, "/works", params, credits=SEARCH_CREDITS)


def listed(access: Access, field: str, values: Sequence[str], years: Years) -> Found:
    """The works whose `openalex` id or `doi` is one of at most 100 values, or that `cites` one of them."""
    params = {"select": _FIELDS, "per_page": str(PAGE), "page": "1", **_filter(years, f"{field}:{'|'.join(values)}")}
    sent = f"{field}: {' '.join(values)}"
    return _service(access, "list").ask(access, sent[:200], "/works", params, credits=1, sent=sent)


def _filter(years: Years, *others: str) -> dict[str, str]:
    bounds = [f"publication_year:>{years.first - 1}"] if years.first else []
    bounds += [f"publication_year:<{years.last + 1}"] if years.last else []
    return {"filter": ",".join([*others, *bounds])} if others or bounds else {}


def _service(access: Access, endpoint: str, interval_s: float = _INTERVAL_S) -> Service:
    key = reveal(access.settings.openalex_api_key)
    return Service(
        name="openalex",
        title="OpenAlex",
        usual_url="https://api.openalex.org",
        parse=parse,
        interval_s=interval_s,
        endpoint=endpoint,
        url=access.settings.openalex_url,
        headers={"authorization": f"Bearer {key}"} if key else {},
        refusal=_refusal,
        spent=_SPENT,
    )


def _refusal(response: http.Response) -> Reply | None:
    if response.status == 429 and b"budget" in response.body.lower():
        return _SPENT
    if response.status in (401, 403):
        return Reply.fix_and_resume("OpenAlex refused the key", "Correct OPENALEX_API_KEY")
    return None


def _paper(work: _Work) -> Paper | None:
    places = sorted((place, word) for word, at in work.abstract_inverted_index.items() for place in at)
    own = re.search(r"W\d+$", work.id)
    return new_paper(
        work.title,
        openalex_id=own and own[0],
        doi=work.doi,
        authors=[authorship.name for authorship in work.authorships],
        year=work.publication_year,
        venue=work.venue,
        type=work.type,
        abstract=" ".join(word for _, word in places[:_MAX_ABSTRACT_WORDS]),
        open_access_url=work.free_url,
        cited_by=work.cited_by_count,
        retracted=work.is_retracted,
        references=[found[0] for link in work.referenced_works if (found := re.search(r"W\d+$", link))],
    )
