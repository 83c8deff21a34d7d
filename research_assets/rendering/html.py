"""A report as one page that loads nothing from outside."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from research_assets.rendering.escaping import plain_lines, plain_text
from research_assets.rendering.spans import Span, Text


def render_page(package: str, template: str, script: str = "", **values: object) -> str:
    """The template, from the package's `templates` folder, is given `style`, `script` and `policy` too."""
    style, code = static(__package__, "report.css"), static(package, script) if script else Markup()
    policy = (
        f"default-src 'none'; style-src '{csp_hash(style)}'; script-src '{csp_hash(code)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return environment(package).get_template(template).render(style=style, script=code, policy=Markup(policy), **values)


@cache
def environment(package: str) -> Environment:
    made = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.filters["lines"] = lambda text: Markup.escape(plain_lines(text))
    return made


def _printable(value: object) -> object:
    """Every value that a template prints passes here, so none can bring control or direction characters."""
    if isinstance(value, tuple):
        return _text(value)
    return plain_text(value) if type(value) is str else value


def _text(text: Text) -> Markup:
    spans = list(text)
    # A citation wraps with the word before it, never onto a line of its own.
    for i in range(2, len(spans)):
        if spans[i].anchor and spans[i - 1].text == " " and not spans[i - 2].anchor:
            spans[i - 1] = Span("\N{NO-BREAK SPACE}")
    return Markup().join(map(_span, spans))


def _span(span: Span) -> Markup:
    claim = Markup(' data-claim="{}"').format(span.claim) if span.claim else ""
    if span.anchor:
        return Markup('<a class="{0.style}" href="#{0.anchor}" title="{0.hint}"{1}>{0.text}</a>').format(span, claim)
    if span.url:
        return Markup('<a href="{0.url}" rel="noreferrer nofollow">{0.text}</a>').format(span)
    if span.style == "plain":
        return Markup.escape(span.text)
    if span.style == "strong":
        return Markup("<strong>{0.text}</strong>").format(span)
    return Markup('<span class="{0.style}"{1}>{0.text}</span>').format(span, claim)


def static(package: str, name: str) -> Markup:
    return Markup((files(package) / "templates" / name).read_text("utf-8"))


def csp_hash(content: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
