"""Lists the PDFs that the user names."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError

MAX_PDFS = 2000


def pdf_files(paths: Sequence[str]) -> dict[str, int]:
    """The size of each named file, and of each PDF in or below a named folder, by its address."""
    found: list[Path] = []
    for path in map(Path, paths):
        below = (Path(root, name) for root, _, names in os.walk(path) for name in names if not name.startswith("."))
        pdfs = (file for file in below if file.suffix.lower() == ".pdf" and os.path.isfile(file))  # noqa: PTH113
        if not (os.path.isdir(path) or os.path.isfile(path)):  # noqa: PTH112, PTH113
            raise BadInputError(f"{path} is not a file or a folder that can be opened.")
        found += [path] if path.is_file() else islice(pdfs, MAX_PDFS + 1)
    if len(found) > MAX_PDFS:
        raise BadInputError(f"There are over {MAX_PDFS:,} PDFs. Name a folder with fewer.")
    return {file.as_uri(): file.stat().st_size for file in sorted(found)}
