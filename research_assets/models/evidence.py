"""evidence/: rounds, and the index of what each one asked."""

from datetime import date
from typing import Literal

from pydantic import ConfigDict, Field

from research_assets.models.base import Amount, Count, Document, Model, Timestamp
from research_assets.models.sources import Gap, Sha256

Status = Literal["ok", "empty", "blocked", "retry", "give_up", "needs_user", "not_sent"]
FailureCode = Literal["gone", "unreachable", "unrecorded", "slow", "shell", "too_long"]


class Entry(Model):
    """One request and how it ended: a line of `evidence/rounds/<number>.jsonl`."""

    key: str
    """A hash of the request. A later line with the same key replaces an earlier one."""
    kind: str
    """What was wanted: `page`, `robots`, `search`, `transcript` and so on."""
    provider: str
    """Who was asked."""
    endpoint: str = ""
    """Which of the provider's services, where it can refuse one and serve the others."""
    target: str
    """The URL or the query."""
    sent: str = ""
    """All that the provider was told, where `target` gives only a part."""
    status: Status
    """`not_sent`: a cap, a deadline or an earlier failure of the provider stopped it."""
    retrieved_at: Timestamp
    """When."""
    run: str
    """The run that asked."""
    sha256: Sha256 | None = None
    """Names the reply in `evidence/blobs/`."""
    content_type: str | None = None
    """The reply's media type."""
    final_url: str | None = None
    """Where redirects led."""
    code: FailureCode | None = None
    """Why it failed. `gone`: HTTP 404 or 410. `unreachable`: no connection. `unrecorded`: not replayable.
    `slow`: no reply in time. `shell`: a page that only its scripts would fill.
    `too_long`: a prompt or its answer did not fit the language model."""
    reason: str = ""
    """Why it failed, in words."""
    remedy: str = ""
    """What the user can do."""
    retryable: bool = False
    """Whether a later run of the same round asks again."""
    stops_provider: bool = False
    """Whether this run gave up on the provider's endpoint here."""
    credits: Amount = 0
    """Its cost, as the provider counts."""
    tokens: Count = 0
    """Language model tokens used."""
    earlier: "Entry | None" = None
    """For a failure, the last answer to the same request. For a redirect, the page that was there before."""

    @property
    def failed(self) -> bool:
        return self.status not in ("ok", "empty")

    def gap(self, what: str, url: str | None = None) -> Gap:
        """This failure, as the reason why `what` is missing."""
        return Gap(what=what, reason=self.reason, remedy=self.remedy, retryable=self.retryable, url=url)


class Carried(Model):
    """An earlier revision of an artifact."""

    generated: Sha256
    """Before the user's edits."""
    written: Sha256
    """With them."""


PaperSource = Literal["openalex", "semanticscholar", "arxiv", "europepmc"]
SearchProvider = Literal["tavily", "google", "searxng", "duckduckgo"]


class Providers(Model):
    """The providers that a phase had, without their keys or addresses. A kind's own are further booleans."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, bool] = Field(init=False)

    search: list[SearchProvider] = []
    """The fallback chain."""
    google: bool = False
    """Whether Google Hotels and Google Shopping could be asked."""
    papers: list[PaperSource] = []
    """The scholarly services."""
    synthesis: Literal["llm", "perplexity"] | None = None
    """Who writes the narrative."""
    model: str = ""
    """With which model."""
    context_tokens: Count = 0
    """How many tokens the model holds, which sizes its prompts. 0 is no limit."""
    remote_model: bool | None = None
    """Whether that model runs on another machine. Null in rounds of earlier releases."""
    share_local: bool = False
    """Whether the user let words from local sources go to them."""

    @property
    def switches(self) -> dict[str, bool]:
        """Whether each of the kind's own providers was on."""
        return self.__pydantic_extra__


class Round(Document):
    """One run or refresh: `evidence/rounds/<number>.json`."""

    number: Count
    """Counted from 1."""
    today: date
    """The date that its phases take for today."""
    scope: list[str]
    """The assets that ask anew. Each of the others goes on using the last round that covered it."""
    skipped: list[str] = []
    """Assets that the user skipped."""
    carried: dict[str, Carried] = {}
    """The earlier artifacts, which supply candidate ids and price history."""
    providers: dict[str, Providers] = {}
    """By asset, the providers that it had."""
    lines_seen: dict[str, Count] = {}
    """By asset, how long the index was when it ended. A replay hides later lines: another phase's retries."""
    paid_calls: Count = 0
    """Calls to paid providers so far."""
    paid_call_limit: Count | None = None
    """Where `paid_calls` must stop for a batch to keep its cap."""


class Sent(Document):
    """What left this machine in rounds that have been removed: `evidence/sent.json`."""

    rounds: list[Count] = []
    """Their numbers."""
    texts: dict[str, list[str]] = {}
    """By provider, what it was told."""
    prompts: dict[str, Count] = {}
    """By remote model, how many it was sent."""
    hosts: list[str] = []
    """The sites that were asked for pages."""
    share_local: bool = False
    """Whether the user let words from local sources be among this."""


class Excerpts(Document):
    """What is kept of old rounds' pages: `evidence/excerpts.json`."""

    excerpts: dict[Sha256, list[str]] = {}
    """By the hash of a page that is no longer stored, each cited passage with the words around it."""
