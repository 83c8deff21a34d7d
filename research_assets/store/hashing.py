"""Content hashes, by which staleness and edits are found."""

from pydantic import BaseModel

from research_assets.store.documents import Json, digest


def content_hash(data: Json) -> str:
    """Equal for two revisions that differ only in when they were written."""
    return digest({key: value for key, value in data.items() if key != "created_at"})


def as_stored(document: BaseModel) -> Json:
    """What the file of a loaded document holds, without the defaults of fields that a later release added."""
    return document.model_dump(mode="json", exclude_unset=True, warnings=False)


def stored_hash(document: BaseModel) -> str:
    return content_hash(as_stored(document))
