import pytest
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from research_assets.errors import BadInputError
from research_assets.reading.chunks import chunks_of
from research_assets.reading.pdf import read_pdf
from research_assets_tests.support.documents import pdf_writer, saved

LEFT = ["The ferry to Skarra leaves the north pier", "at seven, unless the wind is stronger than", "force six."]
RIGHT = ["Bicycles travel free on weekdays, and are", "stowed on the lower deck by the crew, who", "also lash them."]


def column(lines, x=50, top=700):
    return [(x, top - 13 * at, text) for at, text in enumerate(lines)]


def chunks(writer):
    return list(chunks_of(read_pdf(saved(writer)).blocks))


@pytest.mark.parametrize("order", [lambda line: line[0], lambda line: -line[1]], ids=["by column", "by row"])
def test_columns_are_read_one_after_the_other(order):
    (chunk,) = chunks(pdf_writer([(50, 740, "Crossings", 18), *sorted(column(LEFT) + column(RIGHT, 320), key=order)]))

    assert (chunk.headings, chunk.text) == (["Crossings"], f"{' '.join(LEFT)}\n\n{' '.join(RIGHT)}")


def test_a_table_is_read_by_row_and_a_later_passage_keeps_its_header():
    rows = [("Name of the harbour or pier", "Charge for one night there")]
    rows += [(f"Outer harbour of island {n}", f"Twelve crowns and {n} pence") for n in range(30)]
    lines = sorted(column([a for a, _ in rows]) + column([b for _, b in rows], 320), key=lambda line: -line[1])
    first, *_, last = chunks(pdf_writer(lines))

    assert (first.table_header, last.table_header) == ("", " | ".join(rows[0]))
    assert last.text.endswith(" | ".join(rows[-1]))


def test_ligatures_and_hyphens_at_line_ends_are_undone():
    lines = [
        "A sea-going boat must \257y its \257ag, and the har-",
        "bour master inspects each such sea-",
        "going boat.",
    ]

    assert chunks(pdf_writer(column(lines)))[0].text == (
        "A sea-going boat must fly its flag, and the harbour master inspects each such sea-going boat."
    )


def test_a_sentence_over_a_page_break_is_whole_without_the_running_lines():
    texts = ["A season ticket may be returned within", "ten days. Dogs travel free.", "Prams do too."]
    pages = [[(50, 780, "Skarra Line"), (50, 400, text), (50, 30, f"Page {n} of 3")] for n, text in enumerate(texts, 1)]

    assert [(chunk.anchor, chunk.text) for chunk in chunks(pdf_writer(*pages))] == [
        ("page=1", "A season ticket may be returned within ten days."),
        ("page=2", "Dogs travel free."),
        ("page=3", "Prams do too."),
    ]


def test_a_forms_values_stand_beside_their_labels():
    writer = pdf_writer([(50, 700, "Name of boat:"), (50, 600, "Sign below.")])
    for name, value, y in (("f1", "Marigold", 695), ("Berth", "B7", 650)):
        field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx"), "/T": TextStringObject(name)}
        field |= {"/V": TextStringObject(value), "/Rect": RectangleObject([150, y, 300, y + 18])}
        writer.add_annotation(0, DictionaryObject({NameObject(key): each for key, each in field.items()}))
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): writer.pages[0]["/Annots"]})

    assert chunks(writer)[0].text == "Name of boat: Marigold\n\nBerth: B7\n\nSign below."


def test_an_owners_password_is_no_obstacle_but_a_users_is():
    (open_to_all := pdf_writer(column(LEFT))).encrypt("", "owner", algorithm="AES-256")
    (locked := pdf_writer(column(LEFT))).encrypt("user", "owner", algorithm="AES-256")

    assert chunks(open_to_all)[0].text == " ".join(LEFT)
    with pytest.raises(BadInputError, match="password"):
        chunks(locked)


@pytest.mark.parametrize(
    ("stated", "title"), [("Timetable", "Timetable"), ("untitled", "Crossings"), ("final2.docx", "Crossings")]
)
def test_the_title_is_the_stated_one_or_else_the_largest_line(stated, title):
    writer = pdf_writer([(50, 740, "Crossings", 18), *column(LEFT)])
    writer.add_metadata({"/Title": stated, "/CreationDate": "D:20240506120000Z"})
    document = read_pdf(saved(writer))

    assert (document.title, document.date) == (title, "2024-05-06")


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("Issued 3rd March 2021", "2021-03-03"),
        ("Skarra, March 4, 2021", "2021-03-04"),
        ("Version 2. Last updated: 2021-03-05", "2021-03-05"),
        ("Date: 06.03.2021", "2021-03-06"),
        ("This agreement is dated 7 March 2021 and binds the ferry's owner.", "2021-03-07"),
        ("Due date: 3 March 2021", "2024-05-06"),
        ("The pier was shut on 3 March 2021", "2024-05-06"),
        ("Issued 31 February 2021", "2024-05-06"),
    ],
)
def test_the_date_that_a_document_states_goes_before_that_of_its_saving(line, date):
    writer = pdf_writer([(50, 740, "Crossings", 18), (50, 700, line), *column(LEFT, top=650)])
    writer.add_metadata({"/CreationDate": "D:20240506120000Z"})
    assert read_pdf(saved(writer)).date == date
