"""phase.json, manifest.json, edits.json, watch.json and alerts.json: the mission's bookkeeping."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, JsonValue

from research_assets.models.base import DEFAULT_KIND, Amount, Count, Document, Model, Timestamp
from research_assets.models.evidence import Providers, Status
from research_assets.models.sources import Sha256

FAILURES_BEFORE_ALERT = 3

PhaseState = Literal[
    "pending",
    "running",
    "done",
    "partial",
    "stale",
    "skipped",
    "failed_retryable",
    "failed_terminal",
    "cancelled",
    "paused",
]


class PhaseRecord(Model):
    """One phase's latest attempt."""

    code: str = ""
    """The phase's short code, such as `F1`."""
    state: PhaseState = "pending"
    """Where it stands."""
    attempts: Count = 0
    """How often it has started."""
    started_at: Timestamp | None = None
    """When it last started."""
    finished_at: Timestamp | None = None
    """When it last ended."""
    summary: str = ""
    """What it produced, in a few words."""
    error: str | None = None
    """Why it failed."""
    retryable: bool = False
    """Whether it has gaps that `research resume` tries again."""
    outage: str = ""
    """Why no source answered, if earlier replies were used instead. A watch counts that refresh as failed."""
    switched_off: bool = False
    """True when it was skipped for want of a provider. It goes stale once there is one."""
    inputs: dict[str, str] = {}
    """Hashes of what it read: artifacts, task fields, its edits, its code version and its round."""
    output: str | None = None
    """The content hash of its artifact, edits included."""
    written: Sha256 | None = None
    """That artifact's copy in `evidence/`. A difference from it is an edit."""
    generated: Sha256 | None = None
    """The same before edits were applied."""
    replacing: Sha256 | None = None
    """The revision before, while it is being replaced, so that a crash is not mistaken for an edit."""


class Phases(Document):
    """The state of every phase."""

    kind: str = DEFAULT_KIND
    """The kind of mission, which is known from here even while task.json is broken."""
    phases: dict[str, PhaseRecord] = {}
    """By asset name."""
    reported: dict[str, Sha256] = {}
    """The artifacts behind the latest report, in `evidence/`."""
    reported_before: dict[str, Sha256] = {}
    """Those behind the report before it, which `research diff` compares with."""


class SearchRecord(Model):
    """One question put to a provider."""

    phase: str
    """The asset that asked."""
    kind: str
    """`search` for the web, or `videos`, `hotels` or `shopping`."""
    provider: str
    """Who was asked."""
    query: str
    """What was asked."""
    status: Status
    """How it went."""


class Failure(Model):
    """A request that gave nothing usable."""

    phase: str
    """The asset that asked."""
    url: str
    """The page, or `provider:query`."""
    reason: str
    """What went wrong."""
    retryable: bool = False
    """Whether another try may help."""


class Decision(Model):
    """A name or page that was kept or dropped."""

    phase: str
    """The asset that decided."""
    kind: str
    """What it is, such as `candidate`, `page` or `price`."""
    name: str
    """Its name or URL."""
    reason: str
    """Why."""


class Usage(Model):
    """What the rounds in use have cost."""

    searches: Count = 0
    """Searches sent."""
    pages: Count = 0
    """Pages requested."""
    paid_calls: Count = 0
    """Calls to paid providers."""
    credits: Amount = 0
    """Credits, as providers count them."""
    tokens: Count = 0
    """Language model tokens."""


class Manifest(Document):
    """What was searched, kept and dropped, and why."""

    searches: list[SearchRecord] = []
    """Every search."""
    kept: list[Decision] = []
    """What was kept."""
    dropped: list[Decision] = []
    """What was dropped."""
    failures: list[Failure] = []
    """Every request that failed."""
    usage: Usage = Field(default_factory=Usage)
    """Requests, credits and tokens."""
    versions: dict[str, str] = {}
    """The versions of the package and of each phase's code."""


class Edit(Model):
    """One change that the user made to an artifact."""

    artifact: str
    """The asset's name."""
    action: Literal["set", "add", "remove", "order"]
    """What was done."""
    path: Annotated[list[str | dict[str, str]], Field(min_length=1)]
    """Where: keys, and for a list's element the field that identifies it, such as `{"id": "1f3a9c2e"}`."""
    value: JsonValue = None
    """The new value."""


class EditCommit(Model):
    """The latest edit's revisions in `evidence/`, from which a run that stopped halfway is completed."""

    artifact: str
    """The asset's name."""
    before: Sha256
    """The revision that was edited."""
    read: Sha256
    """The file as it was read."""
    after: Sha256
    """The revision that holds the edit."""


class Edits(Document):
    """What the user changed. Applied, in order, over whatever a phase produces later."""

    edits: list[Edit] = []
    """Oldest first."""
    latest: EditCommit | None = None
    """Bookkeeping. Leave it as it is."""


class Watch(Document):
    """How often to refresh a mission, and what the user has been told. A kind may add fields."""

    model_config = ConfigDict(extra="allow")

    every: str
    """An interval such as `6h`, `1d` or `2w`, or a cron expression in UTC."""
    providers: Providers | None = None
    """Those that the watch was set with. A scheduled refresh asks no others."""
    last_attempt_at: Timestamp | None = None
    """When a refresh last ended, or the watch was set."""
    failures: Count = 0
    """Refreshes that failed in a row."""
    alerted_result: str | None = None
    """For a kind with no alerts of its own: a hash of the result that the user knows of."""
    alerted_failure: bool = False
    """Whether the user knows of the current run of failures."""
    alerted_items: list[str] | None = None
    """For a kind that tells of new things: those that the user knows of. Null before the first report."""
    notifies: bool = False
    """Whether RESEARCH_NOTIFY was set with the watch. A refresh that lacks it then keeps its alerts for the next."""

    @property
    def threshold(self) -> tuple[float, str | None] | None:
        """The amount to alert below, and its unit."""
        return None

    def set_threshold(self, amount: float, unit: str | None, earlier: Self | None) -> None:
        raise NotImplementedError


class Alert(Model):
    """One piece of news."""

    raised_at: Timestamp
    """When."""
    text: str
    """What it says."""
    pending: bool = False
    """True while it could not be sent. Each later run tries again."""
    sent: bool = False
    """Whether it went to the addresses of RESEARCH_NOTIFY, even if none took it."""


class Alerts(Document):
    """The latest 200 alerts of a watched mission."""

    alerts: list[Alert] = []
    """Oldest first."""
