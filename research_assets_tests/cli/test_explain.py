import pytest

from research_assets_tests.kinds.shopping.reading.roundups.pages import PRICES, TENTS, each, page
from research_assets_tests.support.servers import Response

PAGE = page(each("<h2>{rank}. {name}</h2><p>Price: ${price}</p><p>{prose}</p>") + "<h2>Final Thoughts</h2>")


def test_a_saved_page_shows_its_names_their_signals_and_their_facts(research):
    (research.home / "tents.html").write_text(PAGE)
    shown = research("explain", "tents.html", "--query", "tent").stdout
    taken, _, rest = shown.partition("Not taken")
    assert all(text in taken for text in (*TENTS, "ranked +", "“$199”"))
    assert "only_section_words -" in rest


def test_a_web_page_is_fetched_and_json_has_every_part(research, web):
    web.faults["one.example"] = lambda request: Response(404, "") if "robots" in request.path else Response(body=PAGE)
    found = research.json("explain", "http://one.example/tents", "--query", "tent")
    assert [item["prices"][0]["amount"] for item in found["items"]] == PRICES
    assert [set(name["parts"]) for name in found["names"] if name["taken"]] == [{"name", "pick"}] * 3
    assert "another kind" in research("explain", "http://one.example/tents", "--query", "laptop").stdout


@pytest.mark.parametrize(("content", "message"), [(None, "cannot be read"), (b"\x1f\x8b\0\0", "not a web page")])
def test_what_is_no_page_is_refused(research, content, message):
    if content:
        (research.home / "page").write_bytes(content)
    assert message in research("explain", "page", code=2).stderr
