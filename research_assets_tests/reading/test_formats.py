import io
import json
import zipfile

import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from research_assets.errors import BadInputError
from research_assets.reading import office
from research_assets.reading.chunks import chunks_of
from research_assets.reading.formats import read_document, read_file
from research_assets_tests.support.documents import saved, slides, word

JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD" "absent.dtd"><article><front><article-meta>
<title-group><article-title>Naps &amp; <italic>recall</italic></article-title></title-group>
<pub-date><day>3</day><month>2</month><year>2021</year></pub-date><abstract><p>Naps&nbsp;help.</p></abstract>
</article-meta></front><body><sec id="s1"><title>Results</title><p>Of 10<sup>3</sup> words, most stayed.
<table-wrap><label>Table 1</label><table><thead><tr><th>Arm</th><th>Words</th></tr></thead>
<tr><td>Nap</td><td>41</td></tr></table></table-wrap></p></sec></body>
<back><ref-list><ref><p>Someone else's paper</p></ref></ref-list></back></article>"""


def chunks(name, content):
    return list(chunks_of(read_file(content.encode() if isinstance(content, str) else content, name).blocks))


def test_a_word_file_keeps_its_headings_and_shows_tracked_changes_as_accepted():
    document = word("Mooring terms")
    document.add_heading("Fees", 1)
    changes = "<w:del><w:r><w:delText>40</w:delText></w:r></w:del><w:ins><w:r><w:t>55</w:t></w:r></w:ins>"
    document.add_paragraph("The fee is ")._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))
    for number, row in enumerate(document.add_table(80, 2).rows):
        row.cells[0].text, row.cells[1].text = (f"B{number}", "9 m") if number else ("Berth", "Length")
    first, *_, last = chunks("terms.docx", saved(document))

    assert first.headings == last.headings == ["Mooring terms", "Fees"]
    assert first.text.startswith("The fee is 55\n\nBerth | Length\n\nB1 | 9 m")
    assert last.table_header == "Berth | Length"


def test_each_slide_is_a_passage_with_its_notes():
    deck = slides(("Harbour plan", "Spring"), ("Dredging", "Starts in May"), ("The quay closes in June", ""))
    deck.slides[1].notes_slide.notes_text_frame.text = "Takes six weeks"

    assert [chunk[:3] for chunk in chunks("plan.pptx", saved(deck))][1:] == [
        ("slide=2", ["Harbour plan", "Dredging"], "Starts in May\n\nTakes six weeks"),
        ("slide=3", ["Harbour plan"], "The quay closes in June"),
    ]


def test_a_row_has_its_column_names_in_a_workbook_and_in_a_csv_file():
    book = openpyxl.Workbook()
    for row in (["Pier", "Note", "Full"], ["North", None, 0.85]):
        book.active.append(row)
    book.active["C2"].number_format = "0%"

    for name, content in (("piers.xlsx", saved(book)), ("piers.csv", "Pier;Note;Full\r\nNorth;;85%\r\n")):
        assert [chunk.text for chunk in chunks(name, content)] == ["Pier: North | Full: 85%"]


def test_a_notebook_gives_its_prose_code_and_output_without_colours():
    outputs = [{"text": ["\x1b[1;32m4.2 m\x1b[0m\n"]}, {"data": {"image/png": "AAAA"}}]
    cells = [{"cell_type": "markdown", "source": ["# Tides\n", "The highest:"]}]
    cells += [{"cell_type": "code", "source": "print(peak)", "outputs": outputs}]
    (chunk,) = chunks("tides.ipynb", json.dumps({"cells": cells}))

    assert chunk[1:4] == (["Tides"], "The highest:\n\nprint(peak)\n\n4.2 m", ["print(peak)", "4.2 m"])


def test_source_code_keeps_its_layout_and_its_line():
    code = "def toll(boat):\n    # by length\n\n    return 3"
    *_, last = chunks("tolls.py", f"NAMES = [{'0, ' * 195}]\n\n\n{code}\n")

    assert (last.anchor, last.code) == ("L4", [code])


def test_mdx_loses_its_imports_and_tags_and_keeps_their_text():
    text = "import {Tab} from './tab'\n\n# Setup {#go}\n\n<Tab label='Mac' on={() => 1}>\n    Use `<Pier />`.\n</Tab>"
    (chunk,) = chunks("setup.mdx", text + "\n\n{/* todo */}")

    assert (chunk.anchor, chunk.headings, " ".join(chunk.text.split())) == ("go", ["Setup"], "Mac Use `<Pier />`.")


def test_markdown_prose_that_starts_like_a_module_stays():
    assert chunks("a.md", "- export default settings\n- import 'a.csv'")[0].text.count("port") == 2


@pytest.mark.parametrize(
    "front", ['---\ntitle: "Buoys"\ndate: 2024-03-09 10:00\n---', '+++\ntitle = "Buoys"\ndate = 2024-03-09\n+++']
)
def test_front_matter_gives_a_title_and_a_date(front):
    document = read_file(f"{front}\n# Colours\n\nRed is to port.".encode(), "b.md")

    assert (document.title, document.date) == ("Buoys", "2024-03-09")
    assert [chunk.headings for chunk in chunks_of(document.blocks)] == [["Buoys", "Colours"]]


def test_a_long_markdown_table_is_cut_between_rows_that_keep_its_header():
    first, *_, last = chunks("t.md", "Piers:\n| Pier | Note |\n|---|---|\n" + "| North | Shut. Ask first. |\n" * 60)

    assert first.text.split("\n\n")[:3] == ["Piers:", "Pier | Note", "North | Shut. Ask first."]
    assert (last.table_header, last.text[:7]) == ("Pier | Note", "North |")


def test_jats_gives_sections_and_tables_and_no_references():
    document = read_file(JATS.encode(), "naps.xml")

    assert (document.title, document.date) == ("Naps & recall", "2021-02-03")
    assert [(chunk.headings[1:], chunk.text) for chunk in chunks_of(document.blocks)] == [
        (["Abstract"], "Naps help."),
        (["Results"], "Of 10^3 words, most stayed.\n\nTable 1\n\nArm | Words\n\nNap | 41"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", b"PK\x03\x04 cut", "damaged Office file"),
        ("a.pptx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("a.ipynb", b'{"cells": [1]}', "damaged notebook"),
        ("a.xml", b"<project/>", "not an article"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "defines entities"),
        ("a.csv", b"a,b\n" + b"1,2\n" * 10_001, "queried, not searched"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, content, reason):
    with pytest.raises(BadInputError, match=reason):
        read_file(content, name)


def test_a_binary_download_is_not_taken_for_text():
    with pytest.raises(BadInputError, match="cannot be read"):
        read_document(b"\x7fELF\x02\0\0\0", "application/octet-stream")


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2**21)

    with pytest.raises(BadInputError, match="limit of 1 MB"):
        read_file(file.getvalue(), "a.docx")


def test_a_word_file_has_the_date_that_it_states():
    assert read_file(saved(word("Buoys", "Date: 9 March 2020", "They are red.")), "b.docx").date == "2020-03-09"
