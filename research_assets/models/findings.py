"""The finding, which every kind asks of its sources."""

from typing import Literal

from research_assets.models.base import Model
from research_assets.models.sources import Quote

FindingStatus = Literal["met", "not_met", "unknown"]
Reader = Literal["rules", "local_model", "language_model", "user"]
READERS: dict[Reader, str] = {
    "rules": "rules",
    "local_model": "a local model",
    "language_model": "a language model",
    "user": "you",
}


def credit(reader: Reader | None, verb: str = "read") -> str | None:
    """Such as "read by a local model"."""
    return reader and f"{verb} by {READERS[reader]}"


class BaseFinding(Model):
    """The answer to one question about one subject. A kind adds the fields that say which."""

    status: FindingStatus | None = None
    """The verdict. Null where the question asks for words."""
    text: str | None = None
    """The answer in a few words. Null where the question asks for a verdict."""
    quote: Quote | None = None
    """The words that decide it."""
    conflict: Quote | None = None
    """With `unknown`: words that disagree with `quote`. Of two verdicts, `quote` is the one that says `met`."""
    by: Reader | None = None
    """Who read it. Null where nobody could tell, and in missions of earlier releases."""
