"""The process's connection pools. Their sockets keep to the exchange's deadline and, on request, to public addresses.

httpx's own transport times each read apart, so a server that drips bytes would hold it for ever. It also resolves
names out of sight. Hence this transport, on the same httpcore.
"""

import os
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from research_assets.providers.http import addresses

_MAX_CONNECTIONS = 256
# Many servers close an idle connection after five seconds, perhaps just as a request is sent on it.
_KEEP_ALIVE_S = 4
_LOOKUP_BEHIND_PROXY_S = 2
_CANCEL_POLL_S = 0.5
_creating = threading.Lock()


class NetworkSettingsError(Exception):
    """The environment names a proxy or certificates that cannot be used."""


@dataclass
class Deadline:
    """On the clock of `time.monotonic`. Connecting covers the name lookup, a proxy's tunnel and TLS."""

    connect_by: float
    finish_by: float
    check_cancelled: Callable[[], None]
    connected: bool = False

    @property
    def left_s(self) -> float:
        """Raises `TimeoutError` once there is none."""
        end = self.finish_by if self.connected else min(self.connect_by, self.finish_by)
        if (left_s := end - time.monotonic()) <= 0:
            raise TimeoutError
        return left_s


# That of each thread's current request, since the pools' sockets are shared.
current_deadline: ContextVar[Deadline] = ContextVar("current_deadline")


@dataclass
class Network(httpx.BaseTransport):
    public_only: bool
    allowed: tuple[str, ...]
    """Networks that count as public."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        proxy = proxy_for(url)
        if proxy and self.public_only:
            _refuse_private_behind_proxy(url.raw_host.decode(), self.allowed)
        # Loading the trusted certificates is slow, and plain HTTP does not need them.
        trust = (os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR")) if url.scheme == "https" else None
        with _creating:
            pool = _pool(proxy, trust, self.allowed, public_only=self.public_only and not proxy)
        response = pool.handle_request(
            httpcore.Request(
                request.method,
                httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path),
                headers=request.headers.raw,
                content=request.content,
                extensions={"trace": _note_connected, "timeout": {"pool": current_deadline.get().left_s}},
            )
        )
        return httpx.Response(response.status, headers=response.headers, stream=_Body(response))


def proxy_for(url: httpx.URL) -> str | None:
    """The user's proxy for this URL. Requests to loopback never go through a proxy."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or addresses.is_loopback(url.raw_host.decode()) or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _refuse_private_behind_proxy(host: str, allowed: tuple[str, ...]) -> None:
    """The proxy makes the connection, so only the local resolution of the name can be checked."""
    if addresses.is_local_name(host):
        raise addresses.PrivateAddressError
    with suppress(OSError):  # Often only the proxy can resolve outside names.
        found = addresses.resolve(host, _LOOKUP_BEHIND_PROXY_S)
        if not all(addresses.is_public(address, allowed) for address in found):
            raise addresses.PrivateAddressError(found)


@cache
def _pool(proxy: str | None, trust: object, allowed: tuple[str, ...], *, public_only: bool) -> httpcore.ConnectionPool:
    """Guarded connections have a pool of their own: one kept open to a private service must never serve a page."""
    return httpcore.ConnectionPool(
        ssl_context=_ssl_context(trust) if trust else None,
        proxy=_parsed_proxy(proxy) if proxy else None,
        max_connections=_MAX_CONNECTIONS,
        keepalive_expiry=_KEEP_ALIVE_S,
        network_backend=_Sockets(public_only, allowed),
    )


@cache
def _ssl_context(_trust: object) -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError:
        raise NetworkSettingsError from None


def _parsed_proxy(address: str) -> httpcore.Proxy:
    try:
        proxy = httpx.Proxy(address)
        if proxy.url.scheme.startswith("socks"):
            httpx.HTTPTransport(proxy=proxy, verify=False)  # Raises unless the SOCKS extra is installed.
    except (ValueError, ImportError, httpx.InvalidURL):
        raise NetworkSettingsError from None
    return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)


def _note_connected(event: str, details: dict[str, Any]) -> None:
    if event.endswith("send_request_headers.started") and details["request"].method != b"CONNECT":
        current_deadline.get().connected = True


@dataclass
class _Sockets(httpcore.NetworkBackend):
    public_only: bool
    allowed: tuple[str, ...]

    def connect_tcp(self, host: str, port: int, *_args: Any, **_options: Any) -> httpcore.NetworkStream:
        """Connects to the address that was checked, without a second lookup. This prevents DNS rebinding."""
        deadline, backend = current_deadline.get(), httpcore.SyncBackend()
        found = addresses.resolve(host, deadline.left_s)
        allowed = [each for each in found if not self.public_only or addresses.is_public(each, self.allowed)]
        if not allowed:
            raise addresses.PrivateAddressError(found)
        for address in allowed[:-1]:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return _Stream(backend.connect_tcp(address, port, deadline.left_s / 2))
        return _Stream(backend.connect_tcp(allowed[-1], port, deadline.left_s))


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        deadline = current_deadline.get()
        while True:
            with suppress(httpcore.ReadTimeout):
                return self._stream.read(max_bytes, min(deadline.left_s, _CANCEL_POLL_S))
            deadline.check_cancelled()

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, current_deadline.get().left_s)

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, current_deadline.get().left_s))

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class _Body(httpx.SyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        return self._response.iter_stream()

    def close(self) -> None:
        self._response.close()
