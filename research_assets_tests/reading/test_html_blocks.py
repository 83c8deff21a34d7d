from research_assets.reading.html_blocks import HtmlBlocks
from research_assets.text.layout import Layout
from research_assets.text.markup import parse_html


def blocks(html):
    return HtmlBlocks(Layout(parse_html(html).body))


def test_each_block_has_its_role_level_and_link():
    found = blocks(
        "<nav><a href=/>Home</a></nav><aside><a href=/more>More</a></aside>"
        "<h3><a href=/alto>Alto 3</a></h3><ul><li>Light</ul>"
        "<table><tr><td>Price<td><s>$9</s> $7</table><figure><figcaption>Photo</figure>"
    )
    assert [(b.text, b.box.role, b.box.level, b.href, b.is_content) for b in found] == [
        ("More", "text", 0, "/more", False),
        ("Alto 3", "heading", 3, "/alto", True),
        ("Light", "item", 0, None, True),
        ("Price", "cell", 0, None, True),
        ("$9", "struck", 0, None, False),
        ("$7", "cell", 0, None, True),
        ("Photo", "caption", 0, None, True),
    ]


def test_a_span_of_blocks_leads_back_to_its_elements_and_the_stars_after_them():
    found = blocks("<div><h2>Alto</h2><p>Good</p><i class=stars></i><h2>Brio</h2></div>")
    assert [node.tag for node in found.nodes_in(range(2))] == ["h2", "p", "i"]
