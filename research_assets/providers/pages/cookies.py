"""The cookies of one chain of redirects. They are sent back within it, and to no later request."""

from research_assets.providers.pages.urls import Url


class Cookies:
    def __init__(self) -> None:
        self._received: list[tuple[Url, bytes]] = []

    def take(self, url: Url, set_cookie_lines: bytes) -> None:
        self._received += [(url, line) for line in set_cookie_lines.splitlines()]

    def header_for(self, url: Url) -> str | None:
        if not self._received:
            return None
        import httpx

        jar, request = httpx.Cookies(), httpx.Request("GET", str(url))
        for origin, line in self._received:
            asked = httpx.Request("GET", str(origin))
            jar.extract_cookies(httpx.Response(302, headers=[(b"set-cookie", line)], request=asked))
        jar.set_cookie_header(request)
        header: str | None = request.headers.get("cookie")
        return header if header and header.isascii() else None
