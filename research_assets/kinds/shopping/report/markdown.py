"""report.md, for GitHub and Dagster's preview: no raw HTML and no images."""

from collections.abc import Iterator
from dataclasses import replace

from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.answer import Recommendation, Suggestion
from research_assets.kinds.shopping.report.view.comparison import Comparison, Row
from research_assets.kinds.shopping.report.view.profiles import Profile
from research_assets.kinds.shopping.report.view.report import Report, build_report
from research_assets.rendering.escaping import markdown_inline, markdown_text, table_of_markdown
from research_assets.rendering.spans import Span, Text, TitledList, joined, line, note, strong

WRAPPERS = {"strong": "**{}**", "not_met": "**{}**", "note": "({})", "cite": r"\[{}\]"}


def render_markdown(inputs: ReportInputs) -> str:
    return "\n\n".join(filter(None, _blocks(build_report(inputs)))) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"> {_text(report.notice)}" if report.notice else ""
    yield _heading(1, report.title)
    yield markdown_text(report.dateline)
    yield from _answer(report.answer)
    yield _group(TitledList(report.summary_title, list(map(line, report.summary))))
    yield _heading(2, report.query_title)
    yield _bullets([line(strong(f"{label}:"), value) for label, value in report.query])
    yield from _comparison(report.comparison)
    if (table := report.specifications).rows:
        yield _heading(3, table.title)
        rows = ([markdown_text(dossier.entry.name), *map(_text, cells)] for dossier, cells in table.rows)
        yield table_of_markdown(["Candidate", *map(markdown_text, table.names)], rows)
    yield _heading(2, report.profiles_title) if report.profiles else ""
    for profile in report.profiles:
        yield from _profile(profile)
    for section in report.caveats:
        yield _heading(2, section.title)
        yield _text(section.lead)
        yield from map(_group, section.groups)
    yield _heading(2, report.sources_title)
    yield _text(report.sources_lead)
    yield "\n".join(f"{source.number}. {_text(line(source.title, source.details))}" for source in report.references)


def _answer(answer: Recommendation) -> Iterator[str]:
    if pick := answer.pick:
        yield _heading(2, f"{pick.role}: {pick.name}")
        yield _text(joined(" · ", _figures(pick), pick.buy))
    else:
        yield _heading(2, answer.no_pick_title)
    yield _group(answer.why)
    yield _group(answer.catch)
    yield _text(answer.firmness)
    yield _group(answer.unconfirmed)
    for other in answer.alternatives:
        yield _text(joined(" · ", strong(f"{other.role}: {other.name}"), _figures(other), other.buy))
        yield _text(line(other.choose_if, other.doubts))
    yield _group(answer.head_to_head)


def _figures(choice: Suggestion) -> Text:
    return joined(" · ", *(line(f"{label}:", figure.text) for label, figure in choice.figures))


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield _heading(2, comparison.title)
    if comparison.rows:
        rows = (_cells(row, comparison.has_requirements) for row in comparison.rows)
        yield table_of_markdown(comparison.headers, rows)
    yield _text(line(*comparison.notes))


def _cells(row: Row, with_requirements: bool) -> list[str]:
    entry = row.dossier.entry
    return [
        str(entry.rank),
        _text(line(strong(entry.name), note(row.dossier.role.lower()))),
        _text(row.price.text),
        _text(row.rating.text),
        str(len(entry.sites)),
        *([_text(joined("; ", *row.verdicts))] if with_requirements else []),
        str(row.dossier.points),
    ]


def _profile(profile: Profile) -> Iterator[str]:
    entry = profile.dossier.entry
    yield f"### {entry.rank}. {markdown_text(entry.name)}"
    yield _text(joined(" · ", strong(profile.dossier.role), profile.standing))
    groups = (profile.narrative, *profile.facts, *profile.opinions, *profile.videos, profile.score)
    yield from (_group(group) for group in groups if group)
    yield _text(profile.missing)


def _group(group: TitledList) -> str:
    if not group.items:
        return ""
    return "\n\n".join(filter(None, [_text(strong(group.title)), _bullets(group.items), _text(group.note)]))


def _heading(level: int, title: str) -> str:
    return f"{'#' * level} {markdown_text(title)}"


def _bullets(items: list[Text]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _text(text: Text) -> str:
    return "".join(map(_span, text))


def _span(span: Span) -> str:
    if span.url:
        return f"[{_span(replace(span, url=None))}]({span.url})"
    if span.style == "code":
        return f"`{span.text}`"
    return WRAPPERS.get(span.style, "{}").format(markdown_inline(span.text))
