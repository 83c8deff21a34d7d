"""One spelling for each URL, so that it is requested once."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

MAX_URL_CHARS = 8000
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LEFT_UNQUOTED = "%/?:@!$&'()*+,;=[]|"
_HOST = re.compile(r"[^\x00-\x20\x7f%\\<>^|\"'`{}]{1,253}")


class UnusableUrlError(ValueError):
    """The message completes "the address ..."."""


@dataclass(frozen=True)
class Url:
    scheme: str
    host: str
    """With its port, unless that is the default."""
    target: str
    """The path and the query."""

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.target}"

    @property
    def robots(self) -> "Url":
        return Url(self.scheme, self.host, "/robots.txt")


def parse_url(text: str, base: str = "") -> Url:
    if len(text) > MAX_URL_CHARS:
        raise UnusableUrlError(f"is longer than {MAX_URL_CHARS} characters")
    try:
        text.encode()
        parts = urlsplit(urljoin(base, text.strip()))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise UnusableUrlError("is malformed") from None
    if parts.scheme not in _DEFAULT_PORTS:
        raise UnusableUrlError("is not http or https")
    if not _HOST.fullmatch(host) or port == 0:
        raise UnusableUrlError("is malformed")
    if parts.username is not None:
        raise UnusableUrlError("holds a user name")
    host = f"[{host}]" if ":" in host else host
    host += "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    target = _without_dot_segments(parts.path) + (f"?{parts.query}" if parts.query else "")
    return Url(parts.scheme, host, quote(target, safe=_LEFT_UNQUOTED))


def _without_dot_segments(path: str) -> str:
    """The client resolves these before sending, so robots.txt must judge the resolved path."""
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join(kept + [""] * path.endswith(("/.", "/..")))
