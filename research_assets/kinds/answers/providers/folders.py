"""Reads the user's files."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.kinds.answers.providers.cache import DocumentCache, Visit
from research_assets.models.sources import Gap
from research_assets.providers.databases import SUFFIXES as DATABASE_SUFFIXES
from research_assets.reading.formats import PLAIN, SUFFIXES, read_file
from research_assets.reading.index import ChunkedDocument, chunked
from research_assets.text_files import read_bytes

MAX_FILES = 20_000
_MAX_FILE_BYTES = 50 * 2**20
_MAX_NAMED_ALIKE = 20
_RETRY = "Make it readable, then run `research refresh`."
_NOT_DOCUMENTS = ("node_modules", "site-packages", "__pycache__")


def read_path(path: Path, cache: DocumentCache, progress: Callable[[str], None]) -> Iterator[ChunkedDocument | Gap]:
    """The documents of a file or a folder, and a gap for all that it holds and was not read."""
    paths, gaps = _files_in(path) if path.is_dir() else ([path], [])
    yield from gaps
    if len(paths) > MAX_FILES or not (paths or gaps):
        reason = f"it holds over {MAX_FILES:,} documents" if paths else "it holds no documents"
        yield Gap(what=f"The folder {_printable(path.name)}", reason=reason, remedy="Name another folder.")
        return
    for number, file in enumerate(paths, 1):
        progress(f"read {number:,} of {len(paths):,} files")
        yield read_one_file(file, path, cache)


def _files_in(folder: Path) -> tuple[list[Path], list[Gap]]:
    """The files to read, and gaps for the others. Hidden files, installed packages and missions are no documents."""
    paths, gaps, skipped = list[Path](), list[Gap](), Counter[tuple[str, str]]()

    def refused(error: OSError) -> None:
        gaps.append(_gap("folder", Path(error.filename), folder, f"it cannot be opened: {error.strerror}", _RETRY))

    for root, folders, names in os.walk(folder, onerror=refused):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_DOCUMENTS)
        if "task.json" in names and "evidence" in folders:
            folders.clear()
            continue
        links = [name for name in folders if _is_link(Path(root, name))]
        for file in (Path(root, name) for name in sorted([*names, *links]) if not name.startswith((".", "~$"))):
            if cause := _why_skipped(file):
                skipped[cause] += 1
                if skipped[cause] <= _MAX_NAMED_ALIKE:
                    gaps.append(_gap("folder" if file.name in links else "file", file, folder, *cause))
            else:
                paths.append(file)
        if len(paths) > MAX_FILES:
            break
    for (reason, remedy), count in skipped.items():
        if count > _MAX_NAMED_ALIKE:
            gaps.append(Gap(what=f"{count - _MAX_NAMED_ALIKE:,} more such files", reason=reason, remedy=remedy))
    return paths, gaps


def _why_skipped(file: Path) -> tuple[str, str] | None:
    """The reason and the remedy, if the file is not read."""
    suffix = _printable(file.suffix.lower())
    if _is_link(file):
        return "links are not followed", "Name it with --in."
    if suffix in SUFFIXES:
        return None
    if suffix in DATABASE_SUFFIXES:
        return f"a {suffix} file is queried, not searched", "Name it with --in."
    if not suffix:
        return "files without an extension are not read", "Name it with --in, if it is text."
    return f"{suffix} files are not read", "Save it as PDF, Word, HTML or text."


def _is_link(path: Path) -> bool:
    # `Path.is_symlink` raises in a folder that can be listed but not entered.
    return os.path.islink(path)  # noqa: PTH114


def _gap(noun: str, path: Path, top: Path, reason: str, remedy: str = "") -> Gap:
    name = path.name if path == top else path.relative_to(top).as_posix()
    return Gap(what=f"The {noun} {_printable(name)}", reason=_printable(reason), remedy=remedy, url=path.as_uri())


def _printable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def read_one_file(path: Path, top: Path, cache: DocumentCache) -> ChunkedDocument | Gap:
    """A gap names the file by its path from the folder `top`."""
    url = path.as_uri()
    try:
        if not path.is_file():
            raise BadInputError("there is no such file")
        status = path.stat()
        validators = {"changed": f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"}
        if (known := cache.get(url)) and known.text and known.validators == validators:
            return known.text._replace(is_private=True)
        body, is_html = read_bytes(path, _MAX_FILE_BYTES), path.suffix.lower() in (".html", ".htm")
        text = chunked(url, body, "text/html" if is_html else PLAIN, read_file(body, _printable(path.name)))
        if is_html and not text.chunks:
            raise BadInputError("it has no text, or needs JavaScript to show it")
    except (BadInputError, OSError) as error:
        return _gap("file", path, top, str(error).removesuffix("."))
    cache.put(url, Visit(text, validators=validators))
    return text._replace(is_private=True)
