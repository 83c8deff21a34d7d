import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_assets.kinds.shopping.report.layout import render_markdown
from research_assets.rendering.escaping import markdown_table, markdown_text, plain_text, safe_url
from research_assets_tests.support.hostile_report import HOSTILE, inputs_full_of

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~$!#&;:-+=.1a \n\t", "&amp;", "---", "1. ", "http://", "www.", "\u202e"]
markup = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def structure(markdown):
    tokens = GITHUB.parse(markdown)
    return [t.type for token in tokens for t in (token, *(token.children or ())) if t.type != "text"]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(markup.filter(lambda text: plain_text(text).strip()))
def test_escaped_text_renders_as_one_paragraph_of_the_same_text(text):
    escaped = markdown_text(text)
    assert structure(escaped) == ["paragraph_open", "inline", "paragraph_close"]
    shown = "".join(child.content for child in GITHUB.parse(escaped)[1].children)
    assert shown.replace("\u2060", "") == plain_text(text).strip()


@pytest.mark.parametrize("text", [HOSTILE, "- item!", "1. item", "a \\", "**a", "a | b #", "> a ~~b~~ _c_"])
@pytest.mark.parametrize("url", ["javascript:void(0)", "https://a.example/x) ![y](z|w"])
def test_scraped_text_cannot_change_the_structure_of_the_markdown_report(text, url):
    harmless = inputs_full_of("words", "https://a.example/" if url.startswith("https") else "nowhere")
    assert structure(render_markdown(inputs_full_of(text, url))) == structure(render_markdown(harmless))


def test_a_bare_address_in_scraped_text_is_not_left_for_github_to_link():
    assert re.findall(r"://|www\.|\w@", markdown_text(HOSTILE)) == []


def test_ordinary_words_and_prices_stay_readable():
    assert markdown_text("Bed & breakfast, $500 (snake_case), 4.5/5") == "Bed & breakfast, $500 (snake_case), 4.5/5"


def test_control_and_direction_characters_are_removed():
    assert plain_text("a\u202eb\x1b\x00c\r\n\td\ud800") == "abc d"


def test_a_table_keeps_pipes_and_newlines_inside_their_cells():
    assert (
        markdown_table(["a|b", "n"], [["x\ny", 2], [None, 0]]) == "| a\\|b | n |\n| --- | --- |\n| x y | 2 |\n|  | 0 |"
    )


@pytest.mark.parametrize("url", ["javascript:void(0)", " https://a.example", "data:text/html,x", "//a.example", None])
def test_only_web_addresses_become_links(url):
    assert safe_url(url) is None


def test_a_link_keeps_its_query_and_loses_what_could_end_it():
    assert safe_url('https://a.example/é (b)"?q=1&r=%20') == "https://a.example/%C3%A9%20%28b%29%22?q=1&r=%20"
