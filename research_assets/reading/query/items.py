"""Reads the items that a query names: those to compare, and those to find alternatives to."""

import re

from research_assets.reading.query.draft import Draft
from research_assets.reading.query.topic import trim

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
    draft.fields.update(named_items=names, topic=" vs ".join(names))
    return True


def _clause_end(draft: Draft, position: int) -> int:
    ending = draft.find(",|" + _CLAUSE_END, position)
    return ending.start() if ending else len(draft.rest)


def _is_name(draft: Draft, start: int, end: int) -> bool:
    typed = draft.text[start:end]
    if draft.find("<in|with|for|near>", start, end) or draft.rest[start:end] in draft.words("hotel", "product"):
        return False
    return bool(re.search(r"[a-z]\d|[a-z] \d+$|[a-z][A-Z]", typed)) or (typed[0].isupper() and not draft.text.isupper())


def read_alternatives(draft: Draft) -> None:
    """Excludes the X of "X alternatives", "alternatives to X" and "apps like X". The words stay in the topic."""
    if lead := draft.find(r"<alternative_before> ") or draft.find(
        r"<alternative_after> <alternative_qualifiers> <to> "
    ):
        end = _clause_end(draft, lead.end())
        start, end = trim(draft, lead.end(), end)
    elif tail := draft.find(r"(?<=\w)[ -]<alternative_after>"):
        start, end = trim(draft, draft.rest.rfind("\0", 0, tail.start()) + 1, tail.start())
        if draft.word_after(tail.end(), "product") is not None:
            return  # "down alternative pillow"
        while (skipped := draft.word_after(start, "alternative_qualifiers")) is not None and skipped < end:
            start = skipped
    elif (lead := draft.find(r"(?<=\w)(?<!\bi)(?<!'d)(?<!would),? <similar> ")) and draft.text[lead.end() :].strip():
        start, end = trim(draft, lead.end(), _clause_end(draft, lead.end()))
        if draft.rest[start:end] in draft.words("not_names"):
            return
        if draft.word_after(lead.start() + lead[0].startswith(","), "excepting") is not None:
            draft.take(lead.start(), end)
    else:
        return
    names = re.split(rf" (?:{'|'.join(map(re.escape, draft.words('or')))}) ", draft.text[start:end])
    draft.fields["excluded_items"] = [name.strip() for name in names if name.strip()]
