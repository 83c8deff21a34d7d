"""Whether a list is about what the query asks for, and in the place that it names."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from research_assets.errors import ResearchError
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold

_WORD = re.compile(r"[^\W_]+")
_PLURAL = re.compile(r"(?:(?<=\w{3})(?:ies|y|es|e|s|x)|(?<=\w{4})en|(?<=\wv)s)\b")
_CLAUSE_END = re.compile(r"[:|?(,&/]|\s(?:[–—-]|and|und|y|et)\s", re.IGNORECASE)
_MAX_OPENING = 200


class Wish:
    """The words of a query that a fitting list must bear out. Each pattern matches synonyms and translations too."""

    def __init__(self, query: str = "") -> None:
        parsed = parse_query(query) if query else None
        topic, language, location = (parsed.topic, parsed.language, parsed.location or "") if parsed else ("", "", "")
        named = [stems(name) for name in (*parsed.excluded_items, *parsed.named_items)] if parsed else []
        said = [] if parsed and parsed.named_items else _subject(topic).split()
        said = [stem for stem in said if stem[1:] and stem not in _listed("vague_nouns").union(*named)]
        terms = [_with_synonyms(stem, "kinds", "varieties") for stem in said[:: -1 if language in ("es", "fr") else 1]]
        *self._modifiers, self.head = terms or [set[str]()]
        place = [stem for stem in stems(location) if stem not in _listed("fillers")]
        place = [stem for stem in place if stem not in _listed("place_nouns")] or place
        self._place = {s for stem in place if stem[3:] or stem == place[-1] for s in _with_synonyms(stem, "places")}
        self.stems, self.rivals = set(stems(query)), {stem for name in named for stem in name[:1]}
        self.topic = " ".join(word for word in topic.lower().split() if set(stems(word)) & set(said))
        """The query's words for the kind of thing."""
        self._others = {s for kind in _synonyms("kinds") if all(map(kind.isdisjoint, terms)) for s in kind}
        signs = {stem for term in _synonyms("signs") if term & self.head for stem in term}
        self.kind, self.kind_or_sign = _pattern(frozenset(self.head)), _pattern(frozenset(self.head | signs))
        self._other_signs = _listed("signs") - signs

    def is_named_by(self, name: str) -> bool:
        """A page called so is about the whole kind of thing, or the whole place, and not about one thing."""
        return bool(self.head) and not self.rivals and self.stems.issuperset(stems(name))

    def is_wider(self, headlines: Sequence[str]) -> bool:
        """As "A weekend in Porto" is, which names restaurants among much else."""
        telling = self.head.union(self.rivals, *self._modifiers)
        if len(self.head) == 1:
            # The headline may have another word for it, so any other word of the query will do, or a "best".
            telling |= {stem for stem in self.stems - self._place - _listed("fillers") if len(stem) > 4}
            telling |= _listed("superlatives")
        return bool(self.head) and not _share(headlines, telling)

    def names_another_kind(self, name: str) -> bool:
        return _share([name], self._others) > 0

    def hints_at_another_kind(self, text: str) -> bool:
        return _share([text], self._other_signs) > 0

    def is_another_kind(self, headlines: Sequence[str]) -> bool:
        return _share(list(map(_subject, headlines)), self._others) > 0

    def fits(self, headlines: Sequence[str], names: Sequence[str], sections: Sequence[str], is_essay: bool) -> bool:
        """Whether the list is of the wished kind, judged by its headlines, its items' names and their sections."""
        subjects, head, is_known = list(map(_subject, headlines)), self.head, len(self.head) > 1
        # Alternatives to something else may well include the rival.
        has_rival = _share(headlines if _share(headlines, {"alternativ"}) else [*headlines, *names], self.rivals) > 0
        if has_rival or not head:
            return has_rival or not self.rivals
        # "Laptop bags" and "coffee grinders" are neither laptops nor coffee machines.
        following = set(re.findall(rf"{self.kind.pattern}\w* (\w+|,)", "".join(subjects[:1])))
        is_accessory = set() < following <= (_listed("accessories") | self._others) - self.stems - head
        # "Management" or "fan" says little without the word before it; "vacuum" says enough, but for "robot".
        needed = [each for each in self._modifiers if each in _synonyms("varieties")]
        needed = needed if is_known else self._modifiers[-1:]
        if is_accessory or not all(_share(headlines, term) or _share(sections, term) >= 0.25 for term in needed):
            return False
        if _share(subjects, head) or _share(names, head) >= 0.3 or not _WORD.search("".join(subjects)):
            return True
        if _share(subjects, set[str]().union(*self._modifiers)):
            is_told = not is_known or _share(headlines, head) > 0 or _share(sections, head) >= 0.2
        else:
            # Late in a headline, the kind is what the picks are for, but for an essay such as "Ada on the best tents".
            is_told = (is_essay or not _share(headlines, head)) and _share(sections, head) >= 0.5
        return is_told and not self.is_another_kind(headlines)

    def in_place(self, framing: str, sections: Sequence[str]) -> list[bool]:
        """Which items are in the wished place: all, if the page as a whole is about it, else those that name it."""
        are_all = not self._place or _share([framing], self._place) > 0 or _share(sections, self._place) >= 0.5
        # Further down, a place is more often where the chef trained than where the restaurant is.
        return [are_all or _share([section[:_MAX_OPENING]], self._place) > 0 for section in sections]


@lru_cache(maxsize=64)
def wish_of(query: str | None) -> Wish:
    try:
        return Wish(query or "")
    except ResearchError:
        return Wish()


def stems(text: str) -> list[str]:
    return _WORD.findall(_PLURAL.sub("", fold(text)))


def _subject(phrase: str) -> str:
    """What a phrase is about: "grinder" in "best grinders for espresso". A comma ends each clause."""
    subject = ""
    for clause in _CLAUSE_END.split(phrase):
        telling: list[str] = []
        for stem in stems(clause):
            if stem in _listed("purposes") and set(telling) - _listed("vague_nouns"):
                break
            if not (stem in _listed("fillers") or stem in _listed("purposes") or stem.isdigit()):
                telling.append(stem)
        subject += " ".join([*telling, ", "])
    return subject


def _share(texts: Sequence[str], term: Iterable[str]) -> float:
    pattern = _pattern(frozenset(term))
    return sum(bool(pattern.search(fold(text))) for text in texts) / max(len(texts), 1)


@lru_cache(maxsize=256)
def _pattern(term: frozenset[str]) -> re.Pattern[str]:
    """A long stem may be part of a compound, as in "Familienhotels"; a short one only takes an ending."""
    either = (stem if len(stem) > 4 else rf"\b{stem}(?:e|s|es|en|y|ies)?\b" for stem in sorted(term))
    return re.compile(rf"(?<!head)(?<!\bear)(?<!micro)(?:{'|'.join(either) or '(?!)'})", re.IGNORECASE)


def _with_synonyms(stem: str, *purposes: str) -> set[str]:
    terms = [term for purpose in purposes for term in _synonyms(purpose)]
    compound = (term for term in terms if any(len(word) > 4 and stem.endswith(word) for word in term))
    return next((term for term in terms if stem in term), None) or next(compound, {stem})


@cache
def _synonyms(purpose: str) -> list[set[str]]:
    return [set(stems(line)) for line in words("subjects", purpose)]


@cache
def _listed(purpose: str) -> set[str]:
    return set[str]().union(*_synonyms(purpose))
