"""The pages that promised a list for the query and gave none."""

from collections.abc import Collection, Iterable

from research_assets.kinds.shopping.models import ParsedQuery
from research_assets.kinds.shopping.phases.dossier import is_in_place
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.models import Source
from research_assets.text.terms import terms_of


def unread_lists(opened: Iterable[Reading], used: Collection[str], parsed: ParsedQuery) -> list[Source]:
    """Those whose title announces the best of the very topic. `used` holds the ids of the sources that gave names."""
    topic = set(terms_of(parsed.topic)).difference(*map(terms_of, parsed.uses))
    return [
        reading.source
        for reading in opened
        if not (reading.page.items or reading.page.subject or reading.source.id in used)
        if word_pattern("needs", "best").search(title := reading.source.title)
        if len(topic.intersection(terms_of(title))) > len(topic) * 2 / 3 and is_in_place(reading, parsed)
    ]
