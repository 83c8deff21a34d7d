"""No two lines of a report contradict each other. The report is read as its reader would: from its text alone."""

import random
import re
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import pytest

from research_assets import schema
from research_assets.kinds.shopping.phases.ranking import rank
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.layout import render_markdown
from research_assets.kinds.shopping.result import result_of
from research_assets.service.reading import results_of
from research_assets.store.run_dir import RunDir
from research_assets_tests.support import artifacts as build

STORED = Path(__file__).parents[3] / "stored_missions"
NAMES = ["Alba", "Brisa", "Cedro", "Duna", "Elba"]
NEEDS = ["pool", "free parking", "sauna"]
REMARKS = ["The lift is slow.", "Breakfast costs extra.", "The pool is cold.", "Walls are thin.", "Beds are firm."]
AMOUNT = r"[$€£]([\d,]+(?:\.\d+)?)"


def words_of(markdown):
    """Without citations, links and emphasis."""
    uncited = re.sub(r" ?\[\\\[[^]]*\\\]\]\(\S+?\)(?=[\s.,]|$)", "", markdown)
    return re.sub(r"\[((?:\\.|[^]])*)\]\(\S+\)", r"\1", uncited).replace("**", "").replace("\\", "")


def amount(text):
    return (found := re.search(AMOUNT, text)) and float(found[1].replace(",", ""))


def cells_of(text):
    """By candidate and heading, all that the tables and the profiles say."""
    said = defaultdict(set)
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        headers, _, *rows = (row[2:-2].split(" | ") for row in table.splitlines())
        for column, header in enumerate(headers[1:], 1):
            unknown = sum(row[column].startswith(("–", "No price found", "Unknown")) for row in rows)
            is_need = any(row[column] in ("Yes", "No", "Likely", "Unlikely", "Disputed") for row in rows)
            assert unknown <= len(rows) / 2 or is_need or (header, headers[-1]) == ("Price", "Score")
            for row in rows:
                said[row[0], header.lower()].add(row[column])
    for name, profile in re.findall(r"^### \d+\. (.*)\n((?:(?!##).*\n)*)", text, re.MULTILINE):
        for need, answer in re.findall(r"^- (.*?): (\w+) – ", profile, re.MULTILINE):
            said[name, "in budget" if need == "Budget" else need.lower()].add(answer)
    return said


def check(inputs):
    text = words_of(render_markdown(inputs))
    verdict = text.partition("\n## ")[0]
    finalists = re.findall(r"^- ([\w -]+): (.*?) · (.*) · ", verdict, re.MULTILINE)
    said = cells_of(text)
    for _, name, price in finalists:
        said[name, "price"].add(price)
    assert {key: values for key, values in said.items() if len(values) > 1} == {}
    cell = {key: min(values) for key, values in said.items()}
    assert not [name for _, name, _ in finalists for (who, _), value in cell.items() if (who, value) == (name, "No")]
    assert not re.search(r"`|\.json|\bscores?\b", re.sub("“.*?”", "", verdict.partition("Researched on")[2]))
    if "No pick:" in verdict:
        assert "pick" not in " ".join(role for role, _, _ in finalists)
        return
    with patch.object(ReportInputs, "of", return_value=inputs):
        terminal = re.sub(r" ?\[\d+(, snippet)?\]", "", result_of(None).headline)
    assert set(terminal.splitlines()[1:-1]) <= set(verdict.splitlines())
    check_sentences(verdict, [name for _, name, _ in finalists], cell)


def check_sentences(verdict, names, cell):
    def needs_after(opening):
        listed = re.search(opening + r" ((?:“[^”]*”(?:, | and )?)+)", verdict)
        return [need.lower() for need in re.findall("“(.*?)”", listed[1])] if listed else []

    def figure(name, heading):
        return (found := re.match(r"[\d.]+", cell.get((name, heading), ""))) and float(found[0])

    def outlay(name):
        """The total for all nights or seats, where the price gives one."""
        total = re.search(rf"\({AMOUNT} for ", cell[name, "price"])
        return amount(total[0] if total else cell[name, "price"])

    pick, second = names[0], next(iter(names[1:]), None)
    assert all(cell[pick, need] == "Yes" for need in needs_after("meets your needs? for"))
    assert all((cell[pick, need], cell[second, need] == "Yes") == ("Yes", False) for need in needs_after("to meet"))
    assert all(cell[pick, need] not in ("Yes", "No") for need in needs_after("No source confirms"))
    unsettled = needs_after("No source settles")
    assert not [key for key, value in cell.items() if key[1] in unsettled and value in ("Yes", "No")]
    claims = {" fits your budget": {"Yes"}, "seems to fit your": {"Likely"}, "may not fit": {"Unknown", "Unlikely"}}
    assert all(cell[pick, "in budget"] in answers for words, answers in claims.items() if words in verdict)
    for words, heading in (("more sites list it", "sites"), ("because it has a higher rating", "rating")):
        if words in verdict and figure(second, heading):
            assert figure(pick, heading) > figure(second, heading)
    if found := re.search(r"by (\d+) independent sites", verdict):
        assert figure(pick, "sites") in (None, int(found[1]))
    for name, saving in re.findall(r"Take ((?:(?!Take ).)*?) if you want to pay (.*?) less", verdict):
        assert outlay(pick) - outlay(name) == pytest.approx(amount(saving), abs=0.5)
    if found := re.search(rf"among those compared is {AMOUNT}.*? from {AMOUNT} to {AMOUNT}", verdict):
        usual, low, high = (float(each.replace(",", "")) for each in found.groups())
        assert low <= usual <= high
    if taken := re.search(r"you prefer the one that .*?(“.*?”)", verdict):
        assert taken[1] not in verdict.partition("Or instead")[0]
    if any(need == "in budget" for _, need in cell):
        unpriced = "".join(re.findall("No source gives a price for (.*)", verdict))
        assert all((name in unpriced) == cell[name, "price"].startswith("No price") for name in names)
    if catch := re.search(r"^The catch: .*?(“.*”)", verdict, re.MULTILINE):
        assert verdict.count(catch[1]) == 1


def generated(seed):
    """Random findings, ranked by the real ranking."""
    chance = random.Random(seed)

    def some(choices):
        return chance.sample(choices, chance.randint(0, len(choices)))

    def finding(need):
        status = chance.choice(["met", "met", "unknown", "unknown", "not_met"])
        is_disputed = status == "unknown" and chance.random() < 0.2
        quote = build.quote(f"On the {need}.") if status != "unknown" or is_disputed else None
        conflict = build.quote(f"No {need}.") if is_disputed else None
        return schema.Finding(constraint=need, status=status, quote=quote, conflict=conflict)

    names, needs, guides = NAMES[: chance.randint(1, 5)], some(NEEDS), ["guide", "paper", "blog"]
    task = build.task(constraints=needs, uses=["toddlers"], budget_max=chance.choice([None, 150, 300]))
    listed = {
        n: [schema.Mention(source_id=g, position=chance.randint(1, 5), listed=5) for g in some(guides)] for n in names
    }
    candidates = build.candidate_list(
        *(build.candidate(name, mentions=listed[name]) for name in names), sources=list(map(build.source, guides))
    )
    summaries = [
        build.summary(
            name.lower(),
            chance.choice([6, 8, 8.1, 9.5]),
            findings=list(map(finding, needs)),
            cons=list(map(build.remark, some(REMARKS))),
            uses=[
                schema.Suitability(use="toddlers", strength=strength, quote=build.quote(f"Toddlers at {name}."))
                for strength in some([1, -0.8])[:1]
            ],
        )
        for name in names
    ]
    offers = (build.snapshot(chance.choice([90, 140, 145, 170]), kind=chance.choice(["offer", "from"])) for _ in names)
    prices = build.prices(*(build.series(name.lower(), next(offers)) for name in names if chance.random() < 0.8))
    inputs = {"task": task, "candidates": candidates, "reviews": build.reviews(*summaries), "prices": prices}
    ranking = rank(*inputs.values(), schema.Transcripts(**build.HEADER), build.TODAY)
    return build.report_inputs(**inputs, ranking=ranking)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_no_two_lines_on_a_generated_ranking_contradict_each_other(first):
    for seed in range(first, first + 50):
        check(generated(seed))


@pytest.mark.parametrize("ranking", sorted(STORED.rglob("ranking.json")), ids=lambda path: path.parent.name)
def test_no_two_lines_on_a_stored_mission_contradict_each_other(ranking):
    check(ReportInputs.of(results_of(RunDir(ranking.parent))))
