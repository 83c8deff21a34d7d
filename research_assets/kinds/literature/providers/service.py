"""What the scholarly services share: one recorded request, its failures, and the cleaning of what it gave."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from research_assets.engine.sources import identified
from research_assets.kinds.literature.models.papers import Paper
from research_assets.models.evidence import Entry
from research_assets.models.sources import Source
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.pacing import pacer_for
from research_assets.providers.replies import one_line
from research_assets.store.documents import digest
from research_assets.store.evidence import Reply, Request
from research_assets.text.folding import letters_of
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import stop_words

_ATTRIBUTES = r"(?:\s+[\w:-]+=[^<>]{0,200}|\s*/)?"
_BLOCK_TAG = re.compile(rf"</?(?:\w+:)?(?:p|h\d|br|title|sec){_ATTRIBUTES}>", re.IGNORECASE)
_INLINE_TAG = re.compile(
    rf"</?(?:mml:\w+|(?:\w+:)?(?:i|b|u|em|strong|su[bp]|inf|scp?|italic|bold|span)){_ATTRIBUTES}>", re.IGNORECASE
)
_EXPONENT = re.compile(r"(?<=\d)<(?:\w+:)?sup>(?=[-−+]?\d)", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_MAX_REPLY_BYTES = 30_000_000
# A service times requests as they arrive, and the network brings some closer together than they were sent.
_PACE_MARGIN = 1.25


@dataclass(frozen=True)
class Years:
    first: int | None = None
    last: int | None = None

    def hold(self, year: int | None) -> bool:
        return year is None or (self.first or year) <= year <= (self.last or year)


@dataclass(frozen=True)
class Found:
    """One reply's papers, each tied to it."""

    entry: Entry
    papers: list[Paper] = field(default_factory=list)
    source: Source | None = None


@dataclass(frozen=True)
class Service:
    name: str
    title: str
    usual_url: str
    parse: Callable[[bytes], list[Paper] | None]
    """None for a reply that is not what it should be."""
    interval_s: float
    url: str | None = None
    """Another address, which is paced only once it throttles."""
    endpoint: str = ""
    """The kind of request, where the service can refuse one kind and serve the others."""
    headers: Mapping[str, str] = field(default_factory=dict)
    private_params: Mapping[str, str] = field(default_factory=dict)
    """Sent, and kept out of the evidence."""
    refusal: Callable[[http.Response], Reply | None] = lambda _response: None
    """The meaning of a status that is this service's own."""
    spent: Reply | None = None
    """The refusal that says that its budget has run out."""

    def ask(
        self, access: Access, what: str, path: str, params: Mapping[str, str], *, credits: int = 0, sent: str = ""
    ) -> Found:
        """`what` names the request in the manifest. If that leaves something out, `sent` is the whole."""
        request = Request("papers", self.name, what, {"path": path, **params}, self.endpoint, sent)
        entry = access.ask(request, lambda: self._fetch(access, path, params, credits), interval_s=self._pace_s)
        if entry.status != "ok":
            return Found(entry)
        source = identified(
            Source(
                id="",
                url=f"{self.usual_url}{path}",
                depth="api",
                title=what[:300],
                provider=self.name,
                retrieved_at=entry.retrieved_at,
                content_type=entry.content_type,
                evidence=entry.sha256,
            )
        )
        papers = self.parse(access.evidence.body(entry)) or []
        return Found(entry, [paper.model_copy(update={"source_id": source.id}) for paper in papers], source)

    def download(self, access: Access, what: str, path: str) -> Entry:
        """A file, such as a full text. It is `empty` if the service has none."""
        request = Request("papers", self.name, what, {"path": path}, "files")
        return access.ask(request, lambda: self._fetch(access, path, {}, is_file=True), interval_s=self._pace_s)

    @property
    def _pace_s(self) -> float:
        return 0 if self.url else self.interval_s * _PACE_MARGIN

    def _fetch(
        self, access: Access, path: str, params: Mapping[str, str], credits: int = 0, *, is_file: bool = False
    ) -> Reply:
        base, pacer = self.url or self.usual_url, pacer_for(access.settings)
        # By price, since what is left may still pay for a cheaper request.
        budget = digest([base, dict(self.headers), credits])
        if self.spent and pacer.is_spent(budget):
            return self.spent

        def pace(refused: http.Response) -> None:
            if refused.status == 429 or not self.url:
                access.pace(self.name, self.interval_s * _PACE_MARGIN)

        limits = http.Limits(_MAX_REPLY_BYTES, attempts=3, is_final=lambda r: bool(self.refusal(r)), before_retry=pace)
        sent = {**params, **self.private_params}
        response = http.send(access, base + path, who=self.title, params=sent, headers=self.headers, limits=limits)
        if isinstance(response, Reply):
            return response
        if own := self.refusal(response):
            if own is self.spent:
                pacer.mark_spent(budget)
            return own
        if response.status == 404:
            if is_file or _DOI.search(unquote(path)):
                return Reply("empty")
            # A search that finds nothing is a 200, so the service itself is missing.
            reason = f"{self.title} is not at its address (HTTP 404)"
            return Reply("retry", reason=reason, remedy="Run `research doctor`.", retryable=True)
        if response.status != 200:
            return http.status_failure(response.status, self.title, response.retry_after_s)
        if is_file:
            return Reply("ok", response.body, response.content_type)
        if (papers := self.parse(response.body)) is None:
            return Reply.unreadable(self.title)
        return Reply("ok" if papers else "empty", response.body, response.content_type, credits=credits)


def telling(words: list[str]) -> list[str]:
    """Those that are not stop words, or all if there are no others. One in capitals, such as WHO, is a name."""
    return [word for word in words if word.lower() not in stop_words() or (word.isupper() and len(word) > 1)] or words


def plain(text: str | None) -> str | None:
    """Without the markup that titles and abstracts carry. An exponent keeps a ^, or 10³ would become 103."""
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _EXPONENT.sub("^", text or "")))
    return one_line(html.unescape(text)) or None


def bare_doi(text: str | None) -> str | None:
    found = _DOI.search(text or "")
    return found[0].lower() if found else None


def family_name(author: str) -> str:
    """Of "Ada King", "King, Ada" and "King AB"."""
    before_comma, comma, _ = author.partition(",")
    words = before_comma.split() or [""]
    has_initials_last = len(words) > 1 and words[-1].isupper() and len(words[-1]) <= 3
    return letters_of(words[-2] if has_initials_last and not comma else words[-1])


def new_paper(title: str | None, **fields: object) -> Paper | None:
    """None for a record without a title."""
    if not (title := plain(title)):
        return None
    paper = Paper.model_validate({"title": title, **fields})
    as_sent, paper.abstract, paper.doi = one_line(paper.abstract or ""), plain(paper.abstract), bare_doi(paper.doi)
    if paper.abstract and paper.abstract != as_sent:
        paper.marked_up = [sentence for sentence in split_sentences(paper.abstract) if sentence not in as_sent]
    paper.authors = list(filter(None, map(plain, paper.authors)))
    paper.id = paper_id(paper)
    return paper


def paper_id(paper: Paper) -> str:
    first = family_name(paper.authors[0]) if paper.authors else paper.year
    return f"p{digest([letters_of(paper.title) or paper.title, first])[:10]}"
