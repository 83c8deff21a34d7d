"""The report as Markdown, HTML and CSV."""
