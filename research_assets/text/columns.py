"""Finds the type of a table's column. One that can be read two ways is never guessed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time

from research_assets.errors import BadInputError
from research_assets.text.tables import MISSING, Sheet, heading_key
from research_assets.text.workbooks import Number

READINGS = ("text", "decimal_point", "decimal_comma", "day_first", "month_first", "headings", "data")
TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|(?:gesamt)?summe:?|gesamt:?|sum:?", re.IGNORECASE)

_SAMPLE_CELLS = 1000
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_TWO_PARTS = re.compile(r"\d+\.\d\d?")
_UNIT = r"[^\d\s()+\-.,][^\d\s()+\-,]{0,5}"
_DIGITS = r"[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]\d\d?|(?<=\.\d)[eE]\d\d?)?"
_FIGURE = re.compile(rf"(\(|[-+]?) ?({_UNIT})? ?(-?)({_DIGITS})(?:[.,]-)? ?({_UNIT})?([-)]?)")
_NUMBER = {
    reading: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}})(?:{mark}(\d+))?([eE].*)?")
    for reading, gap, mark in (("decimal_point", "[,' ]", r"\."), ("decimal_comma", "[.' ]", ","))
}
# Leading zeros, a dialling code, or more digits than a number keeps.
_CODE = re.compile(r"0\d+|\+\d[\d ]{7,}|\d{16,}")
_LABEL_HEADING = re.compile(r"\b(?:version|release|section|sku|code|phone)$")
_TIME = r"(?:[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?)?"
_YEAR, _MONTH = r"(?:\d\d){1,2}", r"[A-Za-z]{3,9}\.?"
_DAY_AND_MONTH = re.compile(rf"(?:(\d\d?)[-/](\d\d?)[-/]{_YEAR}|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d){_TIME}")
_CLEAR_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[- ]{_MONTH}[- ]{_YEAR}|{_MONTH} \d\d?,? \d{{4}}){_TIME}"
)
_PLAIN = str.maketrans("−–’", "--'")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:.\d\d:[\d:.]+)?")


@dataclass(frozen=True)
class Column:
    type: str
    """In SQL."""
    values: Sequence[str | None]
    """As SQL writes that type."""
    doubt: str = ""
    """For text that may be something else: the message that says how to settle it."""


def parse_readings(settings: Iterable[str], allowed: str = "|".join(READINGS)) -> list[tuple[str, str]]:
    """Each `NAME:READING` of the option `columns`, as a heading's key and its reading."""
    pairs = [(heading_key(name), how.strip()) for name, _, how in (each.rpartition(":") for each in settings)]
    if not all(name and re.fullmatch(allowed, how) for name, how in pairs):
        raise BadInputError(f"`columns` takes NAME:READING, where the reading is one of {', '.join(READINGS)}.")
    return pairs


def how_to_say(heading: str, *readings: str) -> str:
    name = " ".join(re.findall(r"[^\s,'`]+", heading))
    return "Say which with " + " or ".join(f"`--set 'columns={name}:{reading}'`" for reading in readings)


def reading_of(heading: str, readings: Iterable[tuple[str, str]], among: str = "|".join(READINGS)) -> str:
    key = heading_key(re.sub("[,'`]", " ", heading))
    return next((how for name, how in readings if name in (key, heading_key(heading)) and re.fullmatch(among, how)), "")


def split_figure(cell: str) -> tuple[str, str, str] | None:
    """The sign, digits and unit of a cell such as "-$1,200" or "(85,10 €)"."""
    found = _FIGURE.fullmatch(cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_PLAIN))
    if not found or (found[2] and found[5]) or (found[1] == "(") != (found[6] == ")"):
        return None
    return "-" if {found[1], found[3], found[6]} & {"-", "("} else "", found[4], found[2] or found[5] or ""


def usual_reading(sheet: Sheet) -> str:
    """The decimal mark that the table's clear numbers use. Without any, a file with commas has decimal points."""
    figures = (split_figure(cell) for row in sheet.rows[:200] for cell in row if not isinstance(cell, Number))
    fits = ([how for how in _NUMBER if _number(figure, how)] for figure in figures if figure)
    if len(shown := {each[0] for each in fits if len(each) == 1}) == 1:
        return shown.pop()
    return "decimal_point" if sheet.separator == "," else ""


def numbers(heading: str, cells: Sequence[str], said: str, usual: str) -> Column:
    """The cells as numbers without their units. A cell that holds none is null."""
    figures = {cell: figure for cell in set(cells) if (figure := split_figure(cell))}
    written = {cell: figures[cell] for cell in cells if cell in figures and not isinstance(cell, Number)}
    point, comma = ({cell: _number(figure, how) for cell, figure in written.items()} for how in _NUMBER)
    fitting = [how for how, read in zip(_NUMBER, (point, comma), strict=True) if all(read.values())]
    how = said if said in _NUMBER else fitting[0] if len(fitting) == 1 or (fitting and point == comma) else ""
    if not (how := how or (usual if fitting else "")):
        example = next(cell for cell in written if point[cell] != comma[cell] or not point[cell])
        return _unclear(heading, cells, f"“{example}” may have a decimal point or a decimal comma", *_NUMBER)
    read = point if how == "decimal_point" else comma
    return _numeric([cell if isinstance(cell, Number) else read.get(cell) for cell in cells])


def typed(heading: str, cells: Sequence[str], said: str = "", usual: str = "") -> Column:
    """`said` is the user's reading, and `usual` the table's decimal mark. "N/A" is null, except among text."""
    if said in _NUMBER:
        return numbers(heading, cells, said, usual)
    filled = [cell for cell in dict.fromkeys(cells) if not MISSING.fullmatch(cell)]
    sample = filled[:: len(filled) // _SAMPLE_CELLS + 1]
    if said == "text" or not filled:
        return _text(cells)
    if all(cell.lower() in ("true", "false") for cell in filled):
        return Column("BOOLEAN", [cell if cell in filled else None for cell in cells])
    if said or 2 * sum(map(_is_date, sample)) > len(sample):
        return _dates(heading, cells, filled, said)
    written = [cell for cell in filled if not isinstance(cell, Number)]
    is_label = _LABEL_HEADING.search(heading_key(heading)) and not all(map(str.isdigit, written))
    if is_label or 2 * sum(_unit(cell) is None for cell in sample) > len(sample) or any(map(_CODE.fullmatch, written)):
        return _text(cells)
    either = (usual or "decimal_point", "text")
    if all(map(_TWO_PARTS.fullmatch, filled)) and len(set(map(float, filled))) < len(filled):
        return _unclear(heading, cells, "as numbers, cells such as 1.1 and 1.10 would be the same", *either)
    # Most columns of numbers need no more than this, which is several times as quick.
    if all(map(_PLAIN_NUMBER.fullmatch, written)) and (usual == "decimal_point" or "." not in "".join(written)):
        known = set(filled)
        return _numeric([cell if cell in known else None for cell in cells])
    examples = {_unit(cell): cell for cell in filled if cell != "0"}
    if None in examples:
        return _unclear(heading, cells, f"it holds numbers, but also “{examples[None][:40]}”", *either)
    # A currency may be left out in some rows, unlike the M of "1.2 M".
    if any(unicodedata.category(character) == "Sc" for unit in examples for character in unit or ""):
        examples.pop("", None)
    if len(examples) > 1:
        return _unclear(heading, cells, "“{}” and “{}” have different units".format(*examples.values()), *either)
    return numbers(heading, cells, "", usual)


def _unit(cell: str) -> str | None:
    """A quantity's unit, which may be empty. None for text such as "A1", "12b", "Room 5" or "1.2.3"."""
    if not (figure := split_figure(cell)) or set(unit := figure[2]) & set("#<>~/:_"):
        return None
    # A unit of letters stands apart, and in front only as a currency's code.
    if unit.replace(".", "").isalpha() and not re.search(rf"\d\s{re.escape(unit)}|^[A-Z]{{3}}\s.*[.,]\d", cell):
        return None
    return unit if any(_number(figure, how) for how in _NUMBER) else None


def _numeric(values: list[str | None]) -> Column:
    is_whole = all(value.lstrip("-").isdigit() and len(value) < 19 for value in values if value)
    return Column("BIGINT" if is_whole else "DOUBLE", values)


def _is_date(cell: str) -> bool:
    return bool(_CLEAR_DATE.fullmatch(cell) or _DAY_AND_MONTH.fullmatch(cell))


def _number(figure: tuple[str, str, str], reading: str) -> str | None:
    if not (found := _NUMBER[reading].fullmatch(figure[1])):
        return None
    whole = re.sub(r"\D", "", found[1]) or "0"
    return f"{figure[0]}{whole}{f'.{found[2]}' if found[2] else ''}{found[3] or ''}"


def _dates(heading: str, cells: Sequence[str], filled: list[str], said: str) -> Column:
    from dateutil.parser import parse  # type: ignore[import-untyped]

    dates = list(filter(_is_date, filled))
    pairs = [found for cell in dates if (found := _DAY_AND_MONTH.fullmatch(cell))]
    # Dates with points have the day first everywhere.
    orders = {"day_first" for found in pairs if not found[1] or int(found[1]) > 12}
    orders |= {"month_first" for found in pairs if found[2] and int(found[2]) > 12}
    unclear = next((found[0] for found in pairs if found[1] and int(found[1]) != int(found[2])), None)
    if not said and unclear and len(orders) != 1:
        return _unclear(heading, cells, f"“{unclear}” may have the day or the month first", *READINGS[3:5])
    read: dict[str, datetime] = {}
    for cell in dates:
        is_day_first = "day_first" in ([said] if said else orders) and not _CLEAR_DATE.fullmatch(cell)
        with suppress(ValueError):
            read[cell] = datetime.fromisoformat(cell) if _ISO.fullmatch(cell) else parse(cell, dayfirst=is_day_first)
    if not read:
        return _text(cells)
    if not said and (other := next((cell for cell in filled if cell not in read), None)):
        order = next(iter(orders), "day_first")
        return _unclear(heading, cells, f"it holds dates, but also “{other[:40]}”", order, "text")
    kind = "DATE" if all(moment.time() == time() for moment in read.values()) else "TIMESTAMP"
    return Column(kind, list(map({cell: str(moment) for cell, moment in read.items()}.get, cells)))


def _text(cells: Sequence[str], doubt: str = "") -> Column:
    return Column("VARCHAR", [unicodedata.normalize("NFC", cell) or None for cell in cells], doubt)


def _unclear(heading: str, cells: Sequence[str], why: str, *readings: str) -> Column:
    return _text(cells, f"the column “{heading}” can be read two ways: {why}. {how_to_say(heading, *readings)}")
