"""What a round-up says of all its picks at once."""

from research_assets.kinds.shopping.models.page import Page
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.sentences import split_sentences

_MAX_STATEMENTS = 8
_SUBJECT_CHARS = 70


def said_of_all(page: Page) -> list[str]:
    """Sentences such as "Every mover on this list is insured". Not one that makes an exception, or is about a pick."""
    every, listed, hedge = (word_pattern("needs", purpose) for purpose in ("every", "the_picks", "exceptions"))
    lines = (line for line in page.text.splitlines() if every.search(line))
    return [
        sentence
        for line in dict.fromkeys(lines)
        for sentence in split_sentences(line)
        if every.search(subject := sentence[:_SUBJECT_CHARS]) and listed.search(subject)
        if not hedge.search(sentence) and not any(item.name in sentence for item in page.items)
    ][:_MAX_STATEMENTS]
