import csv
import io

import pytest

from research_assets.kinds.shopping.report.comparison_table import comparison_table
from research_assets.rendering.tables import csv_text
from research_assets_tests.support import artifacts as build
from research_assets_tests.support.hostile_report import HOSTILE, inputs_full_of


def records(inputs):
    headers, rows = comparison_table(inputs)
    return list(csv.DictReader(io.StringIO(csv_text([headers, *rows]))))


def test_a_row_has_plain_numbers_with_units_and_sources_beside_them():
    expected = {"name": "Alba", "price": "150.0", "currency": "EUR", "per": "night", "rating": "4.5"}
    expected |= {"meets: pool": "met", "price_source": "https://shop.example/page"}
    first = records(build.report_inputs())[0]
    assert {column: first[column] for column in expected} == expected


def test_an_unknown_figure_is_an_empty_cell():
    first = records(build.report_inputs(prices=build.prices(), reviews=build.reviews()))[0]
    assert (first["price"], first["rating"]) == ("", "")


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\u200b=1", "＝1"])
def test_text_that_looks_like_a_formula_is_marked_as_text(formula):
    assert csv_text([[formula]]).startswith("'")


def test_a_formula_cannot_hide_behind_a_semicolon():
    assert csv_text([["a;=1+1"]]) == "a;'=1+1\n"


def test_numbers_stay_numbers():
    assert csv_text([[-3, 2.5, None, "a,b"]]) == '-3,2.5,,"a,b"\n'


def test_scraped_text_stays_in_its_cell_and_only_web_addresses_are_sources():
    [only] = records(inputs_full_of(HOSTILE))
    assert only["name"].startswith("'=1+1 </title>")
    assert (only["price_source"], only["check_price_url"]) == ("", "")
