"""Turns a page's bytes into text, as a browser does."""

from w3lib.encoding import html_to_unicode

# w3lib settles an unclear guess by the top-level domain. A fixed Western one keeps "£25" from being read as "Ł25",
# and gives the same text to the page reader and to the quote check, which has no URL. It is never requested.
_WESTERN_SITE = "https://example.co.uk/"


def decode(body: bytes, content_type: str | None = None) -> str:
    """Follows a byte order mark, then the header, then the markup. Without any of them, the charset is guessed."""
    return html_to_unicode(content_type, body, url=_WESTERN_SITE)[1]
