import pytest

from research_assets.kinds.shopping.providers.catalogue import fetch_catalogue, read_catalogue

CLEAN = "name,price\nOrla One,379.50\nPico,89.99\n"
FULL_WIDTH = {ord(character): ord(character) + 0xFEE0 for character in "0123456789."}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"```csv\n{CLEAN}```\n",
        f"{CLEAN}Total,469.49\n",
        CLEAN.replace("379.50", "3.7950E+02"),
        CLEAN.translate(FULL_WIDTH),
    ],
)
def test_a_catalogue_reads_the_same_however_it_was_saved(tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text, "utf-8")
    page = read_catalogue(fetch_catalogue(path).body, path.as_uri(), "USD")

    assert {item.name: [price.amount for price in item.prices] for item in page.items} == {
        "Orla One": [379.5],
        "Pico": [89.99],
    }
