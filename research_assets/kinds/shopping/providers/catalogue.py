"""A table of the user's own, such as a supplier's price list, as a listing."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models import Item, Page, Price
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.providers.databases import SUFFIXES, open_database
from research_assets.store.evidence import Reply

CATALOGUE = "catalogue"
MAX_ROWS = 2000
_NAME = re.compile(r"(?:(?:product|item) ?)?(?:name|title)|product|item|model", re.IGNORECASE)
_PRICE = re.compile(r"(?:unit |list )?(?:price|cost|preis|prix|precio)\b.*", re.IGNORECASE)
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?", re.IGNORECASE)
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[eE][+-]?\d{1,2}")


def checked_catalogue(source: str) -> str:
    path = Path(source).expanduser()
    if path.suffix.lower() not in SUFFIXES:
        raise BadInputError(f"For shopping, --in takes a file that ends in one of {', '.join(SUFFIXES)}.")
    if (reply := fetch_catalogue(path)).reason:
        raise BadInputError(f"{reply.reason}.")
    return str(path.resolve())


def fetch_catalogue(path: Path) -> Reply:
    """Each cell as a line under its heading, with an empty line after each row."""
    try:
        with open_database(str(path)) as database:
            if len(tables := list(database.tables())) != 1:
                raise BadInputError(f"{path.name} must hold one table, and holds {len(tables)}")
            columns, rows = database.fetch('select * from "{}"'.format(tables[0].replace('"', '""')), "", MAX_ROWS + 1)
        headings = [" ".join(re.split(r"[\s_:]+", column)).strip() for column in columns]
        if not any(map(_NAME.fullmatch, headings)):
            raise BadInputError(f"{path.name} needs a column headed `name`, and has {', '.join(headings[:12])}")
        if len(rows) > MAX_ROWS:
            raise BadInputError(f"{path.name} has more than {MAX_ROWS:,} rows")
    except BadInputError as error:
        return Reply("needs_user", reason=str(error).removesuffix("."), retryable=True)
    cells = (((h, _as_text(c, h)) for h, c in zip(headings, row, strict=True) if c is not None) for row in rows)
    text = "\n\n".join("\n".join(f"{heading}: {cell}" for heading, cell in row) for row in cells)
    return Reply("ok", text.encode("utf-8", "replace"), "text/plain; charset=utf-8")


def read_catalogue(body: bytes, url: str, usual_currency: str) -> Page:
    items = filter(None, (_item(row.splitlines(), usual_currency) for row in body.decode().split("\n\n")))
    return Page(url=url, kind="listing", title=unquote(url.rpartition("/")[2]), text=body.decode(), items=list(items))


def _item(lines: list[str], usual_currency: str) -> Item | None:
    cells = dict(line.partition(": ")[::2] for line in lines)
    name = next((cell for heading, cell in cells.items() if _NAME.fullmatch(heading)), "")
    if not name or _TOTAL.fullmatch(name):
        return None
    item = Item(name=name)
    currency = next((cell for heading, cell in cells.items() if heading.lower() == "currency"), "")
    for heading, cell in cells.items():
        if _PRICE.fullmatch(heading) and not item.prices:
            in_heading = "".join(re.findall(r"[$€£¥₹]|(?<= |\()[A-Za-z]{3}\b", heading)[-1:]).upper()
            texts = (cell, f"{cell} {currency.upper()}", f"{cell} {in_heading}", f"{cell} {usual_currency}")
            found = [price for text in texts for price in find_prices(text)][:1]
            item.prices = [
                Price(amount=p.amount, currency=p.currency, quote=f"{heading}: {cell}", kind="offer") for p in found
            ]
        elif not _NAME.fullmatch(heading) and heading.lower() != "currency":
            item.features.append(f"{heading}: {cell}")
    return item


def _as_text(value: object, heading: str) -> str:
    cell = " ".join(str(value).split())
    if not _PRICE.fullmatch(heading):
        return cell
    # Spreadsheets also write amounts with full-width digits, or with an exponent.
    cell = unicodedata.normalize("NFKC", cell)
    return f"{float(cell.replace(',', '.')):.2f}" if _EXPONENT.fullmatch(cell) else cell
