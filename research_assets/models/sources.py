"""Where facts come from, and what could not be had."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from research_assets.models.base import Document, Model, Timestamp

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Source(Model):
    """One page or provider reply, as it was at one time."""

    id: str
    """Derived from the URL and the content."""
    url: str
    """As fetched, not the canonical link."""
    depth: Literal["page", "snippet", "api"]
    """`snippet`: only the search result's summary was seen."""
    site: str = ""
    """The registered domain. Sources with the same site are not independent."""
    title: str = ""
    """The page's title."""
    provider: str = ""
    """`web` for a page that was fetched, else the service that supplied the text."""
    published_at: date | None = None
    """When the page says it was written or last revised."""
    retrieved_at: Timestamp | None = None
    """When it was fetched."""
    content_type: str | None = None
    """The media type of what was stored."""
    evidence: Sha256 | None = None
    """The hash that names its content in `evidence/`."""


class Quote(Model):
    """Words as they stood."""

    text: str
    """Verbatim."""
    source_id: str
    """The source that holds them."""
    label: str | None = Field(None, exclude_if=lambda label: label is None)
    """For a table's cell, the heading that it was read with."""

    @property
    def statement(self) -> str:
        """The words as they were read, such as "Wi-Fi: Yes"."""
        return f"{self.label}: {self.text.removeprefix(f'{self.label} ')}" if self.label else self.text


class Gap(Model):
    """Something that is missing, and why."""

    what: str
    """What is missing."""
    reason: str
    """Why."""
    remedy: str = ""
    """What the user can do about it."""
    retryable: bool = False
    """Whether `research resume` tries again."""
    url: str | None = None
    """The page concerned."""


class Gathered(Document):
    """An artifact that depends on providers, and so may be incomplete."""

    partial: bool = False
    """True when something is missing."""
    gaps: list[Gap] = []
    """What is missing, and why."""

    @model_validator(mode="after")
    def _partial_says_why(self) -> Self:
        if self.partial and not self.gaps:
            raise ValueError("partial is true, so gaps must say what is missing")
        return self
