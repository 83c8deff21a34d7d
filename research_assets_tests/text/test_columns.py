from datetime import date

import pytest

from research_assets.errors import BadInputError
from research_assets.providers.databases import open_database


@pytest.fixture
def fetch(tmp_path):
    def fetch(text, sql="select x from t", columns=()):
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        with open_database(str(path), columns) as database:
            return [row[-1] for row in database.fetch(sql, "", 99)[1]]

    return fetch


def column(*cells, separator=","):
    return f"n{separator}x\n" + "".join(f'r{n}{separator}"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["70", "2,500", "N/A"], [70, 2500, None]),
        (["$70", "$2,500.50", "($3)", "-$4", "5"], [70, 2500.5, -3, -4, 5]),
        (["70,5 €", "2.500,00 €", "1 200 €"], [70.5, 2500, 1200]),
        (["12%", "7.5%", "−1%"], [12, 7.5, -1]),
        (["2e-06", "3"], [2e-06, 3]),
        (["007", "12"], ["007", "12"]),
        (["A1", "B12"], ["A1", "B12"]),
        (["1.2.3", "1.10.0"], ["1.2.3", "1.10.0"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["11/30/2024", "2/3/2025"], [date(2024, 11, 30), date(2025, 2, 3)]),
        (["02.03.2025", "2025-04-05", "6 May 2025"], [date(2025, 3, 2), date(2025, 4, 5), date(2025, 5, 6)]),
    ],
)
def test_a_column_has_the_type_that_a_person_sees(fetch, cells, values):
    assert fetch(column(*cells)) == values


@pytest.mark.parametrize(
    ("cells", "reading", "values"),
    [
        (["70", "2.500"], "decimal_comma", [70, 2500]),
        (["70", "2.500"], "decimal_point", [70, 2.5]),
        (["3.10", "3.1"], "text", ["3.10", "3.1"]),
        (["70", "9", "ask"], "decimal_point", [70, 9, None]),
        (["900", "1.2 M"], "text", ["900", "1.2 M"]),
        (["$5", "€6"], "decimal_point", [5, 6]),
        (["02/03/2025"], "day_first", [date(2025, 3, 2)]),
        (["02/03/2025"], "month_first", [date(2025, 2, 3)]),
    ],
)
def test_a_column_with_two_readings_is_named_until_the_user_says_which(fetch, cells, reading, values):
    text = column(*cells, separator=";")
    for sql in ("select max(x) from t", "select * from t order by 2"):
        with pytest.raises(BadInputError, match=f"“x” can be read two ways.*columns=x:{reading}"):
            fetch(text, sql)
    assert fetch(text, "select * from t") == cells
    assert fetch(text, columns=[f"X:{reading}"]) == values


def test_another_column_settles_the_decimal_mark(fetch):
    assert fetch("rate;x\n0,5;2.500\n") == [2500]


def test_versions_stay_as_written(fetch):
    assert fetch("app,version\na,3.10\nb,3.9\n", "select version from t") == ["3.10", "3.9"]


def test_totals_and_notes_under_a_table_are_no_rows(fetch):
    assert fetch("n,x\nTotal,5\nShell,6\nTotal,11\n\nSource: our books\n") == [5, 6]
    assert fetch("n,x\nShell,6\nTotal,5\n") == [6, 5]
