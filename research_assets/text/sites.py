"""Which site a URL belongs to, and so which sources are independent."""

from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from research_assets.text.caching import once

if TYPE_CHECKING:
    from tldextract import TLDExtract


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def site_of(url: str) -> str:
    """The registered domain, or the address of a host that has no name."""
    host = host_of(url)
    if _is_address(host):
        return host
    parts = _extractor()(host)
    return f"{parts.domain}.{parts.suffix}" if parts.domain and parts.suffix else ".".join(host.split(".")[-2:])


def owner_of(site: str) -> str:
    """The name that one publisher's national sites share, so that they count as one source."""
    return site if _is_address(site) else site.split(".")[0]


def is_within(url: str, sites: Iterable[str]) -> bool:
    """`sites` may be given as people write them: with a scheme, `www.` or capitals."""
    host = f".{host_of(url)}"
    domains = (host_of(site if "//" in site else f"//{site.strip()}").removeprefix("www.") for site in sites)
    return any(host.endswith(f".{domain}") for domain in domains)


def _is_address(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdecimal()


@once
def _extractor() -> "TLDExtract":
    from tldextract import TLDExtract

    # The bundled suffix list: nothing is downloaded or cached.
    extractor = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    extractor("example.com")  # It reads the list on first use.
    return extractor
