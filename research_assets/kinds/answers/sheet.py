"""A question's documents or rows as the app's table, and its refinements."""

from urllib.parse import unquote

from research_assets.engine.controls import Cell, Row, Sheet
from research_assets.engine.kind import Amended
from research_assets.engine.results import Results
from research_assets.engine.sources import claim_id
from research_assets.engine.undoing import EditChange, withdrawal
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask, Documents
from research_assets.kinds.answers.previews import answer_of, place_of, result_of
from research_assets.kinds.answers.steps.corpora import hash_of
from research_assets.models.columns import Columns
from research_assets.models.state import Edit, Edits
from research_assets.reading.excerpts import without_markup
from research_assets.rendering.spans import file_link, line, note, quoted
from research_assets.store.ledger import EDITS_FILE


def sheet_of(results: Results, columns: Columns) -> Sheet:
    answer = answer_of(results)
    if any(result.sql or not answer.answered for result in answer.results) and not columns.rows:
        claims = [claim_id("", result.source.id) for result in answer.results if result.source]
        return Sheet.of("Rows", result_of(results).table, ",".join(claims))
    nearest = {passage.url.partition("#")[0]: passage for passage in reversed(answer.passages)}
    titles = {passage.url.partition("#")[0]: passage.title for passage in answer.passages}
    titles |= {row.url: row.label for row in columns.rows if row.url and row.url not in titles}
    listings = {name: results.of_phase(name) for name, model in results.kind.models.items() if model is Documents}
    phases = {d.url: name for name, each in listings.items() if isinstance(each, Documents) for d in each.documents}

    def row(rank: int, url: str) -> Row:
        name, quote, forms = Cell(line(titles[url]), rank), Cell(()), []
        if passage := nearest.get(url):
            name = Cell(line(titles[url], note(passage.date)), rank, file_link(place_of(passage), passage.url))
            words = without_markup(passage.text)
            quote = Cell(quoted(words, claim_id(passage.id, passage.source_id)), words)
        if phase := phases.get(url):
            removal = Edit(artifact=phase, action="remove", path=["documents", {"url": url}])
            forms.append(EditChange(artifact=phase, added=[removal], said=f"Dropped {titles[url]}.").button("Drop"))
        return Row(f"d{hash_of(url)}", [name, quote], forms=forms)

    edits, restoring = results.run_dir.read_if_present(EDITS_FILE, Edits), []
    for edit in edits.edits if edits else ():
        if edit.action == "remove" and edit.artifact in listings and isinstance(last := edit.path[-1], dict):
            name = unquote(last.get("url", "").rstrip("/").rpartition("/")[2])
            restoring.append(
                withdrawal(edit.artifact, *edit.path, said=f"{name} is back.").button(f"Bring back {name}")
            )
    rows = [row(rank, url) for rank, url in enumerate(titles, 1)]
    return Sheet("Documents", ["Document", "Nearest passage"], rows, restoring, rows[0].cells[1].text if rows else ())


def refine(results: Results, words: str) -> Amended:
    """The words take the question's place."""
    if words == (task := results[AskTask]).raw_query:
        raise BadInputError("That is the question already.")
    reworded = task.model_copy(update={"raw_query": words, "as_typed": "", "meanings": {}})
    return Amended(reworded, f"The same sources are asked “{words}”, in place of “{task.raw_query}”.")
