"""Takes a mission's stored report apart, so that the app's page shows the answer and the sections in its own words."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from urllib.parse import urlencode

from markupsafe import Markup, escape
from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.engine.kind import MissionResults
from research_assets.service.artifacts import files_of
from research_assets.text_files import read_bytes
from research_assets.web.remedies import with_buttons

# A run directory may come from anyone, so its report is written out anew with only these.
_TAGS = re.compile(
    "a|p|div|span|strong|h[2-4]|[uod]l|li|d[td]|table|t(?:head|body|[rhd])|pre|blockquote|article|header|section|img"
    "|figure|figcaption|svg|g|title|line|rect|circle|polyline|text"
)
_ATTRIBUTES = re.compile(
    r"id|class|title|alt|scope|value|role|tabindex|aria-\w+|data-label"
    r"|[cd]?[xy][12]?|r|width|height|points|viewBox|preserveAspectRatio|text-anchor"
)
# The page has its own table in place of these.
_LEFT_OUT = "script, style, #comparison, #ranking > table"
_OUR_ADVICE = re.compile(r"`(?:research |[A-Z]+_|max_)|with --(?:set|sql)\b")


@dataclass
class Part:
    anchor: str
    title: str
    classes: str = ""
    html: Markup = field(default_factory=Markup)


@dataclass(frozen=True)
class Report:
    title: str
    dateline: str
    notice: str
    answer: Part
    """All that stands before the first section."""
    sections: list[Part]


def report_of(results: MissionResults) -> Report | None:
    """None unless the mission has a report that is a page."""
    path, here = next(iter(results.files), None), f"/missions/{results.run_dir.name}"
    if not (path and path.suffix == ".html" and path.name in files_of(results.run_dir)):
        return None
    page = LexborHTMLParser(read_bytes(path).decode(errors="replace"))
    for node in reversed(page.css(_LEFT_OUT)):
        node.decompose()
    main, parts = page.css_first("main") or page.body, [Part("", "")]
    for node in main.iter() if main else ():
        heading = node if node.tag == "h2" else next((h for h in node.css("h2") if _is_title_of(h, node)), None)
        if heading:
            title = heading.text().strip()
            anchor = node.id or "-".join(re.findall(r"\w+", title.lower()))
            parts.append(Part(anchor, title, node.attrs.get("class") or ""))
        if heading and node.tag != "h2":
            heading.decompose()
            parts[-1].html += _children(node, here)
        elif node.tag not in ("h1", "h2", "header"):
            parts[-1].html += _element(node, here)

    def words(selector: str) -> str:
        return found.text().strip() if (found := page.css_first(selector)) else ""

    return Report(words("h1"), words(".dateline > :last-child"), words(".notice"), parts[0], parts[1:])


def linked(html: str, here: str) -> Markup:
    """Some text, with its links and citations leading where they do in the app."""
    body = LexborHTMLParser(html).body
    return _children(body, here) if body else Markup()


def _is_title_of(heading: LexborNode, node: LexborNode) -> bool:
    parent = heading.parent
    return bool(parent and (parent.tag == "summary" or parent.mem_id == node.mem_id))


def _children(node: LexborNode, here: str) -> Markup:
    """Our own advice, which stands in a run of text and commands, gets its buttons."""
    html, is_remedy = Markup(), node.tag == "p" and node.text().startswith("Remedy:")
    is_ours = node.tag in ("p", "li", "dd", "strong")
    nodes = (each for each in node.iter(include_text=True) if each.is_text_node or each.is_element_node)
    for is_text, run in groupby(nodes, lambda each: each.is_text_node or each.attrs.get("class") == "code"):
        if not is_text:
            html += Markup().join(_element(each, here) for each in run)
            continue
        text = "".join(each.text() if each.is_text_node else f"`{each.text()}`" for each in run)
        if is_remedy or (is_ours and _OUR_ADVICE.search(text)):
            html += " " * text[:1].isspace() + with_buttons(text, here) + " " * text[-1:].isspace()
        else:
            html += escape(text)
    return html


def _element(node: LexborNode, here: str) -> Markup:
    tag, given, inner = node.tag or "", node.attributes, _children(node, here)
    if not _TAGS.fullmatch(tag):
        return inner
    kept = {name: value or "" for name, value in given.items() if _ATTRIBUTES.fullmatch(name)}
    address, source = given.get("href") or "", given.get("src") or ""
    if source.startswith("data:image/"):
        kept["src"] = source
    if address.startswith("#"):
        kept["href"] = address
    elif address.startswith(("http://", "https://")):
        kept |= {"href": address, "target": "_blank", "rel": "noreferrer nofollow"}
    elif address.startswith("file:"):
        kept |= {"href": f"{here}/source?{urlencode({'url': address})}", "data-panel": ""}
    if claim := given.get("data-claim"):
        opening = {"href": f"{here}/evidence?{urlencode({'claim': claim})}", "data-panel": kept.get("href", "")}
        if tag in ("a", "span"):
            tag, kept = "a", kept | opening
        elif tag == "pre":
            return _tag(tag, kept, inner) + _tag("a", opening | {"class": "button plain"}, Markup("Show in its source"))
        else:
            inner = _tag("a", opening, inner)
    return _tag(tag, kept, inner)


def _tag(tag: str, attributes: dict[str, str], inner: Markup) -> Markup:
    written = Markup().join(Markup(' {}="{}"').format(*each) for each in attributes.items())
    return Markup("<{0}{1}>" if tag == "img" else "<{0}{1}>{2}</{0}>").format(tag, written, inner)
