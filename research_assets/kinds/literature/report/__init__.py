"""The reading list as a page, as Markdown and as bibliographies."""
