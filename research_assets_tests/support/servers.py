"""Loopback servers that stand in for the web.

with Server() as site:
    site.routes["/page"] = Response(body="<p>Hello</p>")
    site.routes["/api"] = lambda request: Response.of_json({"asked": request.query["q"]})
    site.routes["/flaky"] = in_turn(Response(503), Response(body="better"))

with Proxy() as web:
    web.routes["www.example.com/page"] = Response(body="over TLS")
    # Then set the variables in `web.environment`.
"""

import json
import socket
import ssl
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

import trustme

_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "DDGS_PROXY")


@dataclass(frozen=True)
class Request:
    method: str
    host: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass(frozen=True)
class Response:
    status: int = 200
    body: str | bytes | Iterable[bytes] = b""
    """Chunks are sent as they come, and the connection is then closed."""
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str | None = "text/html; charset=utf-8"

    @classmethod
    def of_json(cls, value, status=200, headers=None):
        return cls(status, json.dumps(value), headers or {}, "application/json")

    @classmethod
    def redirect(cls, location, status=302):
        return cls(status, headers={"Location": location})


@dataclass(frozen=True)
class Raw:
    """Bytes for the wire, with no status line or headers added."""

    chunks: Iterable[bytes]


def in_turn(*responses):
    """A route that gives each response once, and then the last for ever."""
    remaining = iter(responses)
    return lambda _request: next(remaining, responses[-1])


def closed_port_url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


class Server:
    """`routes` maps a path, or `*` for any other, to a response or to a function from the request to one."""

    def __init__(self, routes=None):
        self.routes = dict(routes or {})
        self.requests = []
        self.stopped = threading.Event()
        self._server = _Listener(("127.0.0.1", 0), type("Handler", (_Handler,), {"owner": self}))
        self.port = self._server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def drip(self, chunk=b" ", every_s=0.02):
        """Chunks until the server stops."""
        while not self.stopped.wait(every_s):
            yield chunk

    def answer(self, request):
        self.requests.append(request)
        keys = (request.host + request.path, request.path, request.host, "*")
        route = next((self.routes[key] for key in keys if key in self.routes), Response(404, "Not found"))
        return route(request) if callable(route) else route

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()


class Proxy(Server):
    """Answers for every host, over TLS too, and forwards nothing. A route may be `host/path`, a path or a host."""

    def __init__(self, routes=None):
        super().__init__(routes)
        self._authority = trustme.CA()
        self._contexts = {}
        self._folder = tempfile.TemporaryDirectory()
        self.ca_file = str(Path(self._folder.name) / "ca.pem")
        self._authority.cert_pem.write_to_path(self.ca_file)

    @property
    def environment(self):
        """Points httpx, requests, ddgs and yt-dlp here. yt-dlp also needs its `no-certifi` option."""
        return {
            **dict.fromkeys(_PROXY_VARIABLES, self.url),
            **dict.fromkeys(_CERTIFICATE_VARIABLES, self.ca_file),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost"),
        }

    def context_for(self, host):
        if host not in self._contexts:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._authority.issue_cert(host).configure_cert(context)
            self._contexts[host] = context
        return self._contexts[host]

    def __exit__(self, *_):
        super().__exit__()
        self._folder.cleanup()


class _Listener(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    owner: Server

    def log_message(self, *_):
        pass

    def handle(self):
        try:
            super().handle()
        except OSError:  # A client that hangs up on a faulty route is doing the right thing.
            self.close_connection = True

    def finish(self):
        super().finish()
        if isinstance(self.request, ssl.SSLSocket):
            self.request.close()

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        context = self.owner.context_for(self.path.rpartition(":")[0])
        self.request = context.wrap_socket(self.connection, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self):
        if self.owner.stopped.is_set():
            self.close_connection = True
            return
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        host = urlsplit(f"//{headers.get('host', '')}").hostname or ""
        response = self.owner.answer(Request(self.command, host, url.path, dict(parse_qsl(url.query)), headers, body))
        if isinstance(response, Raw):
            self._stream(response.chunks)
        else:
            self._send(response)

    do_POST = do_PUT = do_GET

    def _send(self, response):
        body = response.body.encode() if isinstance(response.body, str) else response.body
        whole = isinstance(body, bytes)
        self.send_response(response.status)
        usual = {"Content-Type": response.content_type, "Content-Length": len(body) if whole else None}
        for name, value in (usual | response.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if whole:
            self.wfile.write(body)
        else:
            self._stream(body)

    def _stream(self, chunks):
        self.close_connection = True
        for chunk in chunks:
            self.wfile.write(chunk)
