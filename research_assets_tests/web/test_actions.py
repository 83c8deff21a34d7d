"""Forms and citations hit what was chosen, even where one name begins another."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from selectolax.lexbor import LexborHTMLParser

from research_assets import schema
from research_assets.cli.changing import drop
from research_assets.engine.creation import demo_task
from research_assets.engine.kind import Amendment
from research_assets.errors import BadInputError, InexactNameError
from research_assets.registry import kind_named
from research_assets.service import running
from research_assets.service.artifacts import write_artifact
from research_assets.service.background import Runner
from research_assets.service.evidence import cited, excerpts
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets.text.quotes import PageText
from research_assets.web import actions, missions
from research_assets.web.visit import WebRequest
from research_assets_tests.engine.in_process import EVERY_PHASE, InProcess
from research_assets_tests.support.direct import without_dagster
from research_assets_tests.support.shop_web import NOVA

SMALL, PLUS = "Brevia Piccolo", "Brevia Piccolo Plus"


@pytest.fixture
def twins(tmp_path, monkeypatch):
    mission = InProcess(tmp_path, monkeypatch)
    mission.web.lists = {host: [PLUS, SMALL, NOVA] for host in mission.web.lists}
    mission.web.prices |= {PLUS: 450.0, SMALL: 300.0}
    mission.run(EVERY_PHASE, assignments=["constraints=steam wand"])
    return mission


def visit(mission, verb="", **values):
    def submit(options):
        mission.run((), amendment=options.amendment)
        return SimpleNamespace(options=options)

    with patch("research_assets.service.background.Workers"):
        runner = Runner(mission.settings)
    runner.submit = submit
    return WebRequest(runner, None, {"mission": mission.run_dir.name, "verb": verb}, values)


def test_a_second_tab_neither_drops_nor_judges_the_namesake_of_a_dropped_candidate(twins):
    rows = LexborHTMLParser(missions.mission(visit(twins)).body).css("#table tbody tr")
    [row] = [row for row in rows if row.css_first("th").text().strip().endswith(SMALL)]
    chosen = row.css_first("[name=words]").attributes["value"]
    assert chosen == twins.ids()[SMALL]
    actions.amend(visit(twins, "drop", words=chosen))
    edits = (twins.run_dir.path / "edits.json").read_bytes()

    verdict = {"candidate": chosen, "constraint": "steam wand", "status": "lacks it"}
    for verb, values in [("drop", {"words": chosen}), ("drop", {"words": SMALL}), ("correct", verdict)]:
        with pytest.raises(BadInputError, match=f"{SMALL} has been dropped already"):
            actions.amend(visit(twins, verb, **values))

    assert list(twins.ids()) == [PLUS, NOVA]
    assert (twins.run_dir.path / "edits.json").read_bytes() == edits


def test_a_dropped_candidate_comes_back_as_it_was(twins):
    before = {c.id: c for c in twins.read(schema.CandidateList).candidates}
    twins.run(EVERY_PHASE, amendment=Amendment("drop", SMALL.lower()))
    twins.run(EVERY_PHASE, amendment=Amendment("add", SMALL))
    assert {c.id: c for c in twins.read(schema.CandidateList).candidates} == before


@pytest.mark.parametrize(("typed", "offered"), [("plus", [PLUS]), ("piccolo", [PLUS, SMALL])])
def test_part_of_a_name_drops_nothing_and_offers_what_it_fits(twins, typed, offered):
    with pytest.raises(InexactNameError) as raised:
        twins.run((), amendment=Amendment("drop", typed))
    assert raised.value.choices == {twins.ids()[name]: name for name in offered}
    assert len(twins.ids()) == 3


def test_a_terminal_asks_which_one_is_meant(twins):
    with (
        patch("research_assets.cli.changing.settings_for_dagster", return_value=twins.settings),
        patch("sys.stdin", SimpleNamespace(isatty=lambda: True)),
        patch("research_assets.cli.changing.prompt", side_effect=["", "2"]),
        without_dagster(),
    ):
        with pytest.raises(InexactNameError):
            drop(twins.run_dir, "piccolo")
        drop(twins.run_dir, "piccolo")
    assert list(twins.ids()) == [PLUS, NOVA]


def test_a_merge_that_fits_two_elements_changes_neither(twins):
    own = [{"site": "mine.example", "value": value, "scale": 5} for value in (3, 4)]
    twins.edit("reviews.json", lambda reviews: reviews["summaries"][0].update(ratings=own))
    change = {"candidate_id": twins.read(schema.Reviews).summaries[0].candidate_id, "ratings": [own[0] | {"value": 1}]}
    with pytest.raises(BadInputError, match="fits several"):
        write_artifact(twins.run_dir, "reviews", {"summaries": [change]}, merge=True)


def test_every_citation_in_a_profile_opens_only_that_candidates_evidence(twins):
    page, opened = LexborHTMLParser((twins.run_dir.path / "report.html").read_text()), set()
    for profile in page.css("article"):
        [name] = [name for name in (PLUS, SMALL, NOVA) if profile.css_first("h3").text().strip().endswith(name)]
        for link in profile.css("[data-claim]"):
            found = excerpts(twins.results(), link.attributes["data-claim"])
            assert all(each.label.startswith(f"{name},") for each in found)
            opened |= {name for _ in found}
    assert opened == {PLUS, SMALL, NOVA}


@pytest.mark.parametrize("kind", ["shopping", "literature", "answers"])
def test_every_quote_and_figure_of_a_report_links_to_its_claim(tmp_path, kind):
    settings = Settings(home=tmp_path)
    with without_dagster():
        run_dir = running.run(running.create(demo_task(kind_named(kind), settings), settings), settings).run_dir
    page, claims = LexborHTMLParser(results_of(run_dir).files[0].read_text()), cited(results_of(run_dir))
    assert page.css(".quote")
    for node in page.css(".quote, .figures .cite"):
        found = [claim for key, claim in claims.items() if key.startswith(node.attributes["data-claim"] or "none")]
        assert found, node.html
        assert node.tag == "a" or any(claim.quote[:20] in node.text() for claim in found)


@pytest.mark.parametrize(("name", "follows"), [(PLUS, "Fast."), (SMALL, "Cheap.")])
def test_of_equal_words_on_one_page_the_candidates_own_are_marked(name, follows):
    page = f"<h2>{PLUS}</h2><p>Rated 4/5. Fast.</p><h2>{SMALL}</h2><p>It is small. Rated 4/5. Cheap.</p>"
    text, _, end = PageText(page.encode(), "text/html").located("Rated 4/5.", [name], [PLUS, SMALL])
    assert text[end:].split()[0] == follows
