"""report.html: one file that loads nothing from outside."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from research_assets.kinds.shopping.report import charts
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.report import build_report
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.spans import Span, Text


def render_html(inputs: ReportInputs) -> str:
    report = build_report(inputs)
    dossiers = [row.dossier for row in report.comparison.rows]
    style, script = _static("report.css"), _static("sorting.js")
    template = _environment().get_template("report.html")
    return template.render(
        report=report,
        scatter=charts.price_against_rating(dossiers, inputs),
        grid=charts.topics_by_candidate(dossiers),
        histories=charts.price_histories(dossiers, inputs.prices.currency),
        style=style,
        script=script,
        policy=Markup(
            f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("research_assets.kinds.shopping.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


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
    if span.anchor:
        return Markup('<a class="{0.style}" href="#{0.anchor}" title="{0.hint}">{0.text}</a>').format(span)
    if span.url:
        return Markup('<a href="{0.url}" rel="noreferrer nofollow">{0.text}</a>').format(span)
    if span.style == "plain":
        return Markup.escape(span.text)
    if span.style == "strong":
        return Markup("<strong>{0.text}</strong>").format(span)
    return Markup('<span class="{0.style}">{0.text}</span>').format(span)


def _static(name: str) -> Markup:
    return Markup((files("research_assets.kinds.shopping.report") / "templates" / name).read_text("utf-8"))


def _digest(content: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
