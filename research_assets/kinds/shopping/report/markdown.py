"""report.md, for GitHub and Dagster's preview: no raw HTML and no images."""

from collections.abc import Iterator

from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.answer import Recommendation, Suggestion
from research_assets.kinds.shopping.report.view.comparison import Comparison, Row
from research_assets.kinds.shopping.report.view.profiles import Profile
from research_assets.kinds.shopping.report.view.report import Report, build_report
from research_assets.rendering.escaping import markdown_text, table_of_markdown
from research_assets.rendering.markdown import markdown_bullets, markdown_list, markdown_of
from research_assets.rendering.spans import Text, TitledList, joined, line, note, strong


def render_markdown(inputs: ReportInputs) -> str:
    return "\n\n".join(filter(None, _blocks(build_report(inputs)))) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"> {markdown_of(report.notice)}" if report.notice else ""
    yield _heading(1, report.title)
    yield markdown_text(report.dateline)
    yield from _answer(report.answer)
    yield markdown_list(TitledList(report.summary_title, list(map(line, report.summary))))
    yield _heading(2, report.query_title)
    yield markdown_bullets([line(strong(f"{label}:"), value) for label, value in report.query])
    yield from _comparison(report.comparison)
    if (table := report.specifications).rows:
        yield _heading(3, table.title)
        rows = ([markdown_text(dossier.entry.name), *map(markdown_of, cells)] for dossier, cells in table.rows)
        yield table_of_markdown(["Candidate", *map(markdown_text, table.names)], rows)
    yield _heading(2, report.profiles_title) if report.profiles else ""
    for profile in report.profiles:
        yield from _profile(profile)
    for section in report.caveats:
        yield _heading(2, section.title)
        yield markdown_of(section.lead)
        yield from map(markdown_list, section.groups)
    yield _heading(2, report.sources_title)
    yield markdown_of(report.sources_lead)
    yield "\n".join(
        f"{source.number}. {markdown_of(line(source.title, source.details))}" for source in report.references
    )


def _answer(answer: Recommendation) -> Iterator[str]:
    if pick := answer.pick:
        yield _heading(2, f"{pick.role}: {pick.name}")
        yield markdown_of(joined(" · ", _figures(pick), pick.buy))
    else:
        yield _heading(2, answer.no_pick_title)
    yield markdown_list(answer.why)
    yield markdown_list(answer.catch)
    yield markdown_of(answer.firmness)
    yield markdown_list(answer.unconfirmed)
    for other in answer.alternatives:
        yield markdown_of(joined(" · ", strong(f"{other.role}: {other.name}"), _figures(other), other.buy))
        yield markdown_of(line(other.choose_if, other.doubts))
    yield markdown_list(answer.head_to_head)


def _figures(choice: Suggestion) -> Text:
    return joined(" · ", *(line(f"{label}:", figure.text) for label, figure in choice.figures))


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield _heading(2, comparison.title)
    if comparison.rows:
        rows = (_cells(row, comparison.has_requirements) for row in comparison.rows)
        yield table_of_markdown(comparison.headers, rows)
    yield markdown_of(line(*comparison.notes))


def _cells(row: Row, with_requirements: bool) -> list[str]:
    entry = row.dossier.entry
    return [
        str(entry.rank),
        markdown_of(line(strong(entry.name), note(row.dossier.role.lower()))),
        markdown_of(row.price.text),
        markdown_of(row.rating.text),
        str(len(entry.sites)),
        *([markdown_of(joined("; ", *row.verdicts))] if with_requirements else []),
        str(row.dossier.points),
    ]


def _profile(profile: Profile) -> Iterator[str]:
    entry = profile.dossier.entry
    yield f"### {entry.rank}. {markdown_text(entry.name)}"
    yield markdown_of(joined(" · ", strong(profile.dossier.role), profile.standing))
    groups = (profile.narrative, *profile.facts, *profile.opinions, *profile.videos, profile.score)
    yield from (markdown_list(group) for group in groups if group)
    yield markdown_of(profile.missing)


def _heading(level: int, title: str) -> str:
    return f"{'#' * level} {markdown_text(title)}"
