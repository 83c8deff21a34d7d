"""Carries an edit that was saved during a run over to the revision that is about to replace it."""

import json
from typing import Any

from research_assets.engine.phase import Phase
from research_assets.store.documents import as_json, validated
from research_assets.store.edits import applied, differences


def rebased(phase: Phase[Any], base: bytes, edited: bytes, new: bytes) -> bytes | None:
    """`new`, as if the user had edited it as they did `base`. The next run takes that in. None if it is invalid."""
    assert phase.model is not None
    rules = phase.editing
    try:
        before, after = (as_json(validated(json.loads(each), phase.model, phase.file_name)) for each in (base, edited))
        ignored = ("created_at", "mission_id", *rules.derived_keys)
        edits = differences(
            phase.name, before, after, identifying=rules.identifying_keys, ignored=ignored, pinned=rules.pinned_keys
        )
        validated(merged := applied(json.loads(new), edits), phase.model, phase.file_name)
    except (ValueError, RecursionError):
        return None
    return json.dumps(merged, indent=2, ensure_ascii=False).encode() + b"\n" if edits else new
