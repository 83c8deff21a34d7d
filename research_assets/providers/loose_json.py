"""Reads a provider's JSON, in which any field may be absent or of another type."""

import json
import re
from typing import Any

Object = dict[str, Any]

_LARGEST_NUMBER = 1e12
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def parse_object(body: bytes | str) -> Object | None:
    """None unless the body is one JSON object."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def as_object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Object]:
    return [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    """One line that can be written as UTF-8."""
    return " ".join(_UNPRINTABLE.sub(" ", value).split()) if isinstance(value, str) else ""


def as_texts(value: object) -> list[str]:
    return list(filter(None, map(as_text, value))) if isinstance(value, list) else []


def as_number(value: object) -> float | None:
    """None for a negative or absurd one too."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value <= _LARGEST_NUMBER else None


def as_count(value: object) -> int | None:
    number = as_number(value)
    return None if number is None else int(number)
