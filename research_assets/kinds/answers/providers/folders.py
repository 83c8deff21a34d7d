"""Reads the user's files, and the evidence of an earlier mission."""

import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.kinds.answers.providers.cache import DocumentCache, Visit, text_of
from research_assets.kinds.answers.reading.documents import MARKDOWN, PLAIN, read_document, text_of_pdf
from research_assets.kinds.answers.reading.index import Text
from research_assets.models import Gap
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.evidence import Index
from research_assets.store.rounds import index_path, rounds_in_use
from research_assets.store.run_dir import RunDir
from research_assets.text_files import decode_file, read_bytes

MAX_FILES = 20_000
SUFFIXES = {".md": MARKDOWN, ".markdown": MARKDOWN, ".mdx": MARKDOWN, ".html": "text/html", ".htm": "text/html"}
SUFFIXES |= dict.fromkeys((".txt", ".text", ".rst", ".pdf"), PLAIN)
_MAX_FILE_BYTES = 50 * 2**20
_NOT_DOCUMENTS = ("node_modules", "site-packages", "__pycache__")


def read_path(path: Path, cache: DocumentCache, progress: Callable[[str], None]) -> Iterator[Text | Gap]:
    if RunDir(path).exists():
        yield from _of_mission(RunDir(path), cache)
        return
    paths = list(islice(_files_in(path), MAX_FILES + 1)) if path.is_dir() else [path]
    if not 0 < len(paths) <= MAX_FILES:
        reason = f"it holds over {MAX_FILES:,} documents" if paths else f"it holds no file of {', '.join(SUFFIXES)}"
        yield Gap(what=f"The folder {path.name}", reason=reason, remedy="Name another folder.")
        return
    for number, file in enumerate(paths, 1):
        progress(f"read {number:,} of {len(paths):,} files")
        yield _of_file(file, cache)


def _files_in(folder: Path) -> Iterator[Path]:
    """Hidden files, missions and links are left out."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_DOCUMENTS)
        if "task.json" in names and "evidence" in folders:
            folders.clear()
        else:
            files = (Path(root, name) for name in sorted(names) if name[0] != ".")
            yield from (file for file in files if file.suffix.lower() in SUFFIXES and not file.is_symlink())


def _of_file(path: Path, cache: DocumentCache) -> Text | Gap:
    url, suffix = path.as_uri(), path.suffix.lower()
    try:
        if not path.is_file():
            raise BadInputError("there is no such file")
        status = path.stat()
        validators = {"changed": f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"}
        if (known := cache.get(url)) and known.text and known.validators == validators:
            return known.text
        body, content_type = read_bytes(path, _MAX_FILE_BYTES), SUFFIXES.get(suffix, PLAIN)
        if suffix == ".pdf":
            body = text_of_pdf(body)
        elif content_type != "text/html":
            body = decode_file(body, path.name).encode("utf-8", "replace")
    except (BadInputError, OSError) as error:
        name = path.name.encode("utf-8", "replace").decode()
        return Gap(what=f"The file {name}", reason=str(error).encode("utf-8", "replace").decode().removesuffix("."))
    text = text_of(url, body, content_type, read_document(body, content_type))
    cache.put(url, Visit(text, validators=validators), body)
    return text


def _of_mission(run_dir: RunDir, cache: DocumentCache) -> Iterator[Text | Gap]:
    """Its pages as they were then, and its own report."""
    entries = (
        entry for round_ in rounds_in_use(run_dir) for entry in Index(index_path(run_dir, round_.number)).entries()
    )
    pages = {entry.target: entry for entry in entries if entry.kind == "page" and entry.status == "ok"}
    for url, entry in sorted(pages.items()):
        if entry.sha256 and not entry.final_url:
            try:
                body = read_blob(run_dir, entry.sha256)
            except MissingEvidenceError as error:
                yield Gap(what=f"A page of the mission {run_dir.name}", reason=str(error).removesuffix("."), url=url)
                continue
            text = text_of(url, body, entry.content_type, read_document(body, entry.content_type))
            text = text._replace(retrieved_at=entry.retrieved_at.isoformat())
            cache.put(f"{run_dir.name} {url}", Visit(text), body)
            yield text
    yield from (_of_file(report, cache) for report in sorted(run_dir.path.glob("*.md")) if not report.is_symlink())
