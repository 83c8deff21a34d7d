from datetime import date

import pytest

from research_assets.kinds.shopping.reading.dates import parse_date
from research_assets_tests.support.invented_pages import json_ld, read

MAY, JUNE = date(2026, 5, 3), date(2026, 6, 9)


@pytest.mark.parametrize(
    "text",
    ["2026-05-03T23:10:00+02:00", "May 3rd, 2026", "3 May 2026", "3. Mai 2026", "3 de mayo de 2026", "03.05.2026"],
)
def test_a_date_is_read_in_each_language(text):
    assert parse_date(text) == MAY


def test_the_country_settles_the_order_of_day_and_month():
    assert [parse_date("03/05/2026", country) for country in ("GB", "US", None)] == [MAY, date(2026, 3, 5), None]


@pytest.mark.parametrize("text", ["31 February 2026", "0001-01-01", "May 2026", "version 1.2.3"])
def test_what_is_no_day_gives_none(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (json_ld("Article", datePublished="2026-05-03", dateModified="2026-06-09"), ""),
        (
            '<meta property="article:published_time" content="2026-05-03">'
            '<meta property="og:updated_time" content="2026-06-09">',
            "",
        ),
        (
            "",
            '<time class="published" datetime="2026-05-03"></time><time class="updated" datetime="2026-06-09"></time>',
        ),
        ("", "<p>By Ines Marr, May 3, 2026 | Updated June 9, 2026</p>"),
    ],
)
def test_a_page_gives_both_its_dates(head, body):
    page = read("Kettles", body, head=head)
    assert (page.published, page.modified) == (MAY, JUNE)


def test_a_customers_date_is_not_the_pages():
    head = json_ld("Product", name="Kettle", review={"@type": "Review", "datePublished": "2026-05-03"})
    assert read("Kettle", "", head=head).published is None
