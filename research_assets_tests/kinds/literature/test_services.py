"""Each adapter, against invented replies in its service's shape."""

import json
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.library import SEARCHERS, Library
from research_assets.kinds.literature.providers import crossref, semantic_scholar
from research_assets.kinds.literature.providers.service import Years
from research_assets.providers.access import Access
from research_assets_tests.engine.steps import step_with
from research_assets_tests.support.servers import Response, in_turn
from research_assets_tests.support.services import stand_in_web


def openalex(numbers):
    work = {
        "publication_year": 2020,
        "authorships": [{"author": {"display_name": "Ada Vell"}}],
        "primary_location": None,
        "abstract_inverted_index": {"cools.": [1], "Shade": [0]},
    }
    return {"results": [work | {"id": f"https://openalex.org/W{n}", "title": f"<i>Limes</i> {n}"} for n in numbers]}


def scholar(numbers):
    paper = {"year": 2020, "authors": [{"name": "Ada Vell"}], "abstract": "Shade cools.", "openAccessPdf": None}
    rows = [paper | {"title": f"Limes {n}"} for n in numbers]
    return {"total": len(rows), **({"data": rows} if rows else {})}


def arxiv(numbers):
    entries = (
        f"<entry><id>http://arxiv.org/abs/2001.{n:05}v2</id><title>Limes\n {n}</title><summary> Shade cools.</summary>"
        "<published>2020-01-02T00:00:00Z</published><author><name>Ada Vell</name></author></entry>"
        for n in numbers
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def pmc(numbers):
    authors = {"author": [{"firstName": "Ada", "lastName": "Vell"}]}
    record = {"pubYear": "2020", "authorList": authors, "abstractText": "<h4></h4>Shade cools."}
    rows = [record | {"title": f"Limes {n}."} for n in numbers]
    return {"hitCount": len(rows), "nextCursorMark": "next", "resultList": {"result": rows}}


SERVICES = {
    "openalex": ("api.openalex.org", openalex, ("page", "2")),
    "semanticscholar": ("api.semanticscholar.org", scholar, ("offset", "100")),
    "arxiv": ("export.arxiv.org", arxiv, ("start", "50")),
    "europepmc": ("www.ebi.ac.uk", pmc, ("cursorMark", "next")),
}
each_service = pytest.mark.parametrize("name", SERVICES)


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setattr("research_assets.providers.access.Access.wait", lambda *_: None)
    with stand_in_web() as web:
        yield web


def reply(name, numbers):
    body = SERVICES[name][1](numbers)
    return Response(body=body if isinstance(body, str) else json.dumps(body), content_type="application/json")


def library_of(access, *sources):
    step = step_with(access, papers=list(sources))
    return Library(ScanTask(mission_id="m", raw_query="limes"), step)


@each_service
def test_a_full_page_leads_to_the_next(web, new_access, name):
    host, _, (parameter, second) = SERVICES[name]
    size = SEARCHERS[name].PAGE
    web.routes[host] = in_turn(reply(name, range(1, size + 1)), reply(name, [size + 1]))
    papers = library_of(new_access(), name).search([Query(text="limes")], paged=1)

    assert (len(papers), web.requests[-1].query[parameter]) == (size + 1, second)
    first = papers[0]
    assert (first.title, first.authors, first.year, first.abstract) == ("Limes 1", ["Ada Vell"], 2020, "Shade cools.")


def test_the_sources_do_not_depend_on_which_reply_came_first(web, new_access):
    web.routes[SERVICES["openalex"][0]] = reply("openalex", [1])
    access = new_access()

    def sources_after(*texts):
        library = library_of(access, "openalex")
        return library.sources_of([paper for text in texts for paper in library.search([Query(text=text)])])

    [source] = sources_after("limes", "lindens")
    assert sources_after("lindens", "limes") == [source]


@each_service
def test_empty_is_not_broken_and_a_throttle_is_waited_out(web, new_access, name):
    host, access = SERVICES[name][0], new_access()
    outcomes = []
    for route in (
        reply(name, []),
        Response(body="<html>Maintenance</html>"),
        Response(500),
        in_turn(Response(429, headers={"Retry-After": "1"}), reply(name, [1])),
    ):
        web.routes[host] = route
        entry = SEARCHERS[name].search(access, Query(text=f"limes {len(outcomes)}"), Years()).entry
        outcomes.append((entry.status, entry.retryable))

    assert outcomes == [("empty", False), ("retry", True), ("retry", True), ("ok", False)]


def test_a_spent_budget_is_a_gap_with_a_remedy_and_the_other_sources_go_on(web, new_access):
    web.routes["api.openalex.org"] = Response.of_json({"message": "Insufficient budget."}, 429)
    web.routes["export.arxiv.org"] = reply("arxiv", [1])
    library = library_of(new_access(), "openalex", "arxiv")

    assert [paper.doi for paper in library.search([Query(text="limes")])] == ["10.48550/arxiv.2001.00001"]
    (gap,) = library.step.completeness()["gaps"]
    assert "OPENALEX_API_KEY" in gap.remedy
    assert sum(request.host == "api.openalex.org" for request in web.requests) == 1


def test_an_error_that_arxiv_sends_as_a_paper_is_no_paper(web, new_access):
    web.routes["export.arxiv.org"] = replace(reply("arxiv", []), body=arxiv([1]).replace("Limes\n 1", "Error"))
    found = SEARCHERS["arxiv"].search(new_access(), Query(text="old limes"), Years(2001, 2002))

    assert (found.entry.failed, found.papers) == (True, [])
    assert web.requests[0].query["search_query"].startswith("(all:old AND all:limes) AND submittedDate:[2001")


@pytest.fixture
def clock(web, monkeypatch):
    """Waiting moves it, and nothing else does."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("research_assets.providers.pacing.time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(Access, "wait", lambda _access, seconds: setattr(clock, "now", clock.now + seconds))
    return clock


@pytest.mark.parametrize(("name", "pace_s"), [("openalex", 1), ("arxiv", 3), ("semanticscholar", 1)])
def test_searches_and_their_retries_keep_the_pace_with_room_for_jitter(web, clock, new_access, name, pace_s):
    arrivals, access = [], new_access()

    def every_other(_request):
        arrivals.append(clock.now)
        return Response(429, headers={"Retry-After": "0"}) if len(arrivals) % 2 else reply(name, [1])

    web.routes[SERVICES[name][0]] = every_other
    found = [SEARCHERS[name].search(access, Query(text=text, kind="semantic"), Years()) for text in ("elms", "oaks")]

    assert [each.entry.status for each in found] == ["ok", "ok"]
    assert min(later - earlier for earlier, later in pairwise(arrivals)) > pace_s + 0.2


@pytest.mark.parametrize("refusal", [Response(429), Response(503, headers={"Retry-After": "600"})], ids=["429", "503"])
def test_a_refused_semantic_search_stops_only_semantic_searches(web, new_access, refusal):
    web.routes["api.openalex.org"] = lambda r: refusal if "search.semantic" in r.query else reply("openalex", [1])
    access, searcher = new_access(), SEARCHERS["openalex"]
    found = [
        searcher.search(access, Query(text="elms", kind="semantic"), Years()),
        searcher.search(access, Query(text="oaks", kind="semantic"), Years()),
        searcher.search(access, Query(text="oaks"), Years()),
        searcher.listed(access, "cites", ["W1"], Years()),
    ]

    assert found[0].entry.retryable
    assert [each.entry.status for each in found[1:]] == ["not_sent", "ok", "ok"]


@pytest.mark.parametrize("status", [403, 406])
def test_arxiv_is_left_alone_once_it_refuses(web, new_access, status):
    web.routes["export.arxiv.org"], access = Response(status), new_access()
    first, second = (SEARCHERS["arxiv"].search(access, Query(text=text), Years()).entry for text in ("elms", "oaks"))

    assert (first.status, first.retryable, second.status, len(web.requests)) == ("blocked", True, "not_sent", 1)


@pytest.mark.parametrize(
    ("name", "kind", "typed", "sent"),
    [
        ("arxiv", "boolean", "(WHO OR UN) AND aid", "(all:WHO OR all:UN) AND all:aid"),
        ("arxiv", "keyword", "(who OR un) aid", "(all:who OR all:un) AND all:aid"),
        ("arxiv", "keyword", "the role of IT", "all:role AND all:IT"),
        ("arxiv", "boolean", "COVID-19 OR heart attack", 'all:"COVID 19" OR (all:heart AND all:attack)'),
        ("arxiv", "boolean", "“street trees” AND NOT palms", 'all:"street trees" ANDNOT all:palms'),
        ("arxiv", "boolean", "NOT palms AND trees", "all:trees ANDNOT all:palms"),
        ("arxiv", "boolean", "elms) AND () AND (oaks OR", "all:elms AND (all:oaks)"),
        ("arxiv", "semantic", "What does the WHO advise?", "all:WHO OR all:advise"),
        ("europepmc", "keyword", "the WHO guidelines", "TITLE_ABS:(who AND guidelines)"),
        ("europepmc", "keyword", "(WHO OR UN) aid", "TITLE_ABS:((WHO OR UN) aid)"),
        ("openalex", "boolean", "(elms|oaks) !shade tree*", "(elms OR oaks) shade tree"),
    ],
)
def test_a_query_keeps_its_meaning_in_each_services_syntax(web, new_access, name, kind, typed, sent):
    web.routes[SERVICES[name][0]] = reply(name, [])
    SEARCHERS[name].search(new_access(), Query(text=typed, kind=kind), Years())

    assert sent in web.requests[0].query.values()


@pytest.mark.parametrize(
    ("update", "retracted", "notices"),
    [
        ("withdrawal", True, ["Withdrawn"]),
        ("removal", True, ["Removed"]),
        ("partial_retraction", False, ["Partly retracted"]),
        ("expression_of_concern", False, ["Expression of concern"]),
        ("correction", False, []),
    ],
)
def test_crossref_tells_every_warning_but_a_correction(web, new_access, update, retracted, notices):
    work = {"DOI": "10.5555/a", "title": ["Limes"], "updated-by": [{"type": "erratum"}, {"type": update}]}
    web.routes["api.crossref.org"] = Response.of_json({"message": {"items": [work]}})
    ((_, found),) = crossref.registered(new_access(), ["10.5555/a"])

    assert [(paper.retracted, paper.notices) for paper in found.papers] == [(retracted, notices)]


def test_withheld_references_are_not_none(web, new_access):
    web.routes["api.semanticscholar.org"] = Response.of_json({"data": None})

    assert "withhold" in semantic_scholar.linked(new_access(), "10.5555/a", "references").entry.reason


def test_crossref_tells_a_retraction_and_the_contact_address_is_not_stored(web, new_access, run_dir):
    work = {"DOI": "10.5555/A", "title": ["Limes"], "issued": {"date-parts": [[None]]}}
    web.routes["api.crossref.org"] = Response.of_json(
        {"message": {"items": [work | {"updated-by": [{"type": "retraction"}]}]}}
    )
    ((_, found),) = crossref.registered(new_access(contact_email="me@example.org"), ["10.5555/a"])

    assert [(paper.doi, paper.year, paper.retracted) for paper in found.papers] == [("10.5555/a", None, True)]
    assert web.requests[0].query["mailto"] == "me@example.org"
    assert "me@example" not in (run_dir.evidence / "rounds/0001.jsonl").read_text()
