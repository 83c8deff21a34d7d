import json
import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import psycopg2
import pytest

from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.providers import databases
from research_assets.service.reading import results_of
from research_assets_tests.support.cluster import PASSWORD, cluster_servers
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask
from research_assets_tests.support.servers import Server
from research_assets_tests.support.services import CompatibleModel

SETUP = "create table shop (name text, spent int); insert into shop values ('O''Hara', 30), ('Vell', 12)"
EVERY_ROW = "select name, spent from shop order by spent desc"
ROWS = [["O'Hara", 30], ["Vell", 12]]


@pytest.fixture(scope="module")
def postgres():
    with cluster_servers() as servers:
        url = servers["RESEARCH_DATABASE_URL"]
        with closing(psycopg2.connect(url)) as connection, connection, connection.cursor() as cursor:
            cursor.execute(f"{SETUP}; create role plain login; grant all on shop to plain")
        yield url


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "csv", "xlsx", "parquet"])
def source(request, tmp_path):
    path = tmp_path / f"shop.{request.param}"
    match request.param:
        case "postgres":
            return request.getfixturevalue("postgres").replace("//research:", "//plain:")
        case "sqlite":
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(SETUP)
        case "duckdb":
            duckdb.connect(path).execute(SETUP).close()
        case "parquet":
            duckdb.connect().execute(f"{SETUP}; copy shop to '{path}'").close()
        case "xlsx":
            pd.DataFrame(ROWS, columns=["name", "spent"]).to_excel(path, index=False, startrow=2)
        case "csv":
            path.write_text("Our customers\r\n\r\nname;spent\r\nO'Hara;30\r\n;\r\nVell;12\r\n", "utf-8-sig")
    return str(path)


def test_the_question_enters_only_as_a_parameter(settings, source):
    sql = "sql=select name, spent, ':query' as kept from shop where name = :query"
    ending = ask("O'Hara", settings, source, also=[sql])
    mission = Mission(ending.run_dir.path)

    assert mission.read("answer")["results"][0]["rows"] == [["O'Hara", 30, ":query"]]
    assert not verify(results_of(ending.run_dir)).failed
    assert not [p for p in settings.home.rglob("*") if p.is_file() and PASSWORD.encode() in p.read_bytes()]
    with mission.editing("answer") as answer:
        answer["results"][0]["rows"][0][1] = 31
    assert verify(results_of(ending.run_dir)).failed


def test_no_sql_writes_or_reaches_another_file(source, tmp_path):
    (other := tmp_path / "other.csv").write_text("a\n1\n")
    out = tmp_path / "out"
    for sql in (
        "delete from shop",
        "select 1; commit; set transaction read write; delete from shop; commit",
        "with gone as (delete from shop returning 1) select * from gone",
        f"attach '{out}' as out",
        f"vacuum into '{out}'",
        f"copy shop to '{out}'",
        f"select * from read_csv('{other}')",
        f"select pg_read_file('{other}')",
        "set enable_external_access = true",
    ):
        with pytest.raises(BadInputError), databases.open_database(source) as database:
            database.fetch(sql, "", 10)
    with databases.open_database(source) as database:
        assert list(map(list, database.fetch(EVERY_ROW, "", 10)[1])) == ROWS
        assert database.is_confined
    assert not out.exists()


def test_an_endless_query_is_stopped(source, monkeypatch):
    monkeypatch.setattr(databases, "TIME_LIMIT_S", 0.2)
    endless = "with recursive n(i) as (select 1 union all select 1 from n) select count(*) from n"

    with pytest.raises(BadInputError, match="took over"), databases.open_database(source) as database:
        database.fetch(endless, "", 1)


def test_without_sql_the_tables_are_listed_and_a_model_may_write_it_for_a_plain_login(settings, postgres):
    plain = postgres.replace("//research:", "//plain:")
    listed = Mission(ask("Who spent most?", settings, plain).run_dir.path)
    assert not listed.read("answer")["answered"]
    assert "| shop | name text, spent integer |" in listed.report

    with Server() as server:
        model = CompatibleModel(server, {"sql": EVERY_ROW})
        settings = settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL})
        written = Mission(ask("Who spent most?", settings, plain, also=["max_rows=1"]).run_dir.path).read("rows")
        refused = Mission(ask("Who spent most?", settings, postgres).run_dir.path).read("rows")
    assert (written["results"][0]["rows"], written["gaps"][0]["reason"]) == (ROWS[:1], "the limit is 1 row")
    assert json.loads(model.asked[0].json["messages"][-1]["content"])["tables"] == {
        "shop": ["name text", "spent integer"]
    }
    assert (len(model.asked), refused["results"][0]["sql"]) == (1, None)


def test_a_table_supplies_a_shopping_missions_candidates_and_prices(research):
    table = research.home / "catalogue.csv"
    table.write_text('Name;Price;Steam wand\nOrla One;"$1,249.00";yes\nOrla Two;349;yes\nPico;$99;no\n')
    mission = research.run("espresso machine under $500 with a steam wand", "--in", "catalogue.csv")

    assert {name: mission.series(name)["current"] for name in mission.ids} == {
        "Orla One": 1249,
        "Orla Two": 349,
        "Pico": 99,
    }
    assert mission.pick == "Orla Two"
    table.write_text(table.read_text().replace("349", "329"))
    research("refresh", mission.id)
    assert mission.series("Orla Two")["current"] == 329
    research("verify", mission.id)


@pytest.mark.parametrize(
    "text", ["rent,2000\nfood,300", "week,1,2\nann,7,4", "a,2020,2021\nb,1990,1985", "tea,5,10,15\nrye,3,9,4"]
)
def test_a_first_row_that_may_be_headings_or_data_is_asked_about(tmp_path, text):
    (path := tmp_path / "costs.csv").write_text(text)

    def count(*columns):
        with databases.open_database(str(path), columns) as database:
            return database.fetch("select count(*) from costs", "", 1)[1][0][0]

    with pytest.raises(BadInputError, match=r"may be headings or data.*columns=first row:data"):
        count()
    assert (count("first row:headings"), count("first row:data")) == (1, 2)


@pytest.mark.parametrize("text", ["Ann,Oslo\nBo,Rome", "Ann\nBo", "tea,12 kg\nrye,4 kg", "Ann,N/A\nBo,12"])
def test_a_first_row_that_looks_like_the_others_is_never_taken_as_headings_in_silence(settings, tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text)

    def counted(*also):
        mission = Mission(
            ask("How many?", settings, str(path), also=["sql=select count(*) from list", *also]).run_dir.path
        )
        return mission.read("answer")["results"][0]["rows"], "was taken as its headings" in mission.report

    assert counted() == ([[1]], True)
    assert counted("columns=first row:data") == ([[2]], False)


@pytest.mark.parametrize(("text", "sql"), [("name,city\nBo,Rome", "city"), ("name,spent\nBo,12", "count(*)")])
def test_headings_that_the_query_names_or_that_stand_above_figures_need_no_note(settings, tmp_path, text, sql):
    (path := tmp_path / "list.csv").write_text(text)
    ending = ask("Which?", settings, str(path), also=[f"sql=select {sql} from list"])

    assert Mission(ending.run_dir.path).read("answer")["results"][0]["assumptions"] == []
