import sqlite3
from contextlib import closing

import pytest

from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import Answer, Passage, PassageFinding
from research_assets.kinds.answers.previews import answer_of, headline_of
from research_assets.kinds.answers.steps.table_answers import settle_tables
from research_assets.models.sources import Quote
from research_assets.providers.databases import open_database
from research_assets.service.reading import results_of
from research_assets_tests.support.direct import ask

STAFF = [
    "id: 1 | name: Ada Rook | town: Ayr | salary: 410",
    "id: 2 | name: Bo Lind | town: Ayr | salary: 380",
    "id: 3 | name: Cy Marsh | town: Hull | salary: 520",
]
ORDERS = ["buyer: Vell | town: Ayr | spent: 30", "buyer: Vell | town: Ayr | spent: 12", "buyer: Orr | spent: 9"]
SITES = ["site: Ayr | headcount: 14", "site: Hull | headcount: 6"]


def settled(question, rows, at, value, url="file:///staff.csv", header=""):
    """The answer, after a reader took `value` from that row."""
    passage = Passage(id="p", url=url, headings=["staff"], text="\n\n".join(rows), source_id="s")
    found = PassageFinding(text=value, passage="p", quote=Quote(text=rows[at], source_id="s"), table_header=header)
    answer = Answer(mission_id="m", answered=True, passages=[passage], short_answer=found if value else None)
    settle_tables(answer, question, [passage])
    return answer


@pytest.mark.parametrize(
    ("question", "rows", "at", "value"),
    [
        ("What does Bo earn?", STAFF, 1, "380"),
        ("Who works in Hull?", STAFF, 2, "Cy Marsh"),
        ("Where is Vell?", ORDERS, 0, "Ayr"),
        ("How many people work in Hull?", SITES, 1, "6"),
    ],
)
def test_a_row_answers_a_question_that_names_only_it(question, rows, at, value):
    assert settled(question, rows, at, value).short_answer.text == value


@pytest.mark.parametrize(
    ("question", "rows", "at", "value"),
    [
        ("What is the total salary?", STAFF, 0, "410"),
        ("Who is paid the most?", STAFF, 0, "Ada Rook"),
        ("What do we pay in Ayr?", STAFF, 0, "410"),
        ("What do Bo and Cy earn?", STAFF, 1, "380"),
        ("Who are the top 3?", STAFF, 2, "Cy Marsh"),
        ("Who earns more than Bo?", STAFF, 1, "Bo Lind"),
        ("How many people work in Hull?", STAFF, 2, "3"),
        ("How much did Vell spend?", ORDERS, 0, "30"),
    ],
)
def test_no_row_answers_a_sum_a_count_or_a_ranking(question, rows, at, value):
    answer = settled(question, rows, at, value)
    assert (answer.short_answer, answer.answered, answer.needs_query) == (None, False, True)


def test_a_manuals_table_gives_a_cell_but_no_ranking():
    table = (["Basic | 5", "Plus | 9"], 1, "9", "https://docs.example/plans", "Plan | Seats")
    assert settled("How many seats does Plus have?", *table).short_answer
    assert not settled("What is the largest number of seats?", *table).short_answer


@pytest.mark.parametrize(
    ("question", "cell"), [("What is Cy Marsh's salary?", "520"), ("What was Cy's salary in 2019?", None)]
)
def test_a_cell_that_is_plainly_named_needs_no_model(question, cell):
    found = settled(question, STAFF, 0, "").short_answer
    assert (found and found.text) == cell


@pytest.fixture
def shop(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "shop.db")) as connection, connection:
        connection.execute('create table "our orders" (buyer text, region text, spent int)')
        rows = [*((f"Buyer {n}", "North" if n % 2 else "South", n) for n in range(500)), ("Quillon", "West", 7321)]
        connection.executemany('insert into "our orders" values (?, ?, ?)', rows)
    return path


def test_a_databases_row_answers_without_sql(settings, shop):
    results = results_of(ask("What is the region of Quillon?", settings, shop).run_dir)
    assert results[Answer].short_answer.text == "West"
    assert not verify(results, support=True).faults


def test_a_ranking_gets_some_rows_and_a_query_that_runs(settings, shop):
    results = results_of(ask("Which region spent most?", settings, shop).run_dir)
    answer, [result] = results[Answer], results[Answer].results

    assert (answer.answered, answer.short_answer, len(result.samples["our orders"])) == (False, None, 3)
    assert result.starting_sql in results.kind.result(results).headline
    with open_database(str(shop)) as database:
        assert database.fetch(result.starting_sql, "", 1)[1] == [("North", 62500)]


@pytest.mark.parametrize(
    ("sql", "listed"), [("select * from sales", ": costs$"), ("select sum(price) from costs", r"costs \(item varchar")]
)
def test_a_wrong_name_lists_the_right_ones(tmp_path, sql, listed):
    (path := tmp_path / "costs.csv").write_text("item,cost\ntea,4\n")
    with pytest.raises(BadInputError, match=listed), open_database(str(path)) as database:
        database.fetch(sql, "", 1)


def test_a_query_runs_on_the_file_that_has_its_table(settings, shop, tmp_path):
    (rooms := tmp_path / "rooms.csv").write_text("room,seats\nElm,4\nOak,9\n")
    ending = ask("Seats?", settings, shop, rooms, also=["sql=select sum(seats) from rooms"])
    answer = answer_of(results_of(ending.run_dir))
    assert (ending.status, [result.rows for result in answer.results]) == ("done", [[[13]]])


def test_a_question_that_is_not_about_the_tables_asks_for_no_query(settings, shop, tmp_path):
    for name in ("hall", "roof"):
        (tmp_path / f"{name}.md").write_text(f"The {name} is cleaned on Mondays.")
    ending = ask("Which spice suits lamb?", settings, shop, tmp_path / "hall.md", tmp_path / "roof.md")
    assert headline_of(answer_of(results_of(ending.run_dir))).startswith("The sources do not seem to answer")
