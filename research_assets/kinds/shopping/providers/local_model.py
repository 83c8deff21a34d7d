"""The reader with its local model, for use outside a mission."""

from collections.abc import Sequence

from research_assets.kinds.shopping.models.page import Page
from research_assets.kinds.shopping.reading.page import read
from research_assets.kinds.shopping.reading.roundups import Hints
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.similarity import similarities


def nearness(question: str, texts: Sequence[str]) -> list[float] | None:
    """None if the model is neither there nor to be had."""
    try:
        return similarities(question, texts, download=True)
    except ModelUnavailableError:
        return None


def read_page(html: bytes, url: str, query: str | None = None, *, content_type: str | None = None) -> Page:
    """Any bytes give a page. `query` says which of a page's names the caller is after.

    The first page that names its picks only in sentences downloads a model (23 MB). Without it, words alone decide.
    """
    return read(html, url, query, content_type, Hints(judge=nearness)).page
