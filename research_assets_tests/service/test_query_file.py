import pytest

from research_assets.errors import BadInputError
from research_assets.service.query_file import QueryRow, read_queries

HOTEL, DESK = "hotel in Málaga, with pool", "desk under 400 €"


def rows_of(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_queries(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("q.txt", f"# Mine\r\n\r\n{HOTEL}\r\n  {DESK}", "utf-16"),
        ("q.csv", f'"{HOTEL}"\n{DESK}\n', "utf-8"),
        ("q.csv", f"query\n{HOTEL}\n{DESK}\n", "utf-8-sig"),
        ("q.csv", f"sep=;\r\nNote;Query\r\nx;{HOTEL}\r\n;\r\ny;{DESK}\r\n", "cp1252"),
        ("q.csv", f'Shopping list,,\n,,\nQuery ,Note,\n"{HOTEL}",x,\n{DESK}\n', "utf-8"),
        ("q.txt", f"Note\tQuery\r\t{HOTEL}\r\t{DESK}", "utf-16-le"),
    ],
)
def test_queries_read_the_same_however_they_were_saved(tmp_path, name, text, encoding):
    assert [row.query for row in rows_of(tmp_path, name, text, encoding)] == [HOTEL, DESK]


def test_a_row_carries_its_line_and_any_id(tmp_path):
    rows = rows_of(tmp_path, "q.csv", "Title\nmission_id,query\ntea,kettle\n,desk\n")
    assert rows == [QueryRow(3, "kettle", "tea"), QueryRow(4, "desk")]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("q.xlsx", "PK", "Save the sheet as CSV"),
        ("q.csv", "query\n", "holds no query"),
        ("q.csv", "kettle,50\ndesk,400\n", "several columns"),
        ("q.csv", "Mission_ID\ntea\n", "only a column of ids"),
        ("q.csv", f"id,query\nsol,{HOTEL}\n", "Line 2 has more cells"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_remedy(tmp_path, name, text, words):
    with pytest.raises(BadInputError, match=words):
        rows_of(tmp_path, name, text)


def test_a_quotation_mark_left_open_does_not_swallow_the_rows_below(tmp_path):
    path = tmp_path / "queries.csv"
    path.write_text('query\n"quiet kettle\nstanding desk\ntrail shoes\n')
    with pytest.raises(BadInputError, match="not closed"):
        read_queries(path)


def test_a_text_files_queries_above_the_line_search_are_not_dropped(tmp_path):
    path = tmp_path / "queries.txt"
    path.write_text("quiet kettle\nnote app with tags, search, sync\nstanding desk\n")
    assert [row.query for row in read_queries(path)] == [
        "quiet kettle",
        "note app with tags, search, sync",
        "standing desk",
    ]
