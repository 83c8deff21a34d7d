"""A claim in its stored source, as text."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from research_assets.engine.claims import StoredEvidence, claims_of
from research_assets.engine.kind import MissionResults
from research_assets.engine.sources import Claim
from research_assets.models.sources import Source
from research_assets.reading.documents import Block
from research_assets.reading.formats import read_file
from research_assets.store.blobs import MissingEvidenceError
from research_assets.text.quotes import PageText
from research_assets.text_files import read_bytes

_CONTEXT = 1500
_MAX_SHOWN = 12
_MAX_FILE_BYTES = 50 * 2**20
_BLOCKS_AROUND = 40
_SYNTAX = re.compile(r"""</?\w+|/?>|[\w:-]+=(?=["'])|"@\w+": ?"[^"]*",?|["{}\[\]]""")
_MARKDOWN = re.compile(r"(?m)^#+ |\*\*|`+")


@dataclass(frozen=True)
class Excerpt:
    label: str
    source: Source
    before: str
    quote: str
    after: str
    problem: str | None
    is_data: bool
    """Whether the words stand in the source's markup or data, and not in its text."""


def cited(results: MissionResults) -> dict[str, Claim]:
    """The claims that have a source, each by an id that outlasts other changes to the mission."""
    found: dict[str, Claim] = {}
    for claim in claims_of(results):
        if claim.source and claim.quote is not None:
            found.setdefault(claim.id, claim)
    return found


def excerpts(results: MissionResults, *claim_ids: str) -> list[Excerpt]:
    """Of the claims whose ids begin so."""
    claims, stored = cited(results), StoredEvidence(results.run_dir)
    chosen = {key: claim for start in claim_ids for key, claim in claims.items() if start and key.startswith(start)}
    names = {name for claim in claims.values() for name in claim.names}
    return [_excerpt(stored, claim, names) for claim in list(chosen.values())[:_MAX_SHOWN]]


def cited_file(results: MissionResults, url: str) -> Path | None:
    """The local file at that address, if the mission cites it and it is still there."""
    urls = {claim.source.url for claim in cited(results).values() if claim.source}
    paths = {_path_of(each) for each in urls if each.startswith("file:")}
    path = _path_of(url)
    return path if path in paths and path.is_file() and path.stat().st_size <= _MAX_FILE_BYTES else None


def place_in(path: Path, anchor: str, words: str) -> tuple[list[Block], int]:
    """The file's blocks around the first that has that anchor and those words, and its place among them."""
    blocks = [block for block in read_file(read_bytes(path), path.name).blocks if block.text]

    def fits(block: Block) -> bool:
        return anchor in ("", block.anchor) and (not words or PageText(block.text.encode(), "text/plain").holds(words))

    at = next((at for at, block in enumerate(blocks) if fits(block)), 0)
    start = max(at - _BLOCKS_AROUND, 0)
    return blocks[start : at + _BLOCKS_AROUND], at - start


def _path_of(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _excerpt(stored: StoredEvidence, claim: Claim, all_names: Collection[str]) -> Excerpt:
    assert claim.source is not None
    try:
        page = stored.text_of(claim)
        (text, start, end), visible = page.located(claim.quote or "", claim.names, all_names), page.located("")[0]
    except MissingEvidenceError:
        text, start, end, visible = "", 0, 0, ""
    before = "… " * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start]
    after = text[end : end + _CONTEXT] + " …" * (len(text) > end + _CONTEXT)
    parts, content_type = [before, text[start:end], after], "" if claim.as_text else claim.source.content_type or "html"
    if is_data := "json" in content_type or ("html" in content_type and text != visible):
        # Only its own tag or object: the rest is code.
        parts = [re.split("[{}<>]", before)[-1], parts[1], re.split("[{}<>]", after)[0]]
        parts = [_SYNTAX.sub("", re.sub(r',\s*(?=")', "\n", part)) for part in parts]
    elif "markdown" in content_type:
        parts = [_MARKDOWN.sub("", part) for part in parts]
    before, quote, after = parts
    problem = claim.problem or stored.problem_with(claim)
    return Excerpt(claim.label, claim.source, before.lstrip(), quote, after.rstrip(), problem, is_data)
