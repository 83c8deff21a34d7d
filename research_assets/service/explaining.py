"""Reads one page as a mission would, and says why it was read so."""

from pathlib import Path

from research_assets.engine.doctor import scratch_access
from research_assets.engine.kind import PageExplanation
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.base import DEFAULT_KIND
from research_assets.providers.pages import fetch_page
from research_assets.registry import kind_named
from research_assets.settings import Settings
from research_assets.text_files import read_bytes

_MAX_PAGE_BYTES = 16 * 2**20
_MARKDOWN_SUFFIXES = (".md", ".markdown")


def explain_page(target: str, query: str | None, url: str | None, settings: Settings) -> PageExplanation:
    """`target` is a web address or a file. `url` is where a file was saved from."""
    explain = kind_named(DEFAULT_KIND).explain
    assert explain is not None
    if not target.lower().startswith(("http://", "https://")):
        path = Path(target)
        body = read_bytes(path, _MAX_PAGE_BYTES)
        if b"\0" in body[:1000] and not body.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise BadInputError(f"{path.name} is not a web page. Save the page as HTML, and unpack it if it is packed.")
        content_type = "text/markdown; charset=utf-8" if path.suffix.lower() in _MARKDOWN_SUFFIXES else None
        return explain(body, url or path.resolve().as_uri(), query, content_type)
    with scratch_access(settings) as access:
        answer = fetch_page(access, target)
    if answer.entry.failed:
        raise ResearchError(f"{target} could not be read: {answer.entry.reason}. Save it, and give the file.")
    return explain(answer.value, answer.entry.final_url or target, query, answer.entry.content_type)
