import zipfile

import pandas as pd
import pytest

from research_assets.errors import BadInputError
from research_assets.service.query_file import MAX_BYTES, MAX_QUERIES, QueryRow, read_queries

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
        ("q.csv", f'Queries,,\nid,query\nsol,"{HOTEL}"\noak,{DESK}\n', "utf-8"),
        ("q.csv", f"Queries\n\nid;question\nsol;{HOTEL}\noak;{DESK}\n", "utf-8"),
        ("q.csv", f"question;query\nWhere to stay?;{HOTEL}\nWhich desk?;{DESK}\n", "utf-8"),
        ("q.csv", f"Search term\n{HOTEL}\n{DESK}\n", "utf-8"),
        ("q.txt", f"Search term\n{HOTEL}\n{DESK}\n", "utf-8"),
        ("q.csv", f"Notes;Search term\nx;{HOTEL}\ny;{DESK}\n", "utf-8"),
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
        ("q.xlsx", "PK", "not an Excel workbook"),
        ("q.ods", "PK", "Save it again as .xlsx or CSV"),
        ("q.docx", "PK\x03\x04", "not an Excel workbook"),
        ("q.json", '[\n  "kettle",\n  "desk"\n]', "is JSON"),
        ("q.txt", '{"query": "kettle"}\n{"query": "desk"}\n', "is JSON"),
        ("q.txt", "{\\rtf1\\ansi kettle\\par}", "is RTF"),
        ("q.csv", "", "holds no query"),
        ("q.csv", "query,notes\nlaptop under $1,200\n", r"Line 2: .*laptop under \$1,200.*in quotes"),
        ("q.csv", "query,notes\nkettle,\nLaptop für 1,200 €\n", "Line 3: .*in quotes"),
        ("q.csv", "id;query\nsol;hotel; with pool\n", "line 2 has more cells"),
        ("q.csv", "question,search\nWhich kettle?,kettle\n", "question, search"),
        ("q.csv", "Queries,,\nid,wish\ntea,kettle\n", "line 1 is a title"),
        ("q.csv", 'query\n"quiet kettle\ndesk\n"trail shoes"\n', "not closed"),
        ("q.csv", "query\n", "holds no query"),
        ("q.csv", "kettle,50\ndesk,400\n", "several columns"),
        ("q.csv", "Mission_ID\ntea\n", "only a column of ids"),
        ("q.csv", f"id,query\nsol,{HOTEL}\n", "line 2 has more cells"),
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


@pytest.mark.parametrize(
    ("row", "query"),
    [
        ('"laptop under $1,200",new', "laptop under $1,200"),
        ('"kettle under $50",200', "kettle under $50"),
        ("iphone 15,800", "iphone 15"),
        ('55" tv,big', '55" tv'),
        ("null,NA", "null"),
        ("007,", "007"),
    ],
)
def test_a_cell_is_kept_as_written(tmp_path, row, query):
    assert rows_of(tmp_path, "q.csv", f"query,notes\n{row}\n") == [QueryRow(2, query)]


def test_line_numbers_count_blank_lines_and_cells_of_several_lines(tmp_path):
    rows = rows_of(tmp_path, "q.csv", 'query,notes\nkettle,"one\ntwo"\n\ndesk\n')
    assert rows == [QueryRow(2, "kettle"), QueryRow(5, "desk")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("query", ["kettle under £50", "hotel en España para niños", "men’s shoes", "café"])
def test_a_short_file_keeps_its_accents(tmp_path, query, encoding):
    assert rows_of(tmp_path, "q.csv", f"id,query\na,{query}\n", encoding) == [QueryRow(2, query, "a")]


def workbook(tmp_path, **sheets):
    with pd.ExcelWriter(tmp_path / "q.xlsx") as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return tmp_path / "q.xlsx"


def test_a_workbook_is_read_from_the_sheet_with_the_heading(tmp_path):
    wishes = [
        ["Queries", None, None],
        [None] * 3,
        ["ID", "Query", "Budget"],
        [7, HOTEL, 200],
        [None, "laptop under $1", 200],
    ]
    path = workbook(tmp_path, Notes=[["Read me"]], Wishes=wishes)
    assert read_queries(path) == [QueryRow(4, HOTEL, "7"), QueryRow(5, "laptop under $1")]


def test_a_workbook_of_one_column_needs_no_heading(tmp_path):
    assert read_queries(workbook(tmp_path, One=[[HOTEL], [DESK]], Two=[])) == [QueryRow(1, HOTEL), QueryRow(2, DESK)]


def test_a_workbook_with_queries_on_two_sheets_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="Home, Work"):
        read_queries(workbook(tmp_path, Home=[["query"], [HOTEL]], Work=[["query"], [DESK]]))


@pytest.mark.parametrize("name", ["q.txt", "q.csv", "q.xlsx"])
def test_an_oversized_file_is_refused_by_its_size(tmp_path, name):
    with pytest.raises(BadInputError, match="larger than the limit of 16 MB"):
        rows_of(tmp_path, name, '"' + "a" * MAX_BYTES)


def test_a_workbook_is_refused_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr("research_assets.text.workbooks.MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "q.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2**20 + 1))
    with pytest.raises(BadInputError, match="unpacks to more"):
        read_queries(tmp_path / "q.xlsx")


def test_too_many_queries_are_refused(tmp_path):
    assert len(rows_of(tmp_path, "q.csv", "query\n" + "kettle\n" * MAX_QUERIES)) == MAX_QUERIES
    with pytest.raises(BadInputError, match="more than 10,000 queries"):
        rows_of(tmp_path, "q.csv", "query\n" + "kettle\n" * (MAX_QUERIES + 1))
