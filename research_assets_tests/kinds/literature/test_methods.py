"""What a methods section needs: the flow, the search log, two reviewers, and what is left."""

import random
import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

from research_assets.engine.screening import Decision
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models.judgements import Score, Screen, Vote
from research_assets.kinds.literature.models.papers import Expanded, Origin, Paper, Pool, Search
from research_assets.kinds.literature.models.task import Criterion, ScanTask
from research_assets.kinds.literature.phases.flow import flow_of
from research_assets.kinds.literature.phases.judge import BuiltInJudge
from research_assets.kinds.literature.phases.progress import agreement, remaining, stopping
from research_assets.kinds.literature.phases.screening import as_batch, score_for
from research_assets.kinds.literature.reading.abstracts import marked_sections
from research_assets.kinds.literature.report.methods import steps_of
from research_assets.models.base import now
from research_assets.service.artifacts import write_artifact
from research_assets.service.exporting import exported
from research_assets.service.reading import results_of
from research_assets.service.replaying import replay
from research_assets.service.running import RunOptions, run
from research_assets.service.screening import screening_of
from research_assets_tests.kinds.literature.test_decisions import ROOTS, SHADE, entries
from research_assets_tests.kinds.literature.test_scan import scan, titles
from research_assets_tests.support.library import QUESTION, SENSORS

CRITERIA = [Criterion(id="c1", text="In a city"), Criterion(id="c2", text="Models", excludes=True)]
TASK = ScanTask.model_construct(raw_query=QUESTION, criteria=CRITERIA)


def words_of(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


@pytest.mark.parametrize("seed", range(60))
def test_the_counts_of_the_flow_add_up(seed):
    chance = random.Random(seed)

    def pool(model, prefix):
        origins = [[], *[[Origin(source="openalex")]] * 5]
        papers = [
            Paper(id=f"{prefix}{n}", title="T", origins=chance.choice(origins)) for n in range(chance.randrange(30))
        ]
        records = sum(bool(paper.origins) for paper in papers) + chance.randrange(9)
        way = chance.choice(["query", "seed", "import", "reference", "citation", "similar"])
        search = Search(
            source="arxiv", way=way, query="q", searched_on=now().date(), records=chance.randint(0, records)
        )
        return model(mission_id="m", papers=papers, records=records, searches=[search])

    first, later = pool(Pool, "a"), pool(Expanded, "b")
    later.superseded = [paper.id for paper in first.papers if chance.random() < 0.1]
    scores = [
        Score(
            paper_id=paper.id,
            score=chance.randrange(4),
            by=chance.choice(["builtin", "model", "agent", "reviewer"]),
            excluded_by=chance.choice([None, "c1", "c2", "gone"]),
        )
        for paper in (*first.papers, *later.papers)
        if paper.id not in later.superseded and chance.random() < 0.9
    ]
    listed = {entry.paper_id for entry in scores if entry.score and chance.random() < 0.5}
    flow = flow_of(TASK, first, later, Screen(mission_id="m", scores=scores), listed)
    steps = steps_of(flow, [*first.searches, *later.searches])

    def check(count):
        assert count.n >= 0
        assert not count.parts or sum(map(check, count.parts)) == count.n
        return count.n

    for (_, reached, removed), (_, left, _) in pairwise(steps):
        assert check(reached) - check(removed) == check(left)
    assert (steps[1][1].n, steps[-1][1].n, flow.excluded + flow.included) == (len(scores), len(listed), len(scores))
    assert steps[1][1].parts[0].n == sum(entry.by == "reviewer" for entry in scores)


def test_a_scan_logs_its_searches_and_what_it_dropped_and_estimates_nothing(settings):
    _, mission = scan(settings, "top=2")
    flow, coverage = mission.read("findings")["flow"], mission.read("coverage")
    searches = [*mission.read("candidates")["searches"], *mission.read("expanded")["searches"]]

    assert (coverage["remaining"], coverage["estimated_remaining"], coverage["stopping"]) == (None, None, None)
    assert sum(search["records"] for search in searches) - flow["duplicates"] == flow["screened"]
    assert {query["text"] for query in mission.read("queries")["queries"]} <= {search["query"] for search in searches}
    assert re.search(
        r"\| OpenAlex \| Do street trees .* \| \d+ \w+ \d{4} \| \d+ \|", (mission.path / "evidence.md").read_text()
    )
    dropped = {each["name"].rpartition(" (")[0] for each in mission.read("manifest")["dropped"]}
    assert dropped == entries(mission).keys() - set(titles(mission))
    assert "By a reviewer, human (n = 0)" in words_of((mission.path / "prisma.svg").read_text())


def test_two_reviewers_conflict_is_kept_until_it_is_settled_and_kappa_stays(settings, tmp_path):
    ending, mission = scan(settings, question=f"{QUESTION}\n\nExclude:\n- Damage <to> pavements")
    ids = {title: entry["paper_id"] for title, entry in entries(mission).items()}

    reason = next(each["id"] for each in mission.read("task")["criteria"] if each["excludes"])

    def screening():
        return screening_of(ending.run_dir, settings)

    for title, score in {SENSORS: 3, ROOTS: 0, SHADE: 2}.items():
        screening().decide(ids[title], Decision(score, reason))
    run(RunOptions(ending.run_dir), settings)
    screening().claim("Ana")
    for title, score in {SENSORS: 2, ROOTS: 1, SHADE: 0}.items():
        assert screening().progress("Ben").next == ids[title]
        screening().decide(ids[title], Decision(score, note="No trees." * (title == SHADE)), "Ben")
    run(RunOptions(ending.run_dir), settings)
    pair = {"reviewers": ["Ana", "Ben"], "papers": 3, "disagreed": 1, "kappa": 0.4}

    assert (mission.read("coverage")["agreement"], mission.read("coverage")["conflicts"]) == ([pair], [ids[SHADE]])
    assert SHADE in titles(mission)
    assert "Cohen's kappa is 0.40" in (mission.path / "evidence.md").read_text()
    assert [row.title for row in screening().progress(search="no TREES. ben").rows] == [SHADE]

    screening().decide(ids[SHADE], Decision(0))
    diagram = words_of(exported(results_of(ending.run_dir), ".svg"))
    assert "By a reviewer, human (n = 2)" in diagram
    assert "Ruled out: Damage <to> pavements (n = 1)" in diagram
    run(RunOptions(ending.run_dir, refresh="rediscover"), settings)
    assert (mission.read("coverage")["agreement"], mission.read("coverage")["conflicts"]) == ([pair], [])
    assert [entries(mission)[title]["turn"] for title in (SENSORS, ROOTS, SHADE)] == [1, 2, 3]
    assert (SHADE in titles(mission), entries(mission)[ROOTS]["excluded_by"]) == (False, reason)
    assert replay(ending.run_dir, tmp_path / "again", settings).different == []


def test_a_decision_from_a_stale_tab_is_refused_and_a_change_can_be_undone(settings):
    ending, mission = scan(settings)
    screening, paper = screening_of(ending.run_dir, settings), entries(mission)[ROOTS]["paper_id"]
    stale = screening.item(paper)
    for _ in ("sent", "sent again, as its answer was lost"):
        screening.decide(paper, Decision(3), seen=stale.revision(""))
    with pytest.raises(BadInputError, match="decided elsewhere"):
        screening.decide(paper, Decision(0), seen=stale.revision(""))
    screening.decide(paper, Decision(1, note="On second thoughts."), seen=screening.item(paper).revision(""))
    screening.undo(paper)
    assert screening.item(paper).decisions == {"": Decision(3)}

    # A vote without a name would overrule Ana's. Ben's stands beside it.
    screening.claim("Ana")
    with pytest.raises(BadInputError, match="decided elsewhere"):
        screening.decide(paper, Decision(0), seen=stale.revision(""))
    screening.decide(paper, Decision(0), "Ben", seen=stale.revision("Ben"))
    assert screening.item(paper).decisions == {"Ana": Decision(3), "Ben": Decision(0)}


def test_a_paper_that_no_run_read_against_the_criteria_is_read_when_it_is_shown(settings):
    ending, mission = scan(settings, "top=1", question=f"{QUESTION}\n\nExclude:\n- Ice cream")
    entry = next(entry for title, entry in entries(mission).items() if "ice cream" in title)
    screening = screening_of(ending.run_dir, settings)

    assert (entry["findings"], screening.item(entry["paper_id"]).is_read) == ([], False)
    (check,) = screening.item(entry["paper_id"], read=True).checks
    assert (check.verdict, check.quote) == ("Applies", entry["title"])
    assert screening.item(entry["paper_id"]).is_read


def test_an_agents_scores_are_called_an_agents_until_a_person_changes_them(settings):
    ending, mission = scan(settings)
    given = [
        {"paper_id": entries(mission)[title]["paper_id"], "score": 3, "by": "reviewer"} for title in (ROOTS, SHADE)
    ]
    write_artifact(ending.run_dir, "screen", {"scores": given}, merge=True)
    run(RunOptions(ending.run_dir), settings)

    assert [entries(mission)[title]["by"] for title in (ROOTS, SHADE)] == ["agent", "agent"]
    assert ROOTS in titles(mission)
    assert re.search("an agent scored 2 papers.*No person has", (mission.path / "evidence.md").read_text())
    with mission.editing("screen") as screen:
        next(entry for entry in screen["scores"] if entry["title"] == ROOTS)["score"] = 0
    run(RunOptions(ending.run_dir), settings)
    assert [entries(mission)[title]["by"] for title in (ROOTS, SHADE)] == ["reviewer", "agent"]
    assert sorted(entries(mission)[title]["turn"] for title in (ROOTS, SHADE)) == [1, 2]


def test_kappa_is_that_of_a_two_by_two_table():
    table = [(3, 2)] * 20 + [(2, 0)] * 5 + [(1, 3)] * 10 + [(0, 1)] * 15
    scores = [Score(paper_id="p", score=2, votes=[Vote(name="A", score=a), Vote(name="B", score=b)]) for a, b in table]

    assert (agreement(scores)[0].kappa, agreement(scores[:20])[0].kappa) == (0.4, None)


def test_the_stopping_rule_is_the_hypergeometric_test():
    # With 19 found, the recall is under 95% if two are left. Both are missed by 300 draws from 400 as often as this.
    assert stopping([True] * 19 + [False] * 300, 100).p == round(100 / 400 * 99 / 399, 4)
    assert [stopping([True] * 19 + [False] * dry, 400 - dry).may_stop for dry in (0, 300, 320)] == [False, False, True]
    assert stopping([False] * 50, 100) is None
    # 90 * 89 / (400 * 399) is just over 0.05.
    assert [stopping([True] * 19 + [False] * dry, 400 - dry).exclusions_needed for dry in (0, 311)] == [311, 0]
    assert stopping([True] * 19, 0).may_stop


def screened(chances, relevant, count):
    """The first `count` papers are decided."""
    return [
        Score(
            paper_id="p", score=3 * is_relevant, by="reviewer" if at < count else "builtin", turn=at + 1, chance=chance
        )
        for at, (chance, is_relevant) in enumerate(zip(chances, relevant, strict=True))
    ]


CHANCES = [0.6 / (1 + (rank / 40) ** 2) for rank in range(400)]


def test_the_range_follows_the_decisions_and_waits_for_enough():
    dried_up, going_on = [rank < 10 for rank in range(400)], [rank % 3 > 0 for rank in range(400)]

    assert remaining(screened(CHANCES, dried_up, 29)) is None
    assert remaining(screened(CHANCES, dried_up, 75)).high < remaining(screened(CHANCES, going_on, 75)).low
    assert [remaining(screened(CHANCES, going_on, count)).high for count in (397, 400)] == [3, 0]


def test_the_range_holds_the_papers_left_though_the_judge_is_miscalibrated():
    chance, held = random.Random(1), 0
    for _ in range(40):
        scale, slope = chance.uniform(0.3, 3), chance.uniform(0.6, 1.6)
        odds = [scale * (each / (1 - each)) ** slope for each in CHANCES]
        relevant = [chance.random() < each / (1 + each) for each in odds]
        left = remaining(screened(CHANCES, relevant, 75))
        held += left.low <= sum(relevant[75:]) <= left.high
    assert held >= 33


def test_a_question_that_no_paper_bears_on_lists_none(settings):
    _, mission = scan(settings, question="Does street crime rise with unemployment in summer?")

    assert ({entry["score"] for entry in entries(mission).values()}, titles(mission)) == ({0}, [])


@pytest.mark.parametrize(("title", "is_listed"), [("Do street trees cool cities in summer?", True), ("Limes", False)])
def test_a_paper_with_the_questions_words_need_not_be_as_near_in_meaning(title, is_listed):
    task, papers = TASK.model_copy(update={"raw_query": QUESTION}), [Paper(title=title), Paper(title="Tax law")]
    judge = BuiltInJudge(task, papers, np.array([[0.48, 0.877], [0, 1]]), lambda _texts: np.array([[1.0, 0]] * 9))

    assert bool(score_for(judge.probabilities()[0])) is is_listed


def test_a_judge_gets_the_whole_abstract():
    abstract = "We measured streets. " * 200 + "Trees cooled them."

    assert as_batch(TASK, [Paper(title="T", abstract=abstract)])["papers"][0]["abstract"] == abstract


def test_an_abstract_is_set_under_its_headings_with_its_quotes_marked():
    abstract = "AIMS AND SCOPE To count elms. Study design: We walked 9 streets. Results Shade helped."

    assert marked_sections(abstract, {1: "We walked 9", 2: "9 streets", 3: "oaks"}) == [
        ("AIMS AND SCOPE", [("To count elms. ", [])]),
        ("Study design", [("We walked ", [1]), ("9", [1, 2]), (" streets", [2]), (". ", [])]),
        ("Results", [("Shade helped.", [])]),
    ]
    assert marked_sections("One thing: elms cool.", {}) == [("", [("One thing: elms cool.", [])])]
