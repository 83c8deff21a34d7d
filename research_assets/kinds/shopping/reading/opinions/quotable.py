"""Whether a sentence still informs once it is lifted from its page."""

import re

from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold
from research_assets.text.word_lists import any_of

_LEANS_ON_ANOTHER = re.compile(rf"\W*{any_of(words('quotable', 'openers'))}\b")
_POINTER = re.compile(r"\W*(?:this|that|these|those)\b ?((?:[\w-]+ ?){0,4})")
_GENERAL = re.compile(rf"\W*{any_of(words('quotable', 'general'))}\b")
_OF_ANOTHER = re.compile(rf"\b{any_of(words('quotable', 'others'))}\b")
_ASIDE = re.compile(rf"\b{any_of(words('quotable', 'asides'))}(?!\w)")
_MIN_WORDS = 5
_MAX_CHARS = 240


def side_by_heading(sentence: str) -> Sentiment | None:
    """For a sentence that opens with its own heading: "Drawbacks: it is loud"."""
    heading = fold(sentence).replace("’", "'").partition(": ")[0]
    if heading in words("pros_cons", "cons"):
        return "negative"
    return "positive" if heading in words("pros_cons", "pros") else None


def informs(sentence: str, name: str, topic: str, *, by_editor: bool) -> bool:
    """False if it needs the sentence before it, or speaks of the whole category or of another thing."""
    text = fold(sentence).replace("’", "'")
    said, own = set(re.findall(r"\w+", text)), {word for word in re.findall(r"\w+", fold(name)) if len(word) > 2}
    kinds = {word.removesuffix("s") for word in re.findall(r"\w{3,}", fold(topic))} | set(words("quotable", "wholes"))
    if "?" in text or text.endswith(":") or text.startswith("(") or _LEANS_ON_ANOTHER.match(text):
        return False
    if (pointer := _POINTER.match(text)) and (kinds | own).isdisjoint(pointer[1].split()):
        return not by_editor and pointer[1].startswith(("is ", "was "))
    if not by_editor:
        return True
    names_it = bool((own - kinds) & said)
    opening = [word for word in re.findall(r"\w+", text)[:4] if word.endswith("s") and word[:-1] in kinds]
    is_general = bool(_GENERAL.match(text) or (opening and not text.startswith(("the ", "these ")))) and not names_it
    is_of_another = bool(makers_in(sentence) - makers_in(name) or _OF_ANOTHER.search(text)) and not names_it
    is_an_aside = bool(_ASIDE.search(text))
    return len(said) >= _MIN_WORDS and len(text) <= _MAX_CHARS and not (is_general or is_of_another or is_an_aside)
