import csv

import pytest

from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import SerpApi, offer
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY

QUERIES = [QUERY, "espresso machine under $400", "espresso machine, under $450"]


def summary(research):
    with (research.home / "list.summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_a_batch_pauses_when_search_is_blocked_and_carries_on_where_it_stopped(research, web):
    (research.home / "list.csv").write_text("Note;Query\r\n" + "".join(f"x;{query}\r\n" for query in QUERIES), "utf-16")
    web.faults["search.example"] = lambda request: Response(429) if "$400" in request.query["q"] else None
    assert "Paused" in research("run", "--from", "list.csv", code=1).stderr
    assert [row["status"] for row in summary(research)] == ["done", "partial", "pending"]

    web.faults.clear()
    web.take_requests()
    research("run", "--from", "list.csv")
    rows = summary(research)
    assert [(row["query"], row["status"], row["pick"]) for row in rows] == list(
        zip(QUERIES, ["done"] * 3, [BRISA, NOVA, BRISA], strict=True)
    )
    assert "best espresso machine under $500" not in web.take_requests()


@pytest.mark.slow
def test_a_batch_keeps_one_cap_on_paid_calls_and_a_bad_row_stops_no_other(research, web):
    serpapi = SerpApi(web.proxy, shopping=lambda query: [offer(query, 300)])
    research.environment |= serpapi.environment
    (research.home / "list.txt").write_text("\n".join([QUERIES[0], "?!", "", *QUERIES[1:]]))
    research("run", "--from", "list.txt", "--max-paid-calls", "6", code=1)

    rows = summary(research)
    assert len(serpapi.asked) == 6
    assert [(row["status"], row["paid_calls"]) for row in rows] == [
        ("done", "4"),
        ("failed", "0"),
        ("partial", "2"),
        ("partial", "0"),
    ]
    assert rows[1]["error"].startswith("line 2:")
