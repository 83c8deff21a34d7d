"""A table of the user's own, such as a supplier's price list, as a listing."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models import Item, Page, Price, Task
from research_assets.kinds.shopping.reading.money import CurrencyHint, currencies, find_prices
from research_assets.kinds.shopping.reading.money.amounts import MAX_AMOUNT
from research_assets.providers.databases import SHEETS, SUFFIXES, open_database
from research_assets.store.evidence import Reply
from research_assets.text import columns
from research_assets.text.tables import Sheet, plain, read_tables
from research_assets.text.workbooks import Number, cell_text
from research_assets.text_files import read_bytes

CATALOGUE = "catalogue"
MAX_ROWS = 2000
_NO_CURRENCY = "Prices without a currency in"
_READINGS = "name|price|decimal_point|decimal_comma|[A-Z]{3}"
_PRICE = r"(?:prices?|\w*preis|prix|precio)\b"
# The headings of each role, best first.
_HEADINGS = {
    "name": (
        "(?:product|item) ?name",
        "name|nom|nombre|produktname",
        "(?:product |item )?title|bezeichnung",
        "produ[ck]to?|produit",
        "item|artikel",
        "model",
        "(?:product |item )?description",
    ),
    "price": (
        rf"(?:sale|offer|special|promo|discounted|angebots) ?{_PRICE}.*",
        rf"(?:(?:our|your|current|selling|sales?) {_PRICE}|verkaufspreis).*",
        r"(?:price|preis|prix|precio)(?: in)?\W*(?:\b(?!old|was)[a-z]{3})?\W*",
        rf"(?!.*\b(?:per|pro|list|cost|purchase|buy|wholesale|compare|old|was|original|total|einkaufs\w+)\b).*\b{_PRICE}.*",
        rf".*\b{_PRICE}.*|rrp|msrp",
        r"(?:unit )?cost\b.*",
    ),
}


def check_catalogues(task: Task) -> None:
    """Reads the task's tables, makes their paths absolute, and notes a currency that has to be assumed."""
    task.config.sources = [str(Path(source).expanduser().resolve()) for source in task.config.sources]
    task.parsed.assumptions = [note for note in task.parsed.assumptions if not note.startswith(_NO_CURRENCY)]
    for path in map(Path, task.config.sources):
        if path.suffix.lower() not in SUFFIXES:
            raise BadInputError(f"For shopping, --in takes a file that ends in one of {', '.join(SUFFIXES)}.")
        if (reply := fetch_catalogue(path, task.config.columns)).reason:
            raise BadInputError(f"{reply.reason}.")
        for price in (price for item in read_catalogue(reply.body or b"", "", task).items for price in item.prices):
            if price.currency is None:
                raise BadInputError(
                    f"{path.name}: the currency of “{price.quote}” is unclear. "
                    "Say which with its code, as in `--set columns=price:SEK`."
                )
            note = f"{_NO_CURRENCY} {path.name} are taken to be in {price.currency}."
            if price.quote[-1].isdigit() and note not in task.parsed.assumptions and not _said_currency(task):
                task.parsed.assumptions.append(note)


def fetch_catalogue(path: Path, said: Sequence[str] = ()) -> Reply:
    """Each row's name and price, then its other cells under their headings, and an empty line.

    `said` is the option `columns`.
    """
    try:
        readings = columns.parse_readings(said, _READINGS)
        sheet = _only_sheet(path, readings)
        [named, *_], priced = _ranked(sheet, "name", readings), _ranked(sheet, "price", readings)
        # A sale price is given only for what is on sale.
        is_sale = bool(priced) and re.fullmatch(_HEADINGS["price"][0], sheet.keys[priced[0]])
        by_column = [_prices(sheet, place, readings) for place in priced[: 2 if is_sale else 1]]
    except BadInputError as error:
        reason = str(error) if path.name in str(error) else f"{path.name}: {error}"
        return Reply("needs_user", reason=reason.removesuffix("."), retryable=True)
    others = [(at, plain(h.replace(":", " ").replace("_", " "))) for at, h in enumerate(sheet.headings) if at != named]
    rows = [
        [
            f"name: {name}",
            f"price: {next((price for price in prices if not re.fullmatch(r'|0(?: .*)?', price)), 'unknown')}",
            *(f"{heading}: {plain(row[at])}" for at, heading in others if row[at] and at not in priced[:1]),
        ]
        for name, row, *prices in zip(_distinct_names(sheet, named, priced), sheet.rows, *by_column, strict=True)
        if name
    ]
    return Reply("ok", "\n\n".join(map("\n".join, rows)).encode("utf-8", "replace"), "text/plain; charset=utf-8")


def read_catalogue(body: bytes, url: str, task: Task) -> Page:
    is_stated = task.parsed.budget_max is not None
    local = None if is_stated else currencies.currency_of_country(task.config.region[-2:])
    hint = CurrencyHint(_said_currency(task) or local or task.parsed.budget_currency, task.config.region[-2:])
    items = [_item(row.split("\n"), hint) for row in body.decode().split("\n\n") if row]
    return Page(url=url, kind="listing", title=unquote(url.rpartition("/")[2]), text=body.decode(), items=items)


def _said_currency(task: Task) -> str | None:
    return next((how for _, how in columns.parse_readings(task.config.columns, _READINGS) if how.isupper()), None)


def _only_sheet(path: Path, readings: list[tuple[str, str]]) -> Sheet:
    if path.suffix.lower() in SHEETS:
        sheets = read_tables(read_bytes(path), path.name)
    else:
        with open_database(str(path)) as database:
            selects = {name: 'select * from "{}"'.format(name.replace('"', '""')) for name in database.tables()}
            tables = {name: database.fetch(sql, "", MAX_ROWS + 1) for name, sql in selects.items()}
        sheets = [
            Sheet(name, headings, [list(map(cell_text, row)) for row in rows], list(range(1, len(rows) + 1)))
            for name, (headings, rows) in tables.items()
        ]
    if not any(sheet.rows for sheet in sheets):
        raise BadInputError("it has no rows")
    if not (named := [sheet for sheet in sheets if _ranked(sheet, "name", readings)]):
        found = ", ".join([heading for sheet in sheets for heading in sheet.headings if heading][:12]) or "none"
        remedy = columns.how_to_say("HEADING", "name")
        raise BadInputError(f"it needs a column headed `name` that holds names, and has {found}. {remedy}")
    if len(named := [sheet for sheet in named if _ranked(sheet, "price", readings)] or named) > 1:
        raise BadInputError(f"it must hold one list, and holds {', '.join(sheet.name for sheet in named)}")
    if len(named[0].rows) > MAX_ROWS:
        raise BadInputError(f"it has more than {MAX_ROWS:,} rows")
    return named[0]


def _ranked(sheet: Sheet, role: str, readings: list[tuple[str, str]]) -> list[int]:
    """The columns that may hold the name or the price, best first. Two that are as good are an error."""
    said = [at for at, heading in enumerate(sheet.headings) if columns.reading_of(heading, readings, role)]
    # A column of item numbers names nothing.
    keys = {
        at: key
        for at, key in enumerate(sheet.keys)
        if any(row[at] and not (role == "name" and row[at].isdigit()) for row in sheet.rows)
    }
    tiers = [[at for at, key in keys.items() if re.fullmatch(pattern, key)] for pattern in _HEADINGS[role]]
    if len(best := next(filter(None, [said, *tiers]), [])) > 1:
        first, second = (sheet.headings[at] for at in best[:2])
        raise BadInputError(f"the {role} may be in “{first}” or “{second}”. {columns.how_to_say(first, role)}")
    return said or list(dict.fromkeys(at for tier in tiers for at in tier))


def _prices(sheet: Sheet, place: int, readings: list[tuple[str, str]]) -> list[str]:
    """Each cell as a plain amount and the currency that the table shows for it. Other cells stay as written."""
    heading, cells = sheet.headings[place], [row[place] for row in sheet.rows]
    usual = columns.usual_reading(sheet)
    # Few prices have three decimals, so 1.200 is unclear even in a file with commas.
    usual = "" if usual == "decimal_point" and any(re.search(r"\d\.\d{3}\b", cell) for cell in cells) else usual
    amounts = columns.numbers(heading, cells, columns.reading_of(heading, readings, "decimal_.*"), usual)
    if amounts.doubt:
        raise BadInputError(amounts.doubt)
    beside = next((at for at, key in enumerate(sheet.keys) if key in ("currency", "währung", "devise", "moneda")), None)
    prices = []
    for row, cell, amount in zip(sheet.rows, cells, amounts.values, strict=True):
        unit = figure[2] if (figure := columns.split_figure(cell)) else ""
        shown = cell.number_format if isinstance(cell, Number) else ""
        sign = _sign_in(unit) or ("" if beside is None else row[beside]) or _sign_in(shown) or _sign_in(heading)
        is_amount = amount and (not unit or _sign_in(unit))
        prices.append(plain(f"{Decimal(amount or 0):f} {sign}" if is_amount else cell))
    return prices


def _sign_in(text: str) -> str:
    """The last currency in a unit, a heading, or a number format such as `[$€-407]`."""
    words = re.findall(r"[^\s\d#()\[\]\\\"_*,;\-]+", re.sub(r"\[\$", "[", text))
    return next(
        (word for word in reversed(words) if word.lower().strip(".") in currencies.currencies_by_sign()), ""
    ).strip(".")


def _distinct_names(sheet: Sheet, named: int, priced: list[int]) -> list[str]:
    """Rows of one name are told apart by the first cell that differs, or by their line. A total has no name."""
    names = ["" if columns.TOTAL.fullmatch(row[named]) else plain(row[named]) for row in sheet.rows]
    for name in [name for name, count in Counter(names).items() if name and count > 1]:
        same = [at for at, other in enumerate(names) if other == name]
        cells = ([plain(sheet.rows[at][c]) for at in same] for c in range(len(sheet.headings)) if c not in priced)
        marks = next((each for each in cells if len(set(each)) == len(same)), [f"row {sheet.lines[at]}" for at in same])
        for at, mark in zip(same, marks, strict=True):
            names[at] = f"{name} ({mark[:60]})" if mark else name
    return names


def _item(lines: list[str], hint: CurrencyHint) -> Item:
    # Earlier releases stored the cells in the table's order.
    named = next((line for line in lines if line.lower().startswith("name: ")), lines[0])
    quote = next((line for line in lines if line.lower().startswith("price: ")), "")
    found = [(price.amount, price.currency) for price in find_prices(quote.partition(": ")[2], hint)[:1]]
    amount, _, sign = quote.partition(": ")[2].partition(" ")
    if re.fullmatch(r"-?[\d.]+", amount) and sign == _sign_in(sign):
        with suppress(ValueError):
            found = [(float(amount), currencies.resolve_currency(sign, hint) if sign else hint.currency)]
    return Item(
        name=named.partition(": ")[2],
        prices=[Price(amount=a, currency=c, quote=quote, kind="offer") for a, c in found if 0 < a <= MAX_AMOUNT],
        features=[line for line in lines if line not in (named, quote) and not line.lower().startswith("currency: ")],
    )
