"""Reference files as databases and reference managers write them."""

import io
import json

import openpyxl
import pytest

from research_assets.errors import InvalidArtifactError
from research_assets.kinds.literature.reading.authors import authors_in
from research_assets.kinds.literature.reading.imports import MAX_RECORDS, read_references

TITLE, ABSTRACT = "Lime trees and street heat", "AIM: To cool. RESULTS: It fell by 4% in all."
RIS = f"""TY  - JOUR
TI  - {TITLE}
AU  - Okafor, Ada
AU  - van Dijk, Bo
PY  - 2019
T2  - Urban Air
VL  - 12
SP  - 34
EP  - 56
AB  - {ABSTRACT}
DO  - 10.5555/ua.7
ER  -
"""
EXPORTS = {
    "ris": RIS,
    "ris from a web page": RIS.replace("  - ", "\xa0\xa0–\xa0"),
    "ris with one space": RIS.replace("  -", " -").replace("\n", "\r\n"),
    "ris indented": "".join(f"   {line}\n" for line in RIS.splitlines()),
    "ovid ris": f"""1.
TY  - JOUR
T1  - {TITLE}
A1  - Okafor A.
AU  - van Dijk B.
Y1  - 2019//
AB  - AIM: To cool.
N2  - RESULTS: It fell by 4% in all.
JF  - Urban Air
JA  - Urb Air
VL  - 12
SP  - 34
EP  - 56
DO  - https://dx-doi-org.proxy.example/10.5555/UA.7
ER  -

Link to the Ovid Full Text or citation: https://ovid.example/1

C1  - Database: Embase
""",
    "ebsco ris": """AB  - AIM: To cool.

RESULTS: It fell by 4% in all.
TY  - JOUR
T1  - Lime trees and
street heat
AU  - Okafor, Ada; van Dijk, Bo
PY  - n.d.
DA  - 2019/03//
JO  - Urban Air
VL  - 12
SP  - 34–56
M3  - Article
UR  - https://doi.org/10.5555%2Fua.7
DP  - EBSCOhost
ER  -
""",
    "pubmed": """PMID- 7
IS  - 1234-5678 (Print)
VI  - 12
DP  - 2019 Mar
TI  - Lime trees and
      street heat
PG  - 34-56
LID - S1234(19)7 [pii]
LID - 10.5555/ua.7 [doi]
AB  - AIM: To cool. RESULTS:
      It fell by 4% in all.
FAU - Okafor, Ada
AU  - Okafor A
FAU - van Dijk, Bo
AU  - van Dijk B
JT  - Urban Air
CIN - Other J. 2020;1:2. doi: 10.5555/comment
""",
    "ovid tagged": f"""<1. >
VN  - Ovid Technologies
AU  - Okafor A
AU  - van Dijk B
TI  - {TITLE}
SO  - Urban Air. 12(3):34-56, 2019 Mar.
AB  - {ABSTRACT}
DO  - https://dx.doi.org/10.5555/ua.7
""",
    "web of science": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Okafor, A
   van Dijk, B
TI Lime trees and
   street heat
SO Urban Air
SP A sponsor
AB AIM: To cool.
   RESULTS: It fell by 4% in all.
CR Other A, 2001, DOI 10.5555/cited
EA MAR 2019
VL 12
BP 34
EP 56
DI 10.5555/ua.7
DA 2024-01-01
ER

EF""",
    "web of science tabs": "PT\tAU\tTI\tSO\tAB\tPY\tVL\tBP\tEP\tDI\n"
    f"J\tOkafor, A; van Dijk, B\t{TITLE}\tUrban Air\t{ABSTRACT}\t2019\t12\t34\t56\t10.5555/ua.7\t\n",
    "cochrane text": f"Record #1 of 1\nID: CN-1\nAU: Okafor A\nAU: van Dijk B\nTI: {TITLE}\nSO: Urban Air\nYR: 2019\n"
    f"VL: 12\nPG: 34-56\nDOI: 10.5555/ua.7\nAB: {ABSTRACT}\n",
    "enw": f"%0 Journal Article\n%A Okafor, Ada\n%A van Dijk, Bo\n%T {TITLE}\n%J Urban Air\n%D 2019\n%V 12\n%P 34-56\n"
    f"%R 10.5555/ua.7\n%X {ABSTRACT}\n",
    "refworks": f"RT Journal Article\nA1 Okafor,Ada\nA1 van Dijk,Bo\nT1 {TITLE}\nJF Urban Air\nYR 2019\nVO 12\nSP 34\n"
    f"OP 56\nAB {ABSTRACT}\nDO 10.5555/ua.7\n",
    "embase text": f"RECORD 1\nTITLE\n  {TITLE}\nAUTHOR NAMES\n  Okafor A.;  van Dijk B.\nSOURCE\n"
    f"  Urban Air (2019) 12:3 (34-56)\nVOLUME\n  12\nPAGES\n  34-56\nABSTRACT\n  {ABSTRACT}\nDOI\n  10.5555/ua.7\n",
    "embase by rows": f'"TITLE","{TITLE}"\n"AUTHOR NAMES","Okafor A.","van Dijk B."\n"SOURCE","Urban Air (2019) 12:3"\n'
    f'"VOLUME","12"\n"PAGES","34-56"\n"ABSTRACT","{ABSTRACT}"\n"DOI","10.5555/ua.7"\n\n',
    "scopus csv": "Authors,Author full names,Title,Year,Source title,Volume,Page start,Page end,DOI,Abstract,Source\n"
    f'x,"Okafor, Ada (571); van Dijk, Bo (72)",{TITLE},2019,Urban Air,12,34,56,10.5555/ua.7,{ABSTRACT},Scopus\n',
    "rayyan csv": "key,title,year,journal,volume,pages,authors,abstract,doi\n"
    f'r-1,{TITLE},2019,Urban Air,12,34-56,"Okafor, A. and van Dijk, B.",{ABSTRACT},10.5555/ua.7\n',
    "ebsco csv": "title,abstract,publicationDate,contributors,source,volume,pageStart,pageEnd,doi\n"
    f'{TITLE},{ABSTRACT},20190301,"Okafor, Ada ; van Dijk, Bo",Urban Air,12,34,56,10.5555/ua.7\n',
    "cochrane csv": "CENTRAL ID,Author(s),Title,Source,Year,Volume,Pages,Abstract,DOI\n"
    f'CN-1,"Okafor A, van Dijk B",{TITLE},Urban Air,2019,12,34-56,{ABSTRACT},10.5555/ua.7\n',
    "bibtex": f'@string{{ua = "Urban"}}\n@Article{{a k, Title = {{{{{TITLE}}}}}, journal = ua # " Air", YEAR = 2019,\n'
    f"author = {{Ada Okafor and\n Bo van Dijk and others}}, volume = 12, pages = {{34--56}}, abstract={{{ABSTRACT}}},\n"
    "doi = {10.5555/ua.7}, note = {a}, note = {b}}",
    "endnote bibtex": f"@article{{\n title = {{{TITLE}}}, journal = {{Urban Air}}, year = {{2019}}, volume = {{12}},\n"
    f"author = {{Okafor, A and van Dijk, B}}, pages = {{34-56}}, abstract = {{{ABSTRACT}}}, DOI = {{10.5555/ua.7}}}}",
    "endnote xml": "<?xml version='1.0'?><xml><records><record><contributors><authors><author>Okafor, Ada</author>"
    "<author>van Dijk, Bo</author></authors></contributors><titles><title><style>Lime </style>"
    "<style face='italic'>trees"
    "</style><style> and street heat</style></title></titles>"
    "<periodical><full-title>Urban Air</full-title></periodical>"
    f"<pages>34-56</pages><volume>12</volume><dates><year>2019</year></dates><abstract>{ABSTRACT}\x0b</abstract>"
    "<electronic-resource-num>doi:10.5555/ua.7</electronic-resource-num></record></records></xml>",
    "pubmed xml": "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal><JournalIssue>"
    "<Volume>12</Volume>"
    "<PubDate><MedlineDate>2019 Mar-Apr</MedlineDate></PubDate></JournalIssue><Title>Urban Air</Title></Journal>"
    f"<ArticleTitle>{TITLE}</ArticleTitle><MedlinePgn>34-56</MedlinePgn><ELocationID EIdType='doi'>10.5555/ua.7"
    "</ELocationID><Abstract><AbstractText Label='AIM'>To cool.</AbstractText><AbstractText Label='RESULTS'>"
    "It fell by <b>4</b>% in all.</AbstractText></Abstract><Author><LastName>Okafor</LastName><ForeName>Ada</ForeName>"
    "</Author>"
    "<Author><LastName>van Dijk</LastName><ForeName>Bo</ForeName></Author>"
    "</Article></MedlineCitation></PubmedArticle>",
    "ebsco xml": "<records><rec resultID='1'><header><controlInfo><bkinfo/><jinfo><jtl>Urban Air</jtl></jinfo><pubinfo>"
    "<dt year='2019' month='03'>Mar2019</dt><vid>12</vid></pubinfo><artinfo><ui>1351</ui>"
    f"<ui type='doi'>10.5555/ua.7</ui><ppf>34-56</ppf><tig><atl>{TITLE}</atl></tig><aug><au>Okafor, Ada</au>"
    f"<au>van Dijk, Bo</au><affil>Oslo</affil></aug><ab>{ABSTRACT}</ab></artinfo></controlInfo></header></rec>",
    "csl": json.dumps(
        [
            {"title": TITLE, "container-title": "Urban Air", "issued": {"date-parts": [[2019, 3]]}, "volume": 12}
            | {
                "author": [
                    {"family": "Okafor", "given": "A"},
                    {"non-dropping-particle": "van", "family": "Dijk", "given": "B"},
                ]
            }
            | {"page": "34-56", "abstract": ABSTRACT, "DOI": "10.5555/ua.7"}
        ]
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "export.txt").write_bytes(content.encode("utf-8-sig") if isinstance(content, str) else content)
        papers, gaps = read_references([str(tmp_path / "export.txt")])
        return papers, [gap.reason for gap in gaps]

    return read


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_paper(read, name):
    [paper], problems = read(EXPORTS[name])

    assert (paper.title, paper.year, paper.doi, paper.abstract) == (TITLE, 2019, "10.5555/ua.7", ABSTRACT)
    assert (paper.venue, paper.volume, paper.pages, problems) == ("Urban Air", "12", "34-56", [])
    assert [author[: author.index(",") + 3] for author in paper.authors] == ["Okafor, A", "van Dijk, B"]


@pytest.mark.parametrize("name", [name for name in EXPORTS if name not in ("csl", "ebsco ris")])
def test_two_exports_joined_in_one_file_give_two_records(read, name):
    papers, problems = read(f"{EXPORTS[name]}\n{EXPORTS[name]}")

    assert ([(paper.title, paper.abstract) for paper in papers], problems) == ([(TITLE, ABSTRACT)] * 2, [])


@pytest.mark.parametrize("joint", ["ER  - ", "ER  - \ufeff", "ER\n", ""])
def test_a_damaged_end_of_a_record_loses_no_paper(read, joint):
    papers, _ = read(RIS.replace("ER  -\n", joint) + RIS.replace(TITLE, "Oaks"))

    assert [(paper.title, len(paper.authors)) for paper in papers] == [(TITLE, 2), ("Oaks", 2)]


def test_a_workbook_is_read_from_the_sheet_that_has_titles(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Searched in May"])
    sheet = book.create_sheet()
    for row in (["Title", "pubtitle", "year", "digitalObjectIdentifier"], [TITLE, "Urban Air", 2019.0, "10.5555/ua.7"]):
        sheet.append(row)
    book.save(saved)
    [paper], _ = read(saved.getvalue())

    assert (paper.title, paper.venue, paper.year, paper.doi) == (TITLE, "Urban Air", 2019, "10.5555/ua.7")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        ("Up 5% & it did NOT last. #1", "Up 5% & it did NOT last. #1"),
        (r"M{\"u}ller: 5% or 6\% & ~7, in Fig.~2", "Müller: 5% or 6% & ~7, in Fig. 2"),
        ("From $5-$10 to US$ 20 and $30", "From $5-$10 to US$ 20 and $30"),
        (r"CO$_{2}$ at 3$\pm$1, $p<0.05$, 10\textsuperscript{3}", "CO2 at 3±1, p<0.05, 10^3"),
        (r"p {\textless} 0.05 in \emph{E. coli} {[}1]", "p < 0.05 in E. coli [1]"),
        (r"In C:\data\raw and \foo now", r"In C:\data\raw and \foo now"),
        (r"{\em In} {\itshape vivo} \ce{NaCl} \alpha", r"In vivo \ce{NaCl} α"),
        (r"C:\alpha, D:\My files\beta\it.txt, \\host\pi", r"C:\alpha, D:\My files\beta\it.txt, \\host\pi"),
        (r"TNF\alpha{} and $f:\alpha$ in C:\textbackslash{}pi", r"TNFα and f:α in C:\pi"),
        (r"\SI{5}{\kg} \gene{\alpha} \cite{ash} \mbox{as is}", r"\SI{5}{\kg} \gene{α} \cite{ash} as is"),
        (r"\foo[a]{b} \qux*{c}[d][e]{f} \baz{}{g}", r"\foo[a]{b} \qux*{c}[d][e]{f} \baz{}{g}"),
        (r"\cite[p. 3]{ash} \foo[\alpha]{b} \beta[1] {DNA}", r"\cite[p. 3]{ash} \foo[α]{b} β[1] DNA"),
        ("CO<sub>2</sub> of user_id", "CO2 of user_id"),
    ],
)
def test_bibtex_loses_no_text(read, latex, text):
    assert read(f"@article{{k, title = {{T}}, abstract = {{{latex}}}}}")[0][0].abstract == text


def test_a_wrapped_line_that_looks_like_a_tag_stays_in_the_abstract(read):
    [paper], _ = read("TY  - JOUR\nTI  - T\nAB  - It fell (95%\nCI - 1 to 3) in\nSARS-CoV-2.\nKW  - a\nb\nER  - \n")

    assert (paper.abstract, paper.tags) == ("It fell (95% CI - 1 to 3) in SARS-CoV-2.", ["a", "b"])


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Smith J.A.", ["Smith, J.A."]),
        ("SMITH JA", ["SMITH, JA"]),
        ("JOHN DOE", ["DOE, JOHN"]),
        ("Smith AB Jr, de la Cruz M-J, Öz Ü.", ["Smith, AB, Jr", "de la Cruz, M-J", "Öz, Ü."]),
        ("Smith, J. A., Li, B., & Wu, C.", ["Smith, J. A.", "Li, B.", "Wu, C."]),
        ("Smith, John, Li, Bo", ["Smith, John", "Li, Bo"]),
        ("J. Smith, B. Li et al.", ["Smith, J.", "Li, B."]),
        ("Ada King, Bo Li and Cy van Dam", ["King, Ada", "Li, Bo", "van Dam, Cy"]),
        ("Ada King and Bo Li", ["King, Ada", "Li, Bo"]),
        ("Ruiz Soto, Ana María", ["Ruiz Soto, Ana María"]),
        ("King, Jr., Martin", ["King, Martin, Jr."]),
        ("Ruiz Soto, Ana, Li, Bo", ["Ruiz Soto, Ana", "Li, Bo"]),
        ("DE LA CRUZ, ANA", ["DE LA CRUZ, ANA"]),
        ("SMITH JA, LI B", ["SMITH, JA", "LI, B"]),
        ("King, Anna [Author; Editor].", ["King, Anna"]),
        ("King, Ada and Shade Study Group", ["King, Ada", "Shade Study Group"]),
        ("Institute of Air, Soil and Water, Oslo", ["Institute of Air, Soil and Water, Oslo"]),
        ("The, Anne", ["The, Anne"]),
        ("Smith J, Li B; SHADE Study Group.", ["Smith, J", "Li, B", "SHADE Study Group"]),
        ("Smith J, SHADE Study Group", ["Smith, J", "SHADE Study Group"]),
        ("Centers for Disease Control and Prevention", ["Centers for Disease Control and Prevention"]),
        ("Heat and Health Study Group", ["Heat and Health Study Group"]),
        ("Public Health England,", ["Public Health England,"]),
        ("M&uuml;ller, Z.; Li, B.", ["Müller, Z.", "Li, B."]),
    ],
)
def test_authors_are_parted_and_put_family_name_first(cell, names):
    assert authors_in(cell) == names


def test_accents_are_composed_and_a_repeated_abstract_is_kept_once(read):
    [paper], _ = read("TY  - JOUR\nTI  - Cafe\u0301\nAB  - It fell...\nN2  - It fell by half.\nER  - \n")

    assert (paper.title, paper.abstract) == ("Caf\xe9", "It fell by half.")


def test_a_table_shows_whether_a_comma_parts_its_authors(read):
    assert read('Title,Authors\nT,"Ada King, Bo Li"\n')[0][0].authors == ["King, Ada", "Li, Bo"]
    assert read('Title,Authors\nT,"Ruiz Soto, Ana María"\nU,"Li, B; Wu, C"')[0][0].authors == ["Ruiz Soto, Ana María"]


@pytest.mark.parametrize(
    ("other", "count", "is_said"),
    [("King, Ada", 1, False), ("Ada King", 2, False), ("A Li, B Wu, C Ng", 2, False), ("", 2, True), (";", 1, False)],
)
def test_other_rows_tell_whether_two_double_names_are_one_author(read, other, count, is_said):
    papers, problems = read(f'Title,Authors\nT,"Ruiz Soto, Ana María"\nU,"{other}"')

    assert (len(papers[0].authors), "read as two authors" in str(problems)) == (count, is_said)


@pytest.mark.parametrize("cell", ["３１２３４５６７", "3.1234567E+07", "3,1234567e7", "PMID: 31234567"])
def test_a_pmid_and_a_year_are_read_in_any_form_that_has_their_digits(read, cell):
    [paper], problems = read(f'Title,Year,PMID\nT,２０１９,"{cell}"')

    assert (paper.pmid, paper.year, problems) == ("31234567", 2019, [])


@pytest.mark.parametrize("cell", ["3.12E+07", "PMC312345"])
def test_a_rounded_or_other_number_is_no_pmid_and_is_named(read, cell):
    [paper], [problem] = read(f"Title,PMID\nT,{cell}")

    assert (paper.pmid, f"without its PMID, since “{cell}”" in problem) == (None, True)


def test_pubmed_marks_a_retraction_a_review_and_a_group(read):
    [paper], _ = read(
        "PMID- 1\nTI  - T\nCN  - SHADE\nPT  - Journal Article\nPT  - Review\nPT  - Retracted Publication\n"
    )

    assert (paper.retracted, paper.type, paper.group_authors) == (True, "review", ["SHADE"])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (f"TY  - JOUR\nAU  - Lost, A\nER  - \n{RIS}", "record 1, at line 1, (Lost, A) has no title"),
        (f"TI  - {TITLE}\nAU  - Li B\n\nTI  - Oaks\n", "has 2 titles"),
        (RIS[:-6], "may have been cut short"),
        (RIS.replace("10.5555/ua.7", "ua.7"), "without its DOI"),
        (f"@article{{a, title = {{Open\n\n{EXPORTS['bibtex']}", "the entry at line 1"),
        (EXPORTS["endnote xml"].replace("<record>", "<record><a></record><record>"), "record 1 is not well-formed"),
        (f"Title,Year\n,2020\n{TITLE},2019\n", "row 2 (2020) has no title"),
        (RIS.replace("Ada", "Zoë").encode().replace(b"Bo", b"Ren\xe9"), "mixes UTF-8 with another encoding"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_are_kept(read, content, problem):
    papers, [said] = read(content)

    assert [paper.title for paper in papers] == [TITLE]
    assert problem in said


def test_every_file_that_gives_no_paper_is_refused_by_name(tmp_path):
    files = {"a.txt": "Some prose.", "b.bib": "@article{k, title = {Open", "c.csv": "title,year\n,2020", "d.ris": ""}
    files["e.ris"] = "TY  - JOUR\nER  - \n" * (MAX_RECORDS + 1)
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    with pytest.raises(InvalidArtifactError) as raised:
        read_references([str(tmp_path / name) for name in files])
    assert [problem[:5] for problem in raised.value.problems] == list(files)
