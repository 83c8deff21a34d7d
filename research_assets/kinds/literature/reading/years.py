"""Reads the years of publication that a brief asks for."""

import re

from research_assets.engine.creation import local_today

_YEAR = r"(?:19|20)\d\d\b"
_SPAN = re.compile(
    rf"(?:(?:between|from|in) )?(?P<first>{_YEAR}) ?(?:[-–—]|to|and|until|through) ?"
    rf"(?:(?P<last>{_YEAR})|present|now|date)"
    rf"|(?:since|from|in or after|>=|≥) ?(?P<since>{_YEAR})(?: on(?:wards?)?\b)?"
    rf"|(?:in )?(?P<onwards>{_YEAR})(?:\+| (?:or|and) (?:later|after|newer)| onwards?)"
    rf"|(?:until|up to|through|in or before|<=|≤) ?(?P<until>{_YEAR})"
    rf"|(?:in )?(?P<earlier>{_YEAR}) or (?:earlier|before)"
    rf"|(?:after|newer than|post-|>) ?(?P<after>{_YEAR})|(?:before|prior to|older than|pre-|<) ?(?P<before>{_YEAR})"
    rf"|(?<=published )in (?P<only>{_YEAR})|(?:(?:in|within|from) )?(?:the )?(?:last|past) (?P<recent>\d\d?) years",
    re.IGNORECASE,
)
# Years in other company are a subject: "children born after 2000".
_OF_PUBLICATION = re.compile(
    r"(?:^\W*(?:years?|dates?|only|no|not|nothing|exclude)?"
    r"|\b(?:publi\w+(?: (?:years?|dates?))?|papers|studies|articles|literature|(?P<design>trials|rcts)))\W*$",
    re.IGNORECASE,
)
_LEAD_CHARS = 40
_NO_SUBJECT = re.compile(r"(?:\W|exclude|any|anything|all|no|not|papers|studies|articles)*", re.IGNORECASE)
_BOUNDS = {
    "year_from": {"first": 0, "since": 0, "onwards": 0, "only": 0, "after": 1},
    "year_to": {"last": 0, "until": 0, "earlier": 0, "only": 0, "before": -1},
}


def years_in(text: str, *, excludes: bool = False) -> tuple[dict[str, int], str]:
    """`year_from` and `year_to`, where the text gives them, and its other words."""
    years: dict[str, int] = {}
    start, end = 0, 0
    for span in _SPAN.finditer(text):
        if years and text[end : span.start()].strip(" ,") in ("", "and", "but"):
            end = span.end()
        elif not years and (lead := _OF_PUBLICATION.search(text, max(span.start() - _LEAD_CHARS, 0), span.start())):
            start, end = span.start() if lead["design"] else lead.start(), span.end()
        else:
            continue
        years |= {name: int(span[k]) + by for name, ways in _BOUNDS.items() for k, by in ways.items() if span[k]}
        if span["recent"]:
            years["year_from"] = local_today().year - int(span["recent"])
    rest = f"{text[:start]} {text[end:]}".strip()
    if not (excludes and years):
        return years, rest
    # Leaving out a middle span, or only some kind of paper before a year, is no range.
    if len(years) > 1 or not _NO_SUBJECT.fullmatch(rest):
        return {}, text
    return ({"year_to": years["year_from"] - 1} if "year_from" in years else {"year_from": years["year_to"] + 1}), ""


def unread_years(text: str) -> list[str]:
    """The spans of years in a text that `years_in` took for its subject, each as the user is told of it."""
    return [f"“{span[0]}” as years of publication" for span in _SPAN.finditer(text)]
