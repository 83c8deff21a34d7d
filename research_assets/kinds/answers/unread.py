"""What the sources hold that was not searched, in a sentence to stand beside the answer."""

from collections import Counter

from research_assets.kinds.answers.models import Answer

_MAX_NAMED = 6


def unread_in_words(answer: Answer) -> str:
    """Empty if all was read. Rare causes come first, so that many pictures do not hide one contract."""
    alike = Counter(gap.reason for gap in answer.unread)
    names = [gap.what.removeprefix("The file ") for gap in sorted(answer.unread, key=lambda gap: alike[gap.reason])]
    rest = "; and more, under “What failed” in the report" if len(names) > _MAX_NAMED else ""
    return f"Not read: {'; '.join(names[:_MAX_NAMED])}{rest}." if names else ""
