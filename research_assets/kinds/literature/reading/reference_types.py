"""The types of reference, and what each format calls them."""

from collections.abc import Iterable
from typing import NamedTuple

from research_assets.text.folding import letters_of


class ReferenceType(NamedTuple):
    ris: str
    bibtex: str
    csl: str
    aliases: str = ""


_ARTICLE = ReferenceType("JOUR", "article", "article-journal")
# OpenAlex's names, where it has one. Of those that share a code, the first is what the code means.
TYPES = {
    "article": _ARTICLE._replace(aliases="j journalarticle jfull inpr"),
    "review": _ARTICLE._replace(aliases="systematicreview"),
    "letter": _ARTICLE,
    "editorial": _ARTICLE._replace(aliases="editorialmaterial"),
    "erratum": _ARTICLE._replace(aliases="publishederratum correction"),
    "preprint": ReferenceType("UNPB", "article", "article"),
    "book": ReferenceType("BOOK", "book", "book", "b ebook bookwhole"),
    "edited-book": ReferenceType("EDBOOK", "book", "book", "proceedings"),
    "book-chapter": ReferenceType("CHAP", "incollection", "chapter", "inbook booksection echap"),
    "conference-paper": ReferenceType(
        "CONF",
        "inproceedings",
        "paper-conference",
        "c conference proceedingspaper conferenceproceedings conferenceabstract",
    ),
    "presentation": ReferenceType("CPAPER", "inproceedings", "paper-conference"),
    "dissertation": ReferenceType("THES", "phdthesis", "thesis", "dissertationthesis"),
    "masters-thesis": ReferenceType("THES", "mastersthesis", "thesis"),
    "report": ReferenceType("RPRT", "techreport", "report", "workingpaper"),
    "other": ReferenceType("GEN", "misc", "document", "generic"),
    "abstract": ReferenceType("ABST", "article", "article-journal", "meetingabstract"),
    "electronic-article": ReferenceType("EJOUR", "article", "article-journal"),
    "magazine-article": ReferenceType("MGZN", "article", "article-magazine"),
    "newspaper-article": ReferenceType("NEWS", "article", "article-newspaper"),
    "manuscript": ReferenceType("MANSCPT", "unpublished", "manuscript", "unpublishedwork"),
    "web-page": ReferenceType("ELEC", "misc", "webpage", "web online"),
    "dataset": ReferenceType("DATA", "misc", "dataset"),
    "software": ReferenceType("COMP", "misc", "software", "computerprogram"),
    "patent": ReferenceType("PAT", "misc", "patent"),
    "standard": ReferenceType("STAND", "misc", "standard"),
    "government-document": ReferenceType("GOVDOC", "techreport", "report"),
    "serial": ReferenceType("SER", "misc", "periodical"),
}
_NAMED = {
    letters_of(word): name
    for name, each in reversed(TYPES.items())
    for word in (name, each.ris, each.bibtex, each.csl, *each.aliases.split())
}


def type_named(names: Iterable[str]) -> str | None:
    """The most telling of a record's types: PubMed calls a review a journal article too."""
    found = [_NAMED[key] for name in names for part in name.split(";") if (key := letters_of(part)) in _NAMED]
    return min(found, key=lambda name: name == "article", default=None)
