"""Builds small invented pages for the reader's tests."""

import json

from research_assets.api import read_page


def json_ld(kind, **properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **properties})}</script>'


def read(title, body, *, head="", path="/a/b", heading=None, query=None):
    html = (
        f"<html lang=en><head><title>{title}</title>{head}</head><body><main><h1>{heading or title}</h1>{body}</main>"
    )
    return read_page(html.encode(), f"https://www.example.com{path}", query)


def prose(name):
    return (
        f"<p>After three weeks with the {name}, the small things stand out more than the headline figures ever did, "
        f"and most of them are good.</p><p>Nothing about the {name} feels rushed, though it asks for a little patience "
        "during the first few days of living with it.</p>"
    )
