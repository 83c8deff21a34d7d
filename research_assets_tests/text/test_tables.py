import io
import zipfile
from datetime import date

import openpyxl
import pytest

from research_assets.errors import BadInputError
from research_assets.text.tables import read_tables
from research_assets.text_files import decode_file


def table(text, **options):
    [sheet] = read_tables(text.encode(), "t.csv", **options)
    return [sheet.headings, *sheet.rows]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (",cost\ntea,4\nrye,2\n", [["", "cost"], ["tea", "4"], ["rye", "2"]]),
        ("good;cost\ntea;4,50\nrye;2,10\n", [["good", "cost"], ["tea", "4,50"], ["rye", "2,10"]]),
        ("good;cost, net\ntea;4,50\nrye;2,10\n", [["good", "cost, net"], ["tea", "4,50"], ["rye", "2,10"]]),
        ("film,tags\nUp,a|b|c\nJaws,d|e|f\n", [["film", "tags"], ["Up", "a|b|c"], ["Jaws", "d|e|f"]]),
        ("n,tags\n1,a;b;c\n2,d;e;f\n", [["n", "tags"], ["1", "a;b;c"], ["2", "d;e;f"]]),
        ("n,who\n1, A;B;C\n2, D;E;F\n", [["n", "who"], ["1", "A;B;C"], ["2", "D;E;F"]]),
        ("Stock, May\ngood;cost\ntea;4,50\n", [["good", "cost"], ["tea", "4,50"]]),
        ("title\twho\nA; b\tC; D\n", [["title", "who"], ["A; b", "C; D"]]),
        ("who\nMarsh, Odile\nVell, Tom\n", [["who"], ["Marsh, Odile"], ["Vell, Tom"]]),
        ("cost\n4,50\n2,10\n", [["cost"], ["4,50"], ["2,10"]]),
        ("Stock, May\n\ngood\tcost\n\t\ntea\t4\ngood\tcost\nrye\n", [["good", "cost"], ["tea", "4"], ["rye", ""]]),
        ("tea,1,2\nrye,3,4\n", [["", "", ""], ["tea", "1", "2"], ["rye", "3", "4"]]),
        ("tea,n/a,2%\nrye,3,4%\n", [["", "", ""], ["tea", "n/a", "2%"], ["rye", "3", "4%"]]),
        ("Tom,1990\nAnn,1985\n", [["", ""], ["Tom", "1990"], ["Ann", "1985"]]),
        ("Tom,2025-03-01\nAnn,2025-04-02\n", [["", ""], ["Tom", "2025-03-01"], ["Ann", "2025-04-02"]]),
        ("shop,2025-01,2025-02\nAyr,3,4\n", [["shop", "2025-01", "2025-02"], ["Ayr", "3", "4"]]),
        ("dose,5,10,15\ntea,3,4,9\n", [["dose", "5", "10", "15"], ["tea", "3", "4", "9"]]),
        ("id,7,30\n1,3,4\n", [["id", "7", "30"], ["1", "3", "4"]]),
        ("country,2020,2021\nPeru,3,4\n", [["country", "2020", "2021"], ["Peru", "3", "4"]]),
        ("tea,4,9\nrye,2,3\n", [["", "", ""], ["tea", "4", "9"], ["rye", "2", "3"]]),
        ("tea,4\nrye,2\n", [["", ""], ["tea", "4"], ["rye", "2"]]),
        ('who,home\nTom,"1 Elm St\nAyr, UK"\n', [["who", "home"], ["Tom", "1 Elm St\nAyr, UK"]]),
        ('title\tyear\n"Nudge" revisited\t2020\n', [["title", "year"], ['"Nudge" revisited', "2020"]]),
    ],
)
def test_a_table_keeps_its_columns_and_every_row(text, rows):
    assert table(text) == rows


def test_a_stray_quotation_mark_swallows_no_row():
    text = 'good,size,n\nscreen,"24 inch,1\nlead,2m,2\nshelf,9",3\n'
    with pytest.raises(BadInputError, match="line 2 has a quotation mark"):
        table(text)
    skipped = []
    assert [row[0] for row in table(text, skip=skipped.append)] == ["good", "lead", "shelf"]
    assert len(skipped) == 1


def test_a_workbook_keeps_its_cells_and_a_stray_one_in_the_far_corner_adds_nothing():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["area", "day", "share"])
    book.active.append(["NA", date(2025, 3, 31), 0.1 + 0.2])
    book.active["XFD200000"] = " "
    book.save(file)
    [sheet] = read_tables(file.getvalue(), "t.xlsx")
    assert sheet.rows == [["NA", "2025-03-31", "0.3"]]


def test_a_merged_cell_belongs_to_each_of_its_rows_and_a_merged_title_is_no_heading():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Stock"], ["area", "good", "n"], ["North", "tea", 4], [None, "rye"], [None, "oats", 1]):
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "C3:C4"):
        book.active.merge_cells(cells)
    book.save(file)
    [sheet] = read_tables(file.getvalue(), "t.xlsx")
    assert sheet.headings == ["area", "good", "n"]
    assert sheet.rows == [["North", "tea", "4"], ["North", "rye", ""], ["", "oats", "1"]]


def test_an_opendocument_sheet_is_read():
    rows = (
        '<table:table-row><table:table-cell office:value-type="string"><text:p>year</text:p></table:table-cell>'
        '</table:table-row><table:table-row><table:table-cell office:value-type="float" office:value="2020"/>'
        "</table:table-row>"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<doc><table:table table:name="One">{rows}</table:table></doc>')
    [sheet] = read_tables(file.getvalue(), "t.ods")
    assert (sheet.headings, sheet.rows) == (["year"], [["2020"]])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Fakturę wystawił Michał Żółkiewski z Łodzi.", "cp1250"),
        ("Счёт выставила Мария Соколова.", "cp1251"),
        ("发票由李明开具，请在月底前付款。", "gbk"),
        ("請求書は佐藤さんが発行しました。", "shift_jis"),
        ("A café in España for £20.", "cp1252"),
        ("Dose: 5 µg per day", "cp1252"),
        ("The limit is 30°C ± 2.", "cp1252"),
        ("This lease runs for two years from the first of May, and was signed by Michał Wójcik, Łódź", "cp1250"),
        ("Log\n\x1b[31mfailed\x1b[0m twice\n", "ascii"),
    ],
)
def test_a_file_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    assert decode_file(text.encode(encoding), "t.txt") == text
