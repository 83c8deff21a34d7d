"""The proper names in a passage, which may be what a question depends on."""

import re

from research_assets.text.terms import stop_words, terms_of

_CAPITALIZED = r"[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩА-Я][^\W\d_]*(?:['’-][^\W\d_]{2,})*"
_NAME = re.compile(rf"\b{_CAPITALIZED}(?:(?:(?<=\b\w)\.)? (?:(?:of|the|de|van|von|la) ){{0,2}}{_CAPITALIZED})*\b")


def names_in(text: str) -> list[str]:
    """One capitalized word at the start of a sentence is no name, unless it is capitalized elsewhere too."""
    names = []
    for found in _NAME.finditer(text):
        words = found[0].split()
        opens_sentence = text[max(found.start() - 2, 0) : found.start()].strip(" ") in ("", ".", "?", "!", ":", "\n\n")
        if words[0].lower() in stop_words():
            names.append(" ".join(words[1:]))
        elif len(words) > 1 or not opens_sentence:
            names.append(found[0])
    return [name for name in dict.fromkeys(names) if len(name) > 2 and not name.isupper() and terms_of(name)]


def phrase_of(text: str) -> str:
    """Its terms between spaces, so that `in` finds whole terms in order."""
    return f" {' '.join(terms_of(text))} "
