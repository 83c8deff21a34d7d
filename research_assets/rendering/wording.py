"""How amounts, dates and counts are put into words, for the reports and the terminal."""

from collections.abc import Sequence
from datetime import date

from research_assets.models.changes import Change
from research_assets.rendering.escaping import plain_text

SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}
UNITS = {"seat_month": "seat per month", "seat_year": "seat per year"}
# Not strftime, which follows the locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def money(amount: float, currency: str, per: str | None = None) -> str:
    """Such as "€1,250", "$9.99 per month" or "800 SEK per night"."""
    figure = f"{amount:.2g}" if 0 < amount < 0.01 else f"{amount:,.2f}".removesuffix(".00")
    price = SYMBOLS[currency] + figure if currency in SYMBOLS else f"{figure} {currency}"
    return f"{price} {unit(per)}".rstrip()


def unit(per: str | None) -> str:
    return "" if per in (None, "item") else f"per {UNITS.get(per or '', per)}"


def day(when: date) -> str:
    return f"{when.day} {month(when)}"


def month(when: date) -> str:
    return f"{MONTHS[when.month - 1]} {when.year}"


def days(first: date, last: date) -> str:
    if (first.year, first.month) != (last.year, last.month):
        return f"{day(first)} to {day(last)}"
    return day(first) if first == last else f"{first.day} to {day(last)}"


def age(when: date, today: date) -> str:
    elapsed = (today - when).days
    if elapsed < 1:
        return "today"
    if elapsed < 60:
        return f"{counted(elapsed, 'day')} ago"
    return f"{elapsed // 30} months ago" if elapsed < 730 else f"{elapsed // 365} years ago"


def clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], limit: int) -> str:
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def capitalized(text: str) -> str:
    """Leaves alone a first word that is spelt on purpose: "iPad", "shop.example"."""
    first = text.partition(" ")[0].rstrip(":,.")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def sentence(text: str) -> str:
    text = capitalized(text.strip())
    return text if not text or text.rstrip('"”)').endswith((".", "!", "?", "…")) else f"{text}."


def describe_change(change: Change) -> str:
    if change.kind == "pick":
        text = f"The pick is now {change.after}" if change.after else "There is no longer a pick"
        text += f"; it was {change.before}" if change.before else ""
    elif change.kind in ("added", "removed"):
        text = f"{change.name} {'joined' if change.kind == 'added' else 'left'} the list"
    else:
        text = f"{change.name}: {change.kind} went from {change.before or 'unknown'} to {change.after or 'unknown'}"
    return plain_text(f"{text.removesuffix('.')}. {change.reason}").strip()


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
