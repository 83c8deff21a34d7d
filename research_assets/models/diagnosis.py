"""One line of what `research doctor` finds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    state: Literal["ok", "off", "warning", "problem"]
    """`problem`: no mission can succeed."""
    detail: str
