"""Builds invented pages and reads them."""

from research_assets.kinds.shopping.reading import page as reader

URL = "https://example.org/guides/page"
TENTS = ["Fjellby Ridge 2", "Norvane Dome X3", "Kestrova Trail Lite"]
PRICES = [199, 349, 120]
SCORES = [4.5, 4.8, 3.9]
PROSE = "It pitched in minutes, stayed dry through a stormy night and left enough room for two packs and a dog."


def page(body, title="The best tents of the year", head=""):
    menu = "<nav><ul><li><a href='/a'>Alpine Gear</a></li><li><a href='/b'>Outlet Corner</a></li></ul></nav>"
    return f"<html><head><meta charset=utf-8><title>{title}</title>{head}</head><body>{menu}<h1>{title}</h1>{body}"


def each(template, names=TENTS):
    """The template once for each name, with that item's own rank, price and score."""
    rows = enumerate(zip(names, PRICES, SCORES, strict=True), start=1)
    return "".join(template.format(rank=i, name=n, price=p, score=s, prose=PROSE) for i, (n, p, s) in rows)


def read(html, query=None, hinted=()):
    found = reader.read(html.encode(), URL, query, hinted=hinted).page
    return (found.kind, found.items) if found.items else None


def items(html, query=None, hinted=()):
    listed = read(html, query, hinted)
    return listed[1] if listed else []


def names(html, query=None, hinted=()):
    return [item.name for item in items(html, query, hinted)]


def amounts(html):
    return [[price.amount for price in item.prices] for item in items(html)]


def scores(html):
    return [[rating.value for rating in item.ratings] for item in items(html)]
