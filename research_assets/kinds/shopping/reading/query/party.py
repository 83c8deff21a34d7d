"""Reads who a query is for: adults, children and their ages, rooms, and the seats of software."""

import re

from research_assets.kinds.shopping.reading.query.draft import Draft

_COUNT = r"(?<![\w.,$€£-])(?P<count>\d{1,4}|<=numbers>)[ -]?"
_AGE = r"\d{1,2}(?!\d|[.,]\d\d| ?<adults|rooms|measures>| <=stay_units>| ?[€$])"
_AGE_LIST = rf"{_AGE}(?:(?: ?[,/] ?| ?<and> ?){_AGE})*"
_AGES = rf",? ?(?P<open>\()?(?P<aged><aged>:? )?(?P<ages>{_AGE_LIST})(?: ?(?P<unit><years|months_old>))?\)?"
_ONE_AGE = r"(?:<articles> )?(?<![\w.])(?P<age>\d{1,2})[ -]?(?P<unit><years|months_old>)(?: <children>)?"
ADULT_AGE = 18


def read_party(draft: Draft) -> None:
    """For a stay or a meal. Elsewhere "for 4 people" describes the thing, as with a tent."""
    _read_children(draft)
    if rooms := draft.find(_COUNT + "<rooms>"):
        draft.fields["rooms"] = _take_count(draft, rooms)
    if adults := draft.find(_COUNT + "<adults>(?![ -]only)"):
        draft.fields["adults"] = _take_count(draft, adults)
    _read_head_count(draft)


def _take_count(draft: Draft, match: re.Match[str]) -> int:
    _take_with_lead(draft, *match.span())
    return draft.number(match["count"])


def _take_with_lead(draft: Draft, start: int, end: int) -> None:
    draft.take(draft.back_over(start, "for", "with", "and", "articles", "at_most"), end)


def _read_children(draft: Draft) -> None:
    count, ages = 0, []
    while match := draft.find(_COUNT + r"<children>(?![ -](?:friendly|club|pool|menu|cot|bed))"):
        count += _take_count(draft, match)
        ages += _take_ages(draft, match.end(), is_counted=True)
    if not count and (match := draft.find("<children>")) and (ages := _take_ages(draft, match.end(), is_counted=False)):
        _take_with_lead(draft, *match.span())
    while not count and draft.has_digits and (match := draft.find(_ONE_AGE)) and int(match["age"]) < ADULT_AGE:
        ages.append(0 if match["unit"] in draft.words("months_old") else int(match["age"]))
        _take_with_lead(draft, *match.span())
    if count or ages:
        draft.fields.update(children=max(count, len(ages)), child_ages=ages)


def _take_ages(draft: Draft, position: int, *, is_counted: bool) -> list[int]:
    match = draft.at(_AGES, position) if draft.has_digits else None
    if not match:
        return []
    ages = [int(age) for age in re.findall(r"\d+", match["ages"])]
    if match["unit"] in draft.words("months_old"):
        ages[-1] //= 12
    is_marked = match["open"] or match["aged"] or match["unit"] or (is_counted and len(ages) > 1)
    if not is_marked or max(ages) >= ADULT_AGE:
        return []
    draft.take(*match.span())
    return ages


def _read_head_count(draft: Draft) -> None:
    """ "For 4", "4 people", "family of 4" and "a couple" count everyone."""
    templates = (
        rf"(?:<group> )?{_COUNT}<people>",
        rf"<group> {_COUNT}(?!\w)",
        rf"<for> {_COUNT}(?<!\ba )(?= ?(?:$|[\0,.?]|<in|with|near|at_most>))",
    )
    if match := next(filter(None, map(draft.find, templates)), None):
        heads = _take_count(draft, match)
        if "adults" not in draft.fields:
            children = draft.fields.get("children", 0)
            draft.fields["adults"] = heads - children if heads > children and heads > 2 else heads
            if heads > 2 and not children:
                draft.assumptions.append(f"No children were counted, so all {heads} people are taken to be adults.")
    elif match := draft.find("(?P<couple><couple>)(?! of)|<solo>"):
        _take_with_lead(draft, *match.span())
        draft.fields.setdefault("adults", 2 if match["couple"] else 1)


def read_seats(draft: Draft, *, is_software: bool) -> None:
    people = "<seats|people>" if is_software else r"(?!seat)<seats>"
    templates = (rf"<team> {_COUNT}(?:<seats|people>|(?!\w))", rf"{_COUNT}(?<!\ba ){people}(?: <teams>)?")
    if match := next(filter(None, map(draft.find, templates)), None):
        draft.fields["seats"] = _take_count(draft, match)
