"""The opening of the report: what the evidence says, and the table that it is counted from."""

from collections.abc import Iterator

from research_assets.engine.column_views import claim_of, columns_in
from research_assets.engine.results import Results
from research_assets.engine.sources import claim_id
from research_assets.kinds.literature.models.evidence import Findings, Packet, Summary, Tally
from research_assets.kinds.literature.reading.authors import name_parts
from research_assets.kinds.literature.table import ANSWER, answer_in_words, finding_in_words
from research_assets.models.columns import AnsweredColumn, ColumnCell, Columns
from research_assets.models.findings import credit
from research_assets.reading.answerer import EFFECTS
from research_assets.rendering.article import Bars, Block, Heading
from research_assets.rendering.spans import Span, Text, TitledList, advice, clipped, joined, line, note, quoted, strong
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import capitalized, counted

_MAX_QUOTES, _MAX_KEY_FINDINGS, _MAX_TALLIES = 3, 5, 8
_MAX_CELL_CHARS = 110
_MIN_KNOWN_SHARE = 0.15


def answer_blocks(results: Results) -> Iterator[Block]:
    summary, table = results.get(Summary), columns_in(results)
    packets = {packet.paper_id: packet for packet in results[Findings].packets}
    if summary is None:
        return
    if not any(cell.by for column in table.columns for cell in column.cells) and (table.gaps or not table.columns):
        yield advice("No paper has been read for an answer. That needs the model of `research doctor --download`.")
        return
    yield line(strong(answer_in_words(summary)))
    written = [line(each.text, _cited(packets[each.paper_id])) for each in summary.prose if each.paper_id in packets]
    yield line(*written, note(f"{credit('language_model', 'written')}, and checked against its quotes")) * bool(written)
    answering = {key for tally in summary.tallies for key in tally.papers}
    silent = summary.papers - len(answering)
    found = [p for key, p in packets.items() if key not in answering and p.key_finding and not p.verification.retracted]
    findings = [line(_study(each), key_finding_of(each)) for each in found[:_MAX_KEY_FINDINGS]]
    if not summary.tallies:
        yield TitledList("What the first papers found", findings)
        return
    counts = [(capitalized(tally.answer), len(tally.papers)) for tally in summary.tallies]
    yield Bars("Papers by their answer", [*counts, ("No answer found", silent)])
    for tally in summary.tallies[:_MAX_TALLIES]:
        papers = [packets[key] for key in tally.papers if key in packets]
        first, rest = papers[:_MAX_QUOTES], papers[_MAX_QUOTES:]
        others = line("Also:", joined(", ", *map(_cited, rest))) if rest else ()
        yield TitledList(_described(tally), [line(_study(each), _quotes(table, each)) for each in first], others)
    if silent > len(answering):
        yield TitledList("What other leading papers found", findings)
    given = {tally.answer for tally in summary.tallies}
    disagree = len(given.intersection(EFFECTS)) > 1 or given >= {"yes", "no"}
    yield line(
        "The papers disagree, or measured different things." if disagree else None,
        "This is a count of papers, not a meta-analysis. It weighs neither size nor risk of bias, and two papers may "
        "report one study. Retracted papers are left out. A local model read each answer, so check its quote.",
    )


def table_blocks(results: Results) -> Iterator[Block]:
    """The scan's own columns are shown only if they fit the field: if enough papers answer them."""
    table, packets = columns_in(results), results[Findings].packets
    asked = {column.id for column in results.task.asked_columns}
    known = {column.id: sum(bool(cell.by) for cell in column.cells) for column in table.columns}
    shown = [each for each in table.columns if each.id in asked or known[each.id] >= _MIN_KNOWN_SHARE * len(packets)]
    if shown:
        yield Heading("Evidence table")
        rows = [[_cited(p), p.read, *(_cell(column, p) for column in shown)] for p in packets]
        yield Table(["Paper", "Read", *(column.heading for column in shown)], rows)
        yield line("Each cell leads to its quote. A dash means that no answer was found, not that the paper has none.")


def key_finding_of(packet: Packet) -> Text:
    words = packet.key_finding or ""
    return quoted(words, claim_id(packet.paper_id, packet.source_id, words) if packet.source_id else "")


def quote_of(column: AnsweredColumn, cell: ColumnCell) -> Text:
    return joined(" but ", *(quoted(quote.statement, claim_of(column, cell, quote)) for quote in cell.quotes))


def _described(tally: Tally) -> str:
    smallest, largest = min(tally.sizes, default=0), max(tally.sizes, default=0)
    sizes = f"{smallest:,} to {largest:,}" if smallest < largest else f"{largest:,}"
    parts = [
        f"{tally.randomised} randomised" * bool(tally.randomised),
        counted(tally.reviews, "review") * bool(tally.reviews),
        f"{sizes} studied in the {len(tally.sizes)} giving a number" * bool(largest),
    ]
    about = "; ".join(filter(None, parts))
    return finding_in_words(tally) + f" ({about})" * bool(about)


def _cited(packet: Packet) -> Text:
    name = name_parts(packet.authors[0])[0] if packet.authors else packet.title
    label = f"{clipped(name, 30)} {packet.year or ''}".strip() + f" [{packet.rank}]"
    warning = packet.verification.warning.upper()
    return line((Span(label, anchor=packet.paper_id, hint=packet.title),), strong(warning))


def _study(packet: Packet) -> Text:
    sizes = (cell.value.rpartition("=")[2].strip().lower() for cell in packet.table if cell.column == "Number studied")
    return line(_cited(packet), note(packet.method, *(f"{size} studied" for size in sizes)))


def _quotes(table: Columns, packet: Packet) -> Text:
    cells = ((column, column.cell(packet.paper_id)) for column in table.columns if column.heading == ANSWER)
    return line(*(quote_of(column, cell) or note("as you entered") for column, cell in cells if cell))


def _cell(column: AnsweredColumn, packet: Packet) -> Text:
    cell = column.cell(packet.paper_id)
    if cell is None or not (cell.text or cell.conflict):
        return line("–")
    hint, claim = (cell.quote.statement, claim_of(column, cell, cell.quote)) if cell.quote else ("As you entered", "")
    return (Span(clipped(cell.value, _MAX_CELL_CHARS), anchor=packet.paper_id, hint=hint, claim=claim),)
