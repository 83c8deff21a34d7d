from datetime import date

import pytest

from research_assets.providers.search.hits import Hit, SearchReply


def hits_of(document):
    return SearchReply.model_validate(document).hits()


def test_advertisements_repeats_and_what_is_not_on_the_web_are_dropped():
    urls = [
        "https://www.googleadservices.com/x",
        "https://engine.example/aclick?to=shop",
        "javascript:alert(1)",
        "http://[oops/",
        None,
        "https://shop.example/a",
        "https://shop.example/a#reviews",
    ]
    hits = hits_of({"results": [7, *({"url": url} for url in urls)]})
    assert hits == [Hit("https://shop.example/a", "", "")]


def test_text_is_made_safe_to_store():
    row = {
        "url": "https://shop.example/",
        "title": "A\0\n kettle\ud800",
        "content": 5,
        "raw_content": "# A\0\n\nB\ud800",
    }
    assert hits_of({"results": [row]}) == [Hit("https://shop.example/", "A kettle", "", "# A\n\nB?")]


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("2026-03-05T10:00:00", date(2026, 3, 5)),
        ("Mar 5, 2026", date(2026, 3, 5)),
        ("Thu, 05 Mar 2026 10:00:00 GMT", date(2026, 3, 5)),
        ("Feb 31, 2026", None),
        ("3 days ago", None),
    ],
)
def test_only_an_absolute_date_is_read(text, published):
    assert hits_of({"results": [{"url": "https://shop.example/", "date": text}]})[0].published == published
