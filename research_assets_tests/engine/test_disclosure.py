from research_assets.rendering.escaping import markdown_text
from research_assets_tests.support.shop_web import QUERY


def test_a_shopping_report_lists_every_search_and_site_that_was_asked(research, web):
    mission = research.run(QUERY)
    listed = mission.report.partition("What left this machine")[2].partition("\n## ")[0]

    searches = [search["query"] for search in mission.read("manifest")["searches"]]
    assert len(searches) > 3
    assert [query for query in searches if markdown_text(query) not in listed] == []
    assert all(source["site"] in listed for source in mission.read("candidates")["sources"])
