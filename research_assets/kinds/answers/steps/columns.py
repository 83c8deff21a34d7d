"""The step `columns`, whose rows are documents."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from research_assets.engine.columns import Row, RowPassage, read_columns
from research_assets.engine.step import Step
from research_assets.kinds.answers.models import AskTask, Documents, Passage, Passages
from research_assets.kinds.answers.steps.citing import cited
from research_assets.kinds.answers.steps.corpora import corpora_of, hash_of, texts_in
from research_assets.kinds.answers.steps.local_text import whole_texts
from research_assets.models.columns import Columns
from research_assets.models.sources import Gap, Source
from research_assets.reading.excerpts import Excerpt, context_under
from research_assets.reading.index import ChunkedDocument

MAX_ROWS = 100


def columns(step: Step, _task: AskTask, _options: object, inputs: Sequence[Documents | Passages]) -> Columns:
    return read_columns(step, _rows(step, inputs))


def _rows(step: Step, inputs: Sequence[Documents | Passages]) -> Iterator[Row]:
    searches = [each for each in inputs if isinstance(each, Passages)]
    corpora = corpora_of(step, [each for each in inputs if isinstance(each, Documents)])
    corpora += [corpus for each in searches for corpus in each.shelves]
    whole = cache(lambda: {text.url: text for text in whole_texts(step, corpora)})

    def source(text: ChunkedDocument, words: str) -> Source:
        return cited(step, corpora, text, [Passage(id=hash_of(words), url=text.url, title=text.title, text=words)])

    def passages(text: ChunkedDocument) -> list[RowPassage]:
        read = whole()[text.url]
        return [
            RowPassage(
                Excerpt(chunk.text, context_under(read.title, chunk.headings), chunk.table_header),
                partial(source, text, chunk.text),
            )
            for chunk in read.chunks
        ]

    texts = {text.url: text for text in texts_in(step, corpora)}
    nearest = (passage.url.partition("#")[0] for each in searches for passage in each.passages)
    urls = [url for url in dict.fromkeys([*nearest, *texts]) if url in texts]
    if len(urls) > MAX_ROWS:
        what, reason = f"The cells of {len(urls) - MAX_ROWS:,} documents", f"a column may have {MAX_ROWS} rows"
        step.note(Gap(what=what, reason=reason, remedy="Ask a part of the source."))
    for url in urls[:MAX_ROWS]:
        yield Row(f"d{hash_of(url)}", texts[url].title, partial(passages, texts[url]), texts[url].sha256, url)
