"""Topics that no list foresees: the things that several sentences about one candidate name, such as "steam wand"."""

from collections.abc import Iterable, Sequence


def recurring_topics(sentences: Sequence[str], *, language: str, ignore: Iterable[str] = ()) -> list[list[str]]:
    """For each sentence, the things it names that other sentences name too."""
    return [[] for _ in sentences]
