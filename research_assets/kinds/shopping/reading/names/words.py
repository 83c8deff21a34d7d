"""Splits a name into normalised words, notes where each stands, and pairs off those that two names share."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, phrases, synonyms
from research_assets.text.folding import fold

MAX_NAME_CHARS = 300
MAX_NAME_WORDS = 40

_PIECE = re.compile(r"\d+\.\d+(?![^\W_])|[^\W_]+|[()\[\],|:;!?\n]|\s-\s|\.(?=\s|$)")
_INCH_MARK = re.compile(r"(?<=\d)(?:\s?(?:\"|'')|\s'(?!\w)|-?in\b(?!-))")
_DOTTED_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}|\b[a-z]\.[a-z]\b")
_NUMBER_AND_UNIT = re.compile(r"(\d+)([a-z]+)")
_GLUED_NUMERAL = re.compile(r"(?<=\d)(?=(?:ii|iii|iv|vi|vii)\b)")
_MARK_NUMBER = re.compile(r"(?:mk|mark|gen)(\d|ii|iii|iv)")
# ", an IHG Hotel" and ", Autograph Collection" say who markets a hotel, not which it is.
_AFFILIATION = re.compile(r"(?:,| -) (?:an? [\w &]{1,40} (?:hotel|resort)|\w+ collection(?: by \w+)?)$", re.IGNORECASE)
_TITLE_BREAK = re.compile(r" [-–—|] |: ")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})

Place = Literal["main", "aside", "with", "for"]
MAX_JOINED_WORDS = 4


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    place: Place = "main"
    """In the name proper, in brackets, or after "with" or "for"."""
    unit: str | None = None
    """What a number measures."""
    attached: bool = False
    """Joined to the previous word by a hyphen or slash."""
    after_break: bool = False
    """Punctuation parts it from the previous word."""

    @property
    def has_digit(self) -> bool:
        return not self.text.isalpha()


def name_key(name: str) -> str:
    """A normal form, equal for names that differ only in case, accents, spacing, punctuation or legal form."""
    kept = (word.text + (word.unit or "") for word in name_words(name) if word.text not in ("the", "and"))
    return "".join(kept) or "".join(fold(name).split())


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[Word, ...]:
    found = split_words(_AFFILIATION.sub("", name[:MAX_NAME_CHARS]))[:MAX_NAME_WORDS]
    is_product = any(word.has_digit or word.text in listed("brands") for word in found)
    endings = listed("legal_forms") if is_product else listed("legal_forms", "legal_forms_or_trims")
    while len(found) > 1 and (found[-1].text in endings or found[-1].text == "and"):
        found.pop()
    return tuple(found)


@lru_cache(maxsize=20_000)
def without_slogan(title: str) -> str:
    """A shop's title cut to the name: "Kelvo Uno" of "Kelvo Uno – Versatile Espresso Machine for Beginners"."""
    name, *rest = _TITLE_BREAK.split(title, maxsplit=1)
    own, slogan = [word.text for word in name_words(name)], name_words(" ".join(rest))
    main = {word.text for word in slogan if word.place == "main"}
    is_slogan = len(slogan) > 2 and not main.isdisjoint(synonyms("kinds"))
    is_model = len(own) > 1 and not generic_words().union(listed("brands")).issuperset(own)
    # The rest may yet tell the model, or make it an accessory.
    tells = slogan and (slogan[0].text in listed("variants") or (slogan[0].has_digit and not slogan[0].unit))
    return name if is_slogan and is_model and not tells and main.isdisjoint(listed("accessories", "parts")) else title


def umlauts_as_in(text: str, other: str) -> str:
    """The text with "Müller" written "Mueller" wherever the other text writes it so."""
    if text.isascii():
        return text
    theirs = other.lower()

    def respelled(word: re.Match[str]) -> str:
        spelled_out = without_umlauts(word[0])
        return spelled_out.capitalize() if spelled_out != word[0].lower() and spelled_out in theirs else word[0]

    return re.sub(r"\w+", respelled, unicodedata.normalize("NFC", text))


def without_umlauts(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)


def split_words(text: str) -> list[Word]:
    plain = _spell_out_signs(text)
    found: list[Word] = []
    place: Place = "main"
    depth, end, after_break = 0, 0, False
    for piece in _PIECE.finditer(plain):
        token = piece[0]
        if token[0].isalnum():
            if found and token in listed("with", "for"):
                place = "with" if token in listed("with") and place != "for" else "for"
            attached = bool(found) and plain[end : piece.start()] in ("-", "/", ".")
            _append(found, Word(_usual_spelling(token), "aside" if depth else place, None, attached, after_break))
        elif token in "([)]":
            depth = depth + 1 if token in "([" else max(depth - 1, 0)
        end, after_break = piece.end(), not token[0].isalnum()
    return found


def _spell_out_signs(text: str) -> str:
    plain = fold(unicodedata.normalize("NFC", text)).replace("ß", "ss")
    plain = re.sub(r"(?:α|\balpha ?a?)(?=\d)", "a", plain)
    plain = re.sub(r"(?<!model) y (?=\w)", " and ", plain).replace("one plus", "oneplus").replace(" + ", " and ")
    plain = _INCH_MARK.sub(" inch ", plain).replace("'", "").replace("&", " and ").replace("w/", "with ")
    plain = re.sub(r"(?<=\w) ?\+(?!\w)", " plus ", plain).replace("#", "sharp " if re.search(r"[a-z]#", plain) else " ")
    plain = re.sub(r"\bf(?=\d\.\d)", "f/", plain)
    plain = re.sub(r"\bms (?=[a-z])", "microsoft ", plain)
    plain = _GLUED_NUMERAL.sub(" ", plain)
    return _DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", ""), plain)


def _usual_spelling(token: str) -> str:
    if numbered := _MARK_NUMBER.fullmatch(token):
        token = numbered[1]
    return synonyms("spellings", "numerals").get(token, token)


def _append(found: list[Word], word: Word) -> None:
    """Adds the word, joining a unit to its number and a phrase's second word to its first."""
    units = listed("units", "size_units")
    last = found[-1] if found and not word.after_break else None
    glued = _NUMBER_AND_UNIT.fullmatch(word.text)
    if last and last.text.replace(".", "").isdigit() and not last.unit and word.text in units and word.text != "w":
        found[-1] = Word(last.text, last.place, word.text, last.attached, last.after_break)
    elif last and (last.text, word.text) in phrases():
        found[-1] = Word(last.text + word.text, last.place, None, last.attached, last.after_break)
    elif glued and len(glued[2]) > 1 and glued[2] in units and not word.attached:
        found.append(Word(glued[1], word.place, _usual_spelling(glued[2]), False, word.after_break))
    else:
        found.append(word)


@lru_cache(maxsize=64)
def context_words(context: str) -> frozenset[str]:
    """The words of a mission's topic and place, but none that tells models apart."""
    found = {word.text for word in split_words(context) if not word.has_digit}
    found |= {word.removesuffix("s") for word in found} | {word + "s" for word in found}
    return frozenset(found - listed("variants", "tiers"))


@dataclass(frozen=True, slots=True)
class Side:
    """One name, as seen against the other."""

    words: tuple[Word, ...]
    partners: dict[int, int]
    """For the position of each shared word, where it stands in the other name."""

    @property
    def unpaired(self) -> list[int]:
        return [i for i in range(len(self.words)) if i not in self.partners]

    @property
    def extra(self) -> list[Word]:
        return [self.words[i] for i in self.unpaired]

    @property
    def shared(self) -> list[Word]:
        return [self.words[i] for i in sorted(self.partners)]


def pair_words(a: tuple[Word, ...], b: tuple[Word, ...]) -> tuple[Side, Side]:
    """Pairs equal words in any order, and words that one name writes together and the other apart."""
    left, right = Side(a, {}), Side(b, {})
    runs_b = joined_runs(b)
    for text, places in sorted(joined_runs(a).items(), key=lambda run: -len(run[0])):
        for here in places:
            there = next((run for run in runs_b.get(text, ()) if right.partners.keys().isdisjoint(run)), None)
            if there and left.partners.keys().isdisjoint(here):
                for own, other, side in ((here, there, left), (there, here, right)):
                    side.partners.update({i: other[min(i - own.start, len(other) - 1)] for i in own})
    return left, right


@lru_cache(maxsize=20_000)
def joined_runs(found: tuple[Word, ...]) -> dict[str, list[range]]:
    """Where each run of a few words stands, by its text without spaces."""
    runs: dict[str, list[range]] = {}
    for start in range(len(found)):
        text = ""
        for end, word in enumerate(found[start : start + MAX_JOINED_WORDS], start + 1):
            if text[-1:].isdigit() and word.text[0].isdigit() and not word.attached:
                break
            text += word.text + (word.unit if word.unit and word.unit != "inch" else "")
            runs.setdefault(text, []).append(range(start, end))
    return runs


def kinds_among(found: Iterable[Word]) -> list[str]:
    """What the name proper says the thing is: `headphones`, `hotel`."""
    kinds = synonyms("kinds", "trades")
    return [kinds[word.text] for word in found if word.text in kinds and word.place == "main"]


def makers_in(name: str) -> set[str]:
    """The well-known makers that the name holds."""
    return {word.text for word in name_words(name) if word.text in listed("brands")}
