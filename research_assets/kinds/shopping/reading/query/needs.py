"""Tells what a thing is for from what it must have. A use ranks the candidates, and rules none out."""

import re

from research_assets.kinds.shopping.reading.query.category import category_words
from research_assets.kinds.shopping.reading.query.draft import Draft
from research_assets.kinds.shopping.reading.query.topic import fragments_of, trim

AFFORDABLE = "affordable"
_SPEAKER = r"(?:<and> )?(?:<persons>|<possessives> \w+)(?: <habits>)* "


def read_occasion(draft: Draft) -> None:
    """ "Where should we eat" names no thing, and "my shop: best till" opens with something else."""
    if asked := draft.find(r"where (?:(?:should|can|could|do|shall) (?:i|we)|to) <=outings>"):
        draft.fields["topic"] = draft.meaning("outings", asked[0].rpartition(" ")[2])
        draft.take(*asked.span())
    elif (lead := draft.find(r"^[^:,\d]{3,40}: (?=<openers>)")) and not _names_things(draft, lead.end()):
        draft.uses.append(draft.take(0, lead.end()).rstrip(":"))


def read_uses(draft: Draft, *, is_local: bool) -> None:
    """Takes the clauses that tell of the asker."""
    fragments = fragments_of(draft)
    for start, end in fragments if "topic" in draft.fields else fragments[1:]:
        start, end = trim(draft, start, end, leading=("and",))
        if draft.at("<hedges> <dear>$", start, end):
            draft.take(start, end)
            draft.uses.append(AFFORDABLE)
        elif draft.at("<hedges> ", start, end) or (not is_local and draft.at("<sizes> <settings>$", start, end)):
            draft.uses.append(draft.take(start, end))
        elif (speaker := draft.at(_SPEAKER, start, end)) and not draft.at("<wishes|openers>", start, end):
            need = draft.find("<diets>", start, end) if is_local else None
            said = draft.text[slice(*need.span())] if need else draft.text[speaker.end() : end]
            draft.take(start, end)
            draft.constraints.append((start, said)) if need else draft.uses.append(said)
    for purpose in list(
        draft.find_all(r"(?:<verdicts> )?for (?:<possessives> )([^\0,;:?!.]+)|<verdicts> for ([^\0,;:?!.]+)")
    ):
        start, end = purpose.span(purpose.lastindex or 0)
        if following := draft.find(" <with|without> ", start, end):
            end = following.start()
        start, end = trim(draft, start, end)
        if start < end and (purpose.start() or "topic" in draft.fields):
            draft.uses.append(draft.text[start:end])
            draft.take(purpose.start(), end)


def uses_in_topic(topic: str, language: str, *, is_local: bool) -> list[str]:
    """ "Students" in "laptop for students", and "date night" in "date night restaurant". They steer the search too."""
    draft = Draft(topic, Draft.of(topic).rest, language)
    if purpose := draft.find(r" <for> (?:<articles> )?(?=\S)"):
        return [] if draft.find("<alternative_after|alternative_before>") else [topic[purpose.end() :]]
    nouns = category_words(draft)
    if not (is_local and nouns):
        return []
    _, start, end = nouns[0 if language in ("es", "fr") else -1]
    rest = " ".join((topic[:start] + topic[end:]).split())
    return [rest] if re.fullmatch(r"\D{3,}", rest) and rest.lower() not in draft.words("vague") else []


def _names_things(draft: Draft, position: int) -> bool:
    """Whether what comes before the colon is the thing, and what follows only asks for advice."""
    start, end = trim(draft, position, len(draft.rest))
    return start == end or bool(draft.find("<versus|or>"))
