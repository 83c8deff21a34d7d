"""The demo's invented manual, behind the real crawler. It opens no socket."""

from datetime import date
from importlib.resources import files

import httpx

from research_assets.text.markdown import markdown_to_html


def sample_transport(_today: date) -> httpx.BaseTransport:
    pages = {page.name: page for page in files("research_assets.kinds.answers").joinpath("sample").iterdir()}

    def handle(request: httpx.Request) -> httpx.Response:
        page = pages.get(f"{request.url.path.strip('/') or 'index'}.md")
        body = markdown_to_html(page.read_bytes()) if page else b""
        headers = {"content-type": "text/html; charset=utf-8"}
        return httpx.Response(200 if page else 404, headers=headers, stream=httpx.ByteStream(body))

    return httpx.MockTransport(handle)
