"""The words of `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
FILLER, INTERVENTIONS = frozenset(WORDS["filler"]), frozenset(WORDS["interventions"])


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(WORDS[name], re.IGNORECASE)
