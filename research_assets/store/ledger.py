"""phase.json and manifest.json, which parallel phases share and so change in turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from research_assets.models.base import Document, now
from research_assets.store.documents import as_json
from research_assets.store.lease import Lease

D = TypeVar("D", bound=Document)

PHASE_FILE = "phase.json"
MANIFEST_FILE = "manifest.json"
EDITS_FILE = "edits.json"
ALERTS_FILE = "alerts.json"
WATCH_FILE = "watch.json"


@contextmanager
def changing(lease: Lease, file_name: str, model: type[D], mission_id: str) -> Iterator[D]:
    """The shared document, written back if the block changes it."""
    with lease.turn(file_name):
        stored = lease.run_dir.read_if_present(file_name, model)
        document, before = stored or model(mission_id=mission_id), stored and as_json(stored)
        yield document
        if as_json(document) != before:
            document.created_at = now()
            lease.write_document(file_name, document)
