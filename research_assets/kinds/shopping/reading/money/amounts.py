"""Numbers as the world writes them: 1,299.99, 1.299,99, 1 299, 1'299.–, 1,29,999."""

import re
import unicodedata
from itertools import chain

from research_assets.kinds.shopping.reading.money.wording import mentions

MAX_AMOUNT = 1e12
SPACES = " \u00a0\u202f\u2009"
_AFTER_FIRST_DIGIT = (
    rf"(?:\d{{0,2}}(?:[{SPACES}'’]\d{{3}}){{1,3}}(?:[.,]\d{{1,2}})?(?!\d)"
    r"|\d{0,12}+(?:[.,٫٬]\d{1,13}+){0,5}+)"
)
NUMBER = rf"(?:\d{_AFTER_FIRST_DIGIT})"
"""A regex for the digits and separators of one number."""
RAISED_CENTS = re.compile("[⁰¹²³⁴-⁹]{2}")
WHOLE_NUMBER = re.compile(rf"\d(?<!\d\d){_AFTER_FIRST_DIGIT}")
"""A number from its first digit on. With the digit ahead of the look behind, a search skips all other text."""
UNSPACED_NUMBER = re.compile(r"\d{1,13}+(?:[.,]\d{1,13}+){0,5}+")
_CENTS_APART = re.compile(r"(?<![\d.,])(\d[\d.,\s]{0,12}?)€(\d\d)(?!\d)")
# Thousands have one separator throughout, and the decimals the other.
_WHOLE_AND_FRACTION = re.compile(
    r"(?P<whole>(?![0٠])\d{1,3}(?P<separator>[.,])(?:\d{2,3}(?P=separator))*\d{3}|\d+)"
    r"(?:(?!(?P=separator))[.,](?P<fraction>\d+))?"
)
_DINARS = re.compile(r"\b(?:[BJKL]D|DT|RO|BHD|JOD|KWD|LYD|OMR|TND)|[KR]\.[DO]|د\.|ر\.ع")
_PLAIN_SEPARATORS = str.maketrans({"٫": ".", "٬": ","} | dict.fromkeys(SPACES + "'’"))


def parse_amount(text: str) -> float | None:
    """The first number in the text. Three digits after a lone separator are thousands, in any language."""
    number = WHOLE_NUMBER.search(text)
    value = number_value(number[0]) if number else None
    if number and value is not None and (cents := RAISED_CENTS.match(text, number.end())):
        return min(round(value + int(unicodedata.normalize("NFKC", cents[0])) / 100, 2), MAX_AMOUNT)
    return value


def in_thousandths(text: str) -> float | None:
    """The first number, if it ends in three digits that a dinar's price would have as decimals."""
    number = WHOLE_NUMBER.search(text)
    digits = number[0].translate(_PLAIN_SEPARATORS) if number else ""
    return int(re.sub(r"\D", "", digits)) / 1000 if re.search(r"[.,]\d{3}$", digits) else None


def number_value(number: str) -> float | None:
    """The value of a match of `NUMBER`, or None if its separators make no sense, as in a date."""
    if not (parts := _WHOLE_AND_FRACTION.fullmatch(number.translate(_PLAIN_SEPARATORS))):
        return None
    value = float(f"{re.sub('[.,]', '', parts['whole'])}.{parts['fraction'] or 0}")
    return value if value <= MAX_AMOUNT else None


def states_amount(quote: str, amount: float) -> bool:
    """Whether a whole number of the quote is this amount: "$4.99" and "$4990" do not state 499."""
    readings: list[float | None] = [0] if mentions(quote, "free") else []
    for number in chain(WHOLE_NUMBER.finditer(quote), UNSPACED_NUMBER.finditer(quote)):
        cents = RAISED_CENTS.match(quote, number.end())
        readings.append(parse_amount(number[0] + (cents[0] if cents else "")))
        # Markup for machines may write 12.5 as 12.500, and so do the shops of some countries.
        readings.append(in_thousandths(number[0]) if _DINARS.search(quote) or "," not in number[0] else None)
    for whole, apart in _CENTS_APART.findall(quote):
        readings.append(number_value(f"{''.join(filter(str.isdecimal, whole))}.{apart}"))
    return any(reading is not None and abs(reading - amount) < 0.0051 for reading in readings)
