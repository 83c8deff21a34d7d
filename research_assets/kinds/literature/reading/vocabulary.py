"""The words of `words.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Design:
    pattern: str
    secondary: bool = False
    """It reports on other studies, or on none yet."""
    weak: bool = False
    """It says little of what happens in people at large."""
    trial: bool = False


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_data()[name])


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_data()[name], re.IGNORECASE)


@cache
def designs() -> list[Design]:
    return [Design(**design) for design in _data()["designs"]]
