"""Lines and lists as Markdown, with no raw HTML."""

from dataclasses import replace

from research_assets.rendering.escaping import markdown_inline
from research_assets.rendering.spans import Span, Text, TitledList, strong

_WRAPPERS = {"strong": "**{}**", "not_met": "**{}**", "note": "({})", "cite": r"\[{}\]"}


def markdown_of(text: Text) -> str:
    return "".join(map(_span, text))


def markdown_bullets(items: list[Text]) -> str:
    return "\n".join(f"- {markdown_of(item)}" for item in items)


def markdown_list(group: TitledList) -> str:
    parts = [markdown_of(strong(group.title)), markdown_bullets(group.items), markdown_of(group.note)]
    return "\n\n".join(filter(None, parts)) if group.items else ""


def _span(span: Span) -> str:
    if span.url:
        return f"[{_span(replace(span, url=None))}]({span.url})"
    if span.style == "code":
        return f"`{span.text}`"
    return _WRAPPERS.get(span.style, "{}").format(markdown_inline(span.text))
