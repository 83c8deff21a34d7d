import pytest

from research_assets.reading.documents import Block
from research_assets.reading.html import read_html
from research_assets.text.quotes import PageText

CODE = "if ready:\n    ship(1 < 2)\n\ndone()"
LINES = CODE.replace("<", "&lt;").split("\n")


def lines(template):
    return "".join(template.format(line=line, number=number) for number, line in enumerate(LINES, 1))


def texts(html):
    return [block.text for block in read_html(html).blocks]


@pytest.mark.parametrize(
    "html",
    [
        "<pre>" + lines("{line}\n") + "</pre>",
        "<pre><code>" + lines("<span class=token-line><span>{line}</span><br></span>") + "</code></pre>",
        "<pre>" + lines("<div class=token-line>{line}<br></div>") + "</pre>",
        "<pre>" + lines("<div><div class=gutter>{number}</div><div>{line}</div></div>") + "</pre>",
        "<pre class=line-numbers>" + lines("<span class=line>{line}</span>") + "</pre>",
        "<pre>" + lines("<span class=line>{line}</span>\n") + "</pre>",
        "<pre>" + lines("<span class=linenos> {number}</span>{line}\n") + "</pre>",
        "<pre>" + lines("<span style='user-select:none'>{number}</span><span>{line}\n</span>") + "</pre>",
        "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>" + lines("{line}\n") + "</pre></table>",
        "<table><tr><td><pre><span class=lnt>1\n</span></pre><td><pre>" + lines("{line}\n") + "</pre></table>",
    ],
)
def test_code_keeps_its_lines_and_loses_their_numbers(html):
    document = read_html(html)
    assert document.blocks == [Block(CODE, is_code=True)]
    assert document.is_extracted or PageText(html.encode(), "text/html").holds(CODE)


def test_a_block_has_the_nearest_anchor_before_it():
    document = read_html(
        "<div id=page><p>Read this first.</div><section id=oven><h2>The <em>oven</em></h2><p>Heat it.<a name=tray></a>"
        "<h3>Trays</h3><h3><span id=racks>Racks</span></h3><dl><dt id=bake>bake(minutes)<dd>Bakes.</dl></section>"
    )
    assert [(block.text, block.level, block.anchor) for block in document.blocks] == [
        ("Read this first.", 0, ""),
        ("The oven", 2, "oven"),
        ("Heat it.", 0, "oven"),
        ("Trays", 3, "tray"),
        ("Racks", 3, "racks"),
        ("bake", 7, "bake"),
        ("bake(minutes)", 0, "bake"),
        ("Bakes.", 0, "bake"),
    ]


def test_a_row_has_its_own_tables_header():
    document = read_html(
        "<table><tr><th>Loaf<th>Flour<th>Minutes<tr><th>Rye<td><td><p>55</p></table>"
        "<table><tr><td>Salt<td>9 g</table><p>Let it cool."
    )
    assert [(block.text, block.table_header) for block in document.blocks] == [
        ("Loaf | Flour | Minutes", ""),
        ("Rye | | 55", "Loaf | Flour | Minutes"),
        ("Salt | 9 g", ""),
        ("Let it cool.", ""),
    ]


def test_menus_are_left_out_but_a_section_named_like_furniture_is_not():
    assert texts(
        "<nav>Home</nav><ul><li><a href=a>Breads</a></ul><a href=b><div>Cakes</div></a>"
        "<section id=cookie class=comments><p>Chill the <a href=c>dough</a><br>overnight.</section>"
    ) == ["Chill the dough overnight."]


def test_a_sites_own_element_is_a_block_unless_the_sentence_goes_on():
    assert texts("<div>Use a <x-tool>peel</x-tool> here.<x-note>It is hot.</x-note></div>") == [
        "Use a peel here.",
        "It is hot.",
    ]


def test_an_exponent_does_not_run_into_its_base():
    html = "<p>It holds 2<sup>8</sup> loaves."
    assert texts(html) == ["It holds 2⁸ loaves."]
    assert PageText(html.encode(), "text/html").holds(texts(html)[0])


def test_links_are_joined_to_the_base():
    document = read_html(
        "<base href=/guide/><link rel=stylesheet href=a.css><link rel=sitemap href=/map.xml>"
        "<nav><a href=ovens/gas.html>Gas</a><a href=#top>Top</a><a href='//[bad'>Bad</a></nav><iframe src=../faq>"
    )
    assert document.links == [("/map.xml", "sitemap"), ("/guide/ovens/gas.html", "Gas"), ("/faq", "")]


@pytest.mark.parametrize(
    ("html", "date"),
    [
        ("<meta name=date content=2021-03-04><meta name=last-modified content=2022-05-06T10:00Z>", "2022-05-06"),
        ('<script type=application/ld+json>{"@type":"Article","datePublished":"2020-01-02"}</script>', "2020-01-02"),
        ('<script type=application/ld+json>{"@type":"Comment","datePublished":"2020-01-02"}</script>', ""),
        ("<article><time datetime=2019-07-08>July</time></article>", "2019-07-08"),
        ("<meta name=date content=soon><p>Since 2018-01-01", ""),
    ],
)
def test_a_page_keeps_its_title_and_its_latest_date(html, date):
    document = read_html(f"<title> The\nbakery </title>{html}")
    assert (document.title, document.date) == ("The bakery", date)


@pytest.mark.parametrize("html", ["", "<frameset><frame src=a.html>", "<main></main>", "<pre> </pre><h1></h1><a name>"])
def test_a_page_without_text_has_no_blocks(html):
    assert texts(html) == []
