"""Takes an entry's title apart: "2. Best for travel: Nimbus Air ($99)" is a rank, an award and a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of

MAX_TITLE_LENGTH = 220
_SHORTEST_PROSE = 100

_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W_]+")
_LOWER_CASE_WORD = re.compile(r"(?<![\w./@'’-])[a-zà-ÿ]{2,}(?![\w@]|\.\w)")
_CAPITAL_IN_SENTENCE = re.compile(r"[a-z,] ([A-ZÀ-Þ]\w+)")
_BRAND_THEN_CODE = re.compile(r"^([A-Z][\w&'’-]+) [-–] (?=[A-Z]+-?\d)")
_MODEL_CODE = re.compile(r"[^\W\d_]-?\d|\d[A-Z]|[a-z][A-Z]|[a-z]\.[a-zA-Z]{2}")
_RANK = re.compile(
    rf"(?:(?:{any_of(words('roundups', 'rank_words'))}\.? ?#?|# ?)(\d{{1,3}})(?!\d)\s?[.):–—|-]?"
    r"|\d\.(\d{1,2})\.? (?=[A-Z])"
    r"|\(?(\d{1,3})\s?(?:[.):|/](?!\d)|[–—-]\s|\ufe0f?\u20e3)-?(?: platz:?)?|(0\d)\s|(\d{1,3}) of \d{1,3}\b)\s*",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"(\d{1,3}) (?=\D)")
_WEB_ADDRESS = re.compile(r"://|www\.|\w@\w")
_DECORATION = re.compile(r"^[^\w#(¿$€£&]+|[^\w)+!?'’\"”″*%€]+$")
_SEPARATOR = re.compile(
    r"\s?:\s|:(?=[A-Z])|\s[-–|•·»→]+\s|\s?—\s?|\s?–\s|(?<=\w)-\s(?=[A-Z])|(?<=\w{3})\.\s(?=[A-Z]\w* [a-z])"
)
_PUNCTUATION = re.compile(r"[-:–—|•·»→.(\[]")
_BRACKETS = re.compile(r"\s?[(\[]([^()\[\]]*)[)\]]?")
_AMOUNT = r"[$€£¥₹]\s?\d|\d[\d.,]*\s?(?:[$€£]|EUR|USD|Euro)"
_FIGURE = re.compile(rf"{_AMOUNT}|\d(?:[.,]\d)?\s?/\s?(?:5|10|100)\b|[★⭐]|\d\s?%")
_FIGURE_TAIL = re.compile(rf",?\s(?:(?:from|for|at|ab|für|desde|por|dès)\s)?(?:{_FIGURE.pattern}|\d[.,]\d\s?/).*")
_AWARD_START = re.compile(rf"(?!best western){any_of(words('roundups', 'awards'))}(?![\w'’-])", re.IGNORECASE)
_AWARD_END = re.compile(rf"(?:\S+ ){{0,2}}\S*(?<![a-z]){any_of(words('roundups', 'award_nouns'))}$", re.IGNORECASE)
_AWARD_TAIL = re.compile(r",?\s(?:is\s(?:the|our|a)\s|[Bb]est\s(?:[Ff]or|[Oo]verall|[Vv]alue|[Bb]udget)\b).*")
_AWARD_THEN_NAME = re.compile(
    rf"(?:\w+ ){{1,2}}(?i:{any_of(words('roundups', 'award_adjectives'))}) "
    r"([A-Z][a-z]\S* (?:\S+ ){0,2}\S*[A-Z]-?\d.*)"
)
_SUFFIX = re.compile(rf"\s{any_of(words('roundups', 'suffixes'))}(?: 20\d\d)?$", re.IGNORECASE)
_OPENER = re.compile(rf"{any_of(words('roundups', 'openers'))}(?:[ ,:]|$)", re.IGNORECASE)
_PAIRING = re.compile(rf"\s{any_of(words('roundups', 'pairings'))}\s")
_COMMON_ENDINGS = words("roundups", "common_endings")
_ADDRESSEES = frozenset(words("roundups", "addressees"))
_SECTION_WORDS = frozenset(words("roundups", "sections"))
_PARTICLES = frozenset(words("roundups", "particles"))


@dataclass(frozen=True, slots=True)
class Title:
    name: str = ""
    """Empty when the title is only a label."""
    shape: float = 0.0
    """How much the name looks like one, from 0 to 1."""
    rank: int | None = None
    number: int | None = None
    """A bare leading number: a rank if the neighbours count on from it, else part of the name."""
    has_award: bool = False


class TitleReader:
    """Reads the titles of one page. A word that the page also writes in lower case is no proper name."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._common = frozenset(_LOWER_CASE_WORD.findall(" ".join(set(" ".join(lines).split()))))
        prose = " ".join(line for line in lines if len(line) > _SHORTEST_PROSE)
        self._capitalized = frozenset(_CAPITAL_IN_SENTENCE.findall(prose))
        self._known: dict[str, Title] = {}

    def read(self, text: str) -> Title:
        if text not in self._known:
            self._known[text] = self._read(text) if len(text) <= MAX_TITLE_LENGTH else Title()
        return self._known[text]

    def _read(self, text: str) -> Title:
        rank, text = split_rank(text)
        if not _LETTER.search(text):
            return Title(rank=rank)
        number = int(bare[1]) if rank is None and (bare := _BARE_NUMBER.match(text)) else None
        parts, has_award = _parts(text)
        name, shape, lead = "", 0.0, 0.0
        for part in parts:
            part = _undecorated(part)
            if is_award(part.removeprefix(f"{number} ")):
                has_award = True
                part = self._after_award(part)
            candidate = self._trimmed(part)
            likeness = self.shape_of(candidate)
            claim = likeness * (1.35 if self._is_named_in_prose(candidate) else 1)
            # The name usually comes first, so a later part must be clearly better.
            if claim > lead + (0.25 if name else 0) and not (name and lead >= 0.75 and " " not in candidate):
                name, shape, lead = candidate, likeness, claim
        return Title(name, shape, rank, number, has_award)

    def _after_award(self, part: str) -> str:
        """The name in "Best Overall Nimbus X2", where nothing but the words tells it from the award."""
        joined = _AWARD_THEN_NAME.fullmatch(part)
        return joined[1] if joined and self._is_proper(name_words(joined[1])[0]) else ""

    def _is_named_in_prose(self, name: str) -> bool:
        return name.removeprefix("The ").partition(" ")[0] in self._capitalized

    def _trimmed(self, part: str) -> str:
        if part.isalpha():
            return part
        part = _SUFFIX.sub("", _AWARD_TAIL.sub("", part if _is_only_words(part) else _FIGURE_TAIL.sub("", part)))
        head, comma, _ = part.partition(", ")
        if comma and self.shape_of(head) >= 0.4:
            part = head
        if (pairing := _PAIRING.search(part)) and _is_complete(part[: pairing.start()], part[pairing.end() :]):
            part = part[: pairing.start()]
        head, _, purpose = part.partition(" for ")
        if purpose and self.shape_of(head) >= 0.9 and self.shape_of(purpose) <= 0.45:
            part = head
        if part[:1] in '"“„«' or part.count('"') + part.count("”") == 2:
            part = re.sub('["“”„«»]', "", part)
        return _undecorated(part)

    def shape_of(self, name: str) -> float:
        """From 0 for a sentence or a section's heading to 1 for something like "Nimbus X2"."""
        tokens = name.split()
        if (
            not 0 < len(tokens) <= 22
            or len(name) < 2
            or name[-1] == "?"
            or (not _is_only_words(name) and (_FIGURE.search(name) or _WEB_ADDRESS.search(name)))
        ):
            return 0.0
        plain = _WORD.findall(name.lower())
        if all(word in _SECTION_WORDS or word.isdigit() for word in plain):
            return 0.0
        if _OPENER.match(name):
            return 0.45 if 1 < len(tokens) <= 3 and name.istitle() and all(map(self._is_proper, plain[1:])) else 0.0
        opens_proper = self._is_proper(plain[0])
        has_proper = opens_proper or any(map(self._is_proper, plain[1:]))
        coded = bool(_MODEL_CODE.search(name))
        lower_case = sum(token.isalpha() and token.islower() and token not in _PARTICLES for token in tokens)
        capitals = sum(not token.islower() for token in tokens)
        shape = 0.45 + 0.3 * has_proper + 0.15 * opens_proper + 0.2 * coded
        if lower_case and len(tokens) > 1:
            shape *= (
                0.85
                if capitals >= max(2, lower_case) and (not tokens[0].islower() or any(map(str.isdigit, name)))
                else 0.3
            )
        elif not capitals:
            shape *= 0.6
        if len(tokens) > 2 and _ADDRESSEES.intersection(plain):
            shape *= 0.4
        if len(tokens) > 7:
            shape *= 0.8 if coded else 0.55
        return min(shape, 1.0)

    def _is_proper(self, word: str) -> bool:
        known = word in self._common or f"{word}s" in self._common or word.removesuffix("s") in self._common
        known = known or (len(word) > 6 and word.endswith(_COMMON_ENDINGS))
        return not (known or word in _SECTION_WORDS or word in _PARTICLES or word.isdigit())


def _parts(text: str) -> tuple[list[str], bool]:
    """A title's parts without their remarks in brackets, and whether such a remark is an award."""
    if not _PUNCTUATION.search(text):
        return [text], False
    remarks = _BRACKETS.findall(text) if "(" in text or "[" in text else []
    if coded := _BRAND_THEN_CODE.match(text):
        text = f"{coded[1]} {text[coded.end() :]}"
    if remarks:
        text = _BRACKETS.sub(_keep_if_part_of_name, text)
    return _SEPARATOR.split(text)[:4], any(map(is_award, remarks))


def _is_only_words(text: str) -> bool:
    return text.replace(" ", "").isalpha()


def _undecorated(text: str) -> str:
    return text if text[:1].isalnum() and text[-1].isalnum() else _DECORATION.sub("", text)


def split_rank(text: str) -> tuple[int | None, str]:
    text = _undecorated(text)
    if text.isdecimal() and len(text) < 4:
        return int(text), ""
    if ranked := _RANK.match(text):
        return int(next(digits for digits in ranked.groups() if digits)), text[ranked.end() :]
    return None, text


def is_award(text: str) -> bool:
    return bool(_AWARD_START.match(text) or _AWARD_END.match(text))


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name.casefold()))


def _keep_if_part_of_name(brackets: re.Match[str]) -> str:
    """ "(2nd Gen)" tells one model from another; "($99)" and "(best for travel)" do not."""
    remark = brackets[1]
    is_variant = len(remark.split()) <= (3 if re.search(r"\d", remark) else 1) and not remark.islower()
    is_generation = bool(re.match(r"\d+\w{0,2}\.? gen", remark))
    return brackets[0] if (is_variant or is_generation) and not (_FIGURE.search(remark) or is_award(remark)) else ""


def _is_complete(name: str, rest: str) -> bool:
    """Whether a name stands without what is joined to it: a bundled product, or a shop's long description."""
    if len(name.split()) < 2:
        return False
    return bool(_MODEL_CODE.search(name) or _MODEL_CODE.search(rest)) or len(f"{name} {rest}".split()) > 9
