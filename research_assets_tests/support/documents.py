"""Writes small PDF, Word and PowerPoint files."""

import io

import docx
import pptx
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf_writer(*pages):
    """Each page is a list of (x, y, text), or (x, y, text, size), in the order of drawing."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        drawn = (f"BT /F {(*size, 10)[0]} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text, *size in lines)
        content.set_data("".join(drawn).encode("latin-1"))
        page.replace_contents(content)
    return writer


def saved(document):
    (document.write if isinstance(document, PdfWriter) else document.save)(file := io.BytesIO())
    return file.getvalue()


def word(title, *paragraphs):
    document = docx.Document()
    document.add_heading(title, 0)
    for text in paragraphs:
        document.add_paragraph(text)
    return document


def slides(*titles_and_texts):
    deck = pptx.Presentation()
    for title, text in titles_and_texts:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    return deck
