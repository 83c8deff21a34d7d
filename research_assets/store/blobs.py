"""Content in `evidence/blobs/`, compressed and named by its SHA-256."""

import gzip
import hashlib
import zlib
from pathlib import Path

from research_assets.errors import ResearchError
from research_assets.store.lease import Lease
from research_assets.store.run_dir import RunDir
from research_assets.text_files import read_limited

_MAX_BLOB_BYTES = 128 * 2**20


class MissingEvidenceError(ResearchError):
    """A blob is missing, or its content does not match its hash."""


def blob_path(run_dir: RunDir, sha256: str) -> Path:
    return run_dir.evidence / "blobs" / f"{sha256}.gz"


def all_blobs(run_dir: RunDir) -> list[str]:
    return [path.stem for path in blob_path(run_dir, "").parent.glob("*.gz")]


def put_blob(lease: Lease, content: bytes, *, durable: bool = False) -> str:
    """`durable` syncs the blob to disk. Replies do without: a damaged one fails its hash and is fetched again."""
    sha256 = hashlib.sha256(content).hexdigest()
    if not has_blob(lease.run_dir, sha256):
        lease.write(blob_path(lease.run_dir, sha256), gzip.compress(content, 4, mtime=0), durable=durable)
    return sha256


def read_blob(run_dir: RunDir, sha256: str) -> bytes:
    path = blob_path(run_dir, sha256)
    try:
        with gzip.open(path) as file:
            content = read_limited(file, _MAX_BLOB_BYTES)
    except FileNotFoundError:
        raise MissingEvidenceError(f"evidence/blobs/{path.name} is missing.") from None
    except (OSError, EOFError, zlib.error):
        raise MissingEvidenceError(f"evidence/blobs/{path.name} is damaged.") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise MissingEvidenceError(f"evidence/blobs/{path.name} was altered: it no longer matches its hash.")
    return content


def has_blob(run_dir: RunDir, sha256: str) -> bool:
    try:
        read_blob(run_dir, sha256)
    except MissingEvidenceError:
        return False
    return True
