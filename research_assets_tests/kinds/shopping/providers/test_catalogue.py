import openpyxl
import pytest

from research_assets.engine.creation import task_for_query
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.kind import KIND
from research_assets.kinds.shopping.providers.catalogue import fetch_catalogue, read_catalogue
from research_assets.settings import Settings

CLEAN = "name,price\nOrla One,379.50\nPico,89.99\n"
FULL_WIDTH = {ord(character): ord(character) + 0xFEE0 for character in "0123456789."}


@pytest.fixture
def prices(tmp_path):
    settings = Settings(home=tmp_path / "home")

    def prices(text, *assignments, path=tmp_path / "list.csv"):
        if text:
            path.write_text(text, "utf-8")
        task = task_for_query(KIND, "kettle", settings, [f"sources={path}", "region=en-GB", *assignments])
        page = read_catalogue(fetch_catalogue(path, task.config.columns).body, path.as_uri(), task)
        return {item.name: " ".join(f"{p.amount:g} {p.currency}" for p in item.prices) for item in page.items}

    return prices


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"```csv\n{CLEAN}```\n",
        f"{CLEAN}Total,469.49\n",
        CLEAN.replace("379.50", "3.7950E+02"),
        CLEAN.translate(FULL_WIDTH),
        "item,model,name,cost,list price,price per kg,price\n1,X,Orla One,1,2,3,379.5\n2,Y,Pico,1,2,3,89.99\n",
        "name,price,sale price\nOrla One,400,379.50\nPico,89.99,\n",
        "Product;Retail Price\nOrla One;379,50 £\nPico;89,99\n",
    ],
)
def test_a_catalogue_gives_each_name_its_selling_price(prices, text):
    assert prices(text) == {"Orla One": "379.5 GBP", "Pico": "89.99 GBP"}


def test_a_price_has_the_currency_that_the_table_shows(prices):
    text = "name;price (CHF)\nA;20 Kč\nB;R 30\nC;40 Ft\nD;50\nE;ask\nF;-5\n"
    assert prices(text) == {"A": "20 CZK", "B": "30 ZAR", "C": "40 HUF", "D": "50 CHF", "E": "", "F": ""}


def test_a_workbooks_number_format_gives_the_currency(prices, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "price"])
    book.active.append(["A", 1.125])
    book.active["B2"].number_format = "#,##0.00\\ [$€-407]"
    book.save(path := tmp_path / "list.xlsx")
    assert prices("", path=path) == {"A": "1.125 EUR"}


@pytest.mark.parametrize(
    ("text", "words", "said", "price"),
    [
        ("name,price\nA,20 kr\n", "currency of “price: 20 kr”", "price:NOK", "20 NOK"),
        ("name,price\nA,2.500\n", "“price” can be read two ways", "price:decimal_comma", "2500 GBP"),
        ("name,net price,gross price\nA,10,12\n", "“net price” or “gross price”", "gross price:price", "12 GBP"),
        ("thing,price\nA,10\n", "needs a column headed `name`", "thing:name", "10 GBP"),
    ],
)
def test_an_unclear_column_is_named_until_the_user_says_which(prices, text, words, said, price):
    with pytest.raises(BadInputError, match=words):
        prices(text)
    assert prices(text, f"columns={said}") == {"A": price}


def test_rows_of_one_name_stay_apart(prices):
    assert prices("name,size,price\nOrla,1 L,20\nOrla,2 L,30\n") == {"Orla (1 L)": "20 GBP", "Orla (2 L)": "30 GBP"}
