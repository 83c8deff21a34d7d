"""Divides what is left of a query, once its figures and place are read, into the topic and further requirements."""

import re
from itertools import pairwise

from research_assets.kinds.shopping.reading.query.category import category_words
from research_assets.kinds.shopping.reading.query.draft import Draft

_SIGNS = " \0,.;:!?¿¡-|/"
_FRAGMENT = re.compile(r"(?:(?! - )[^\0,;:?!.()]|(?<=\w)[.,](?=\d)|\.(?=\w))+")
_REQUIREMENT = r"(?<![\w-])(?:<kept_leads|without|near>|(?P<dropped><with>))(?: |(?<=[/']))(?=\S)"

Span = tuple[int, int]


def trim(draft: Draft, start: int, end: int, *, leading: tuple[str, ...] = ("openers", "articles")) -> Span:
    """Narrows a span past courtesies, "best", and words left dangling at its end."""
    before = None
    while before != (start, end) and start < end:
        before = start, end
        text = draft.rest[start:end]
        start, end = end - len(text.lstrip(_SIGNS)), start + len(text.rstrip(_SIGNS))
        skipped = draft.word_after(start, *leading)
        if skipped is not None and draft.word_after(start, "not_openers") is None:
            start = skipped
        elif (cut := draft.word_before(end, "closers", "links")) is not None and not _is_model_letter(draft, cut, end):
            end = cut
    return (start, end) if start < end else (start, start)


def _is_model_letter(draft: Draft, start: int, end: int) -> bool:
    """The "Y" of "Model Y" is no Spanish "and", nor the "a" of "Pixel 9a" an article."""
    return draft.rest[start - 1 : start].isdigit() or (end - start == 1 and draft.is_capitalised(start))


def read_topic(draft: Draft, *, is_local: bool) -> None:
    for aside in draft.find_all("<asides>"):
        draft.take(*aside.span())
    fragments = fragments_of(draft)
    parts = [draft.fields["topic"]] if "topic" in draft.fields else []
    head = None if parts else _head_fragment(draft, fragments)
    for start, end in sorted(fragments, key=lambda span: span != head):
        if (start, end) == head:
            start, end = trim(draft, start, end, leading=("openers", "articles", "for"))
        elif not _extends_topic(draft, start, end, head):
            _read_requirements(draft, start, end)
            continue
        split = _first_requirement(draft, start, end, is_local)
        first, last = trim(draft, start, split, leading=("openers", "articles") if head and start < head[0] else ())
        parts.insert(
            0 if head and start < head[0] and not _is_purpose(draft, start) else len(parts), draft.text[first:last]
        )
        parts += _read_requirements(draft, split, end)
        _read_features(draft, first, last)
    draft.fields["topic"] = " ".join(" ".join(parts).split())


def fragments_of(draft: Draft) -> list[Span]:
    """The clauses that are still unread."""
    return [match.span() for match in _FRAGMENT.finditer(draft.rest) if _has_content(draft, *match.span())]


def _has_content(draft: Draft, start: int, end: int) -> bool:
    start, end = trim(draft, start, end, leading=("openers", "links", "budget"))
    return any(map(str.isalnum, draft.rest[start:end]))


def _head_fragment(draft: Draft, fragments: list[Span]) -> Span | None:
    """The first fragment with a noun of a category, or else the first."""
    nouns = [start for _, start, _ in category_words(draft)]
    plain = [(a, b) for a, b in fragments if draft.word_after(a, "for", "with", "without") is None] or fragments
    return next(((a, b) for a, b in plain if any(a <= noun < b for noun in nouns)), plain[0] if plain else None)


def _is_purpose(draft: Draft, start: int) -> bool:
    return draft.word_after(start, "for") is not None


def _extends_topic(draft: Draft, start: int, end: int, head: Span | None) -> bool:
    """ "For students" qualifies the topic wherever it stands, as do words cut off from it by a place or price."""
    cut_off = head is not None and end <= head[0] and not draft.rest[end : head[0]].strip(" \0")
    is_vague = draft.rest[start:end].strip() in draft.words("cheap")
    return is_vague or _is_purpose(draft, start) or (cut_off and draft.word_after(start, "with", "without") is None)


def _first_requirement(draft: Draft, start: int, end: int, is_local: bool) -> int:
    """Where "with", "without" or "near" begins, after at least one word of topic."""
    for match in draft.find_all(_REQUIREMENT):
        is_fixed = draft.word_after(match.start(), "fixed_phrases") is not None
        is_misplaced = not is_local and match[0].strip() in draft.words("near")
        if start < match.start() < end and draft.rest[start : match.start()].strip() and not (is_fixed or is_misplaced):
            end = match.start()
    setting = draft.find(r" <in|at> (?:<articles> ?)?<not_places>| <amenities>$", start, end) if is_local else None
    return (
        setting.start() if setting and any(start <= at < setting.start() for _, at, _ in category_words(draft)) else end
    )


def _read_requirements(draft: Draft, start: int, end: int) -> list[str]:
    """Adds each requirement of the span, and returns a closing "for ..." that belongs to the topic."""
    purposes = []
    purpose = draft.find(r" <for> (?:<articles> )?<audiences>", start, end)
    if purpose and draft.rest[start : purpose.start()].strip():
        purposes.append(draft.text[slice(*trim(draft, purpose.start(), end, leading=()))])
        end = purpose.start()
    cuts = [start, end]
    for match in draft.find_all(rf" <and> |{_REQUIREMENT}"):
        if start <= match.start() < end and draft.word_after(match.start(), "fixed_phrases") is None:
            cuts.append(match.start())
    cuts.sort()
    negation = ""
    for first, last in pairwise(cuts):
        first, last = trim(draft, first, last, leading=("and", "with", "articles", "wishes"))
        if first == last or draft.rest[first:last] in draft.words("without", "links", "openers"):
            continue
        lead = draft.word_after(first, "without")
        negation = draft.text[first:lead] + " " if lead else ""
        options = re.split(r" (?:or|oder|ni|nor) ", draft.text[first:last]) if negation else [draft.text[first:last]]
        draft.constraints += [(first + i, (negation if i else "") + option) for i, option in enumerate(options)]
    return purposes


def _read_features(draft: Draft, start: int, end: int) -> None:
    """ "Pet friendly" both steers the search and can be checked."""
    for match in draft.find_all("<features>"):
        if start <= match.start() < end:
            draft.constraints.append((match.start(), draft.text[match.start() : match.end()]))
