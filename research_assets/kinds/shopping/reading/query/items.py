"""Reads the items that a query names: those to compare, and those to find alternatives to."""

import re

from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.query.draft import Draft
from research_assets.kinds.shopping.reading.query.topic import Span, trim
from research_assets.text.word_lists import any_of

MAX_NAME_WORDS = 8

_CLAUSE_END = r"[\0?:;]| - |(?<![\w-])<for|with|without|in|near>(?![\w-])|$"


def read_comparison(draft: Draft) -> bool:
    """ "A vs B vs C", "compare A, B and C", and "A or B" where both look like names."""
    if link := draft.find(r"(?<=\S) <versus> (?=\S)"):
        separators = r" <versus|or> |, "
    elif (link := draft.find(r" <or|and> ")) and draft.find("<compare>"):
        separators = r",? <or|and> |, "
    elif link := draft.find(r" <or> "):
        separators = r",? <or> |, "
    else:
        return False
    start = max(draft.rest.rfind(mark, 0, link.start()) for mark in "\0:?") + 1
    links = [match.span() for match in draft.find_all(separators) if match.start() >= start]
    end = _clause_end(draft, max(b for a, b in links if a <= link.start() or "," not in draft.rest[a:b]))
    edges = [start, *(edge for a, b in links if b <= end for edge in (a, b)), end]
    spans = [trim(draft, a, b) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    spans = [(a, b) for a, b in spans if a < b]
    names = list(dict.fromkeys(draft.text[a:b] for a, b in spans))
    if len(names) < 2 or any(len(name.split()) > MAX_NAME_WORDS or "\0" in draft.rest[start:end] for name in names):
        return False
    is_explicit = link[0].strip() in draft.words("versus") or draft.find("<compare>")
    if not is_explicit and not all(_is_name(draft, *span) for span in spans):
        return False
    draft.take(start, end)
    if line := re.match(r"(\D+ )\d", names[0]):  # "Pixel 8 vs 9"
        names = list(dict.fromkeys(line[1] + name if re.match(r"\d+[a-z]?\b", name) else name for name in names))
    draft.fields.update(named_items=names, topic=" vs ".join(names))
    return True


def _clause_end(draft: Draft, position: int) -> int:
    ending = draft.find(",|" + _CLAUSE_END, position)
    return ending.start() if ending else len(draft.rest)


def _is_name(draft: Draft, start: int, end: int) -> bool:
    typed = draft.text[start:end]
    if draft.find("<in|with|for|near>", start, end) or draft.rest[start:end] in draft.words("hotel", "product"):
        return False
    if draft.rest[start:end] in listed("brands") - listed("software_makers"):
        return False  # "Miele or Bosch dishwasher" asks for a dishwasher.
    return bool(re.search(r"[a-z]\d|[a-z] \d+$|[a-z][A-Z]", typed)) or (typed[0].isupper() and not draft.text.isupper())


def read_alternatives(draft: Draft) -> None:
    """Excludes the X of "X alternatives", "alternatives to X" and "apps like X". The words stay in the topic."""
    if span := _alternatives_to(draft) or _beside_alternatives(draft) or _similar_to(draft):
        start, end = span
        if (unqualified := draft.back_over(end, "alternative_qualifiers")) > start:
            end = unqualified
        names = re.split(rf" {any_of(draft.words('or'))} ", draft.text[start:end])
        draft.fields["excluded_items"] = [name.strip() for name in names if name.strip()]


def _alternatives_to(draft: Draft) -> Span | None:
    lead = draft.find(r"<alternative_before> ") or draft.find(r"<alternative_after> <alternative_qualifiers> <to> ")
    return _name_after(draft, lead.end()) if lead else None


def _beside_alternatives(draft: Draft) -> Span | None:
    """The name in "Zoom alternatives for teams" comes first; only where none does, it follows "for"."""
    noun = draft.find(r"<alternative_after>")
    if not noun or draft.word_after(noun.end(), "product") is not None:  # "down alternative pillow"
        return None
    leading = ("openers", "articles", "alternative_qualifiers")
    start, end = trim(draft, draft.rest.rfind("\0", 0, noun.start()) + 1, noun.start(), leading=leading)
    if start < end:
        return start, end
    link = draft.word_after(noun.end(), "for")
    return None if link is None else _name_after(draft, link)


def _similar_to(draft: Draft) -> Span | None:
    lead = draft.find(r"(?<=\w)(?<!\bi)(?<!'d)(?<!would),? <similar> ")
    if not lead:
        return None
    start, end = _name_after(draft, lead.end())
    if draft.rest[start:end] in draft.words("not_names"):
        return None
    if draft.word_after(lead.start() + lead[0].startswith(","), "excepting") is not None:
        draft.take(lead.start(), end)
    return start, end


def _name_after(draft: Draft, position: int) -> Span:
    return trim(draft, position, _clause_end(draft, position))
