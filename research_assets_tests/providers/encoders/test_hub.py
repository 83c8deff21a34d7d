"""The real hub client against a hub on loopback. In subprocesses, since it reads its settings on import."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

REVISION = "a" * 40
FILES = {"tokenizer.json": b"pieces", "model.safetensors": b"tensors"}

FETCH_SMALL_MODEL = f"""
import hashlib
from research_assets.providers.encoders import catalog, hub
files = [catalog.HubFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in {FILES}.items()]
spec = catalog.EncoderSpec("small", "acme/small", "{REVISION}", *files)
try:
    hub.ensure_files(spec, *spec.files, download=True)
    print(hub.cached_path(spec, spec.tensors).read_text(), hub.is_cached(spec))
except hub.ModelUnavailableError as error:
    print(error)
"""

JUDGE_TWICE = """
from research_assets.kinds.shopping.providers.sentiment import judge_sentences
print(*(judge_sentences(["A filthy room."], category="hotel")[0].sentiment for _ in range(2)))
"""


class HubHandler(BaseHTTPRequestHandler):
    """The hub client asks with HEAD first, which the servers in `support` do not answer."""

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, self.headers))
        self.server.may_answer.wait()
        data = self.server.files.get(self.path.rpartition("/")[2], b"")
        first = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.send_response(206 if first else self.server.status)
        if first:
            self.send_header("Content-Range", f"bytes {first}-{len(data) - 1}/{len(data)}")
        data = data[first:]
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD()
        if self.server.stalls and self.path.endswith("safetensors"):
            self.wfile.write(data[:3] if "Range" not in self.headers else b"")
            self.rfile.read(1)  # Until the client hangs up.
        else:
            self.wfile.write(data)

    def log_message(self, *args):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files, server.status, server.requests, server.may_answer = dict(FILES), 200, [], threading.Event()
        server.stalls = False
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.fixture
def start(hub, tmp_path):
    def start_python(code, **settings):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING")) and "proxy" not in k.lower()}
        env |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", **settings}
        pipe = subprocess.PIPE
        return subprocess.Popen([sys.executable, "-c", code], env=env, stdout=pipe, stderr=pipe, text=True)

    return start_python


def test_a_model_is_downloaded_once_with_notice_and_nothing_else_is_sent(hub, start):
    out, err = start(FETCH_SMALL_MODEL, HF_TOKEN="hf_invented").communicate()
    assert out == "tensors True\n"
    assert "Downloading the sentiment model acme/small" in err
    assert {path for _, path, _ in hub.requests} == {f"/acme/small/resolve/{REVISION}/{name}" for name in FILES}
    assert not any("Authorization" in headers for _, _, headers in hub.requests)

    hub.requests.clear()
    assert start(FETCH_SMALL_MODEL).communicate() == ("tensors True\n", "")
    assert hub.requests == []


def test_processes_that_start_together_share_one_download(hub, start):
    processes = [start(FETCH_SMALL_MODEL) for _ in range(3)]
    assert [process.communicate()[0] for process in processes] == ["tensors True\n"] * 3
    assert sum(method == "GET" for method, _, _ in hub.requests) == len(FILES)


def test_a_damaged_file_is_downloaded_again(start, tmp_path):
    start(FETCH_SMALL_MODEL).communicate()
    next(tmp_path.rglob("model.safetensors")).write_bytes(b"TENSORS")
    assert start(FETCH_SMALL_MODEL).communicate()[0] == "tensors True\n"


def test_a_stalled_download_is_given_up_and_the_next_run_continues_it(hub, start):
    hub.stalls = True
    impatient = (
        "import time; time.sleep = lambda _: None\n"
        "from huggingface_hub import constants as c; c.DOWNLOAD_CHUNK_SIZE, c.HF_HUB_DOWNLOAD_TIMEOUT = 1, 0.3"
    )
    assert "could not be downloaded" in start(impatient + FETCH_SMALL_MODEL).communicate()[0]

    hub.stalls = False
    hub.requests.clear()
    assert start(FETCH_SMALL_MODEL).communicate()[0] == "tensors True\n"
    assert [headers["Range"] for method, _, headers in hub.requests if method == "GET"] == ["bytes=3-"]


def test_a_download_with_the_wrong_checksum_is_refused(hub, start):
    hub.files["model.safetensors"] = b"TENSORS"
    assert "checksum is wrong" in start(FETCH_SMALL_MODEL).communicate()[0]


def test_when_the_hub_fails_sentences_stay_neutral_after_one_request(hub, start):
    hub.status = 503
    out, err = start(JUDGE_TWICE).communicate()
    assert out == "neutral neutral\n"
    assert "status 503. Every sentence is left neutral" in err
    assert len(hub.requests) == 1


def test_a_silent_hub_is_given_up_on(hub, start):
    hub.may_answer.clear()
    impatient = "from research_assets.providers.encoders import hub; hub._FIRST_ANSWER_S = 0.2"
    out, err = start(impatient + JUDGE_TWICE).communicate()
    assert out == "neutral neutral\n"
    assert "the connection to the hub failed" in err


def test_offline_mode_makes_no_request(hub, start):
    out, err = start(JUDGE_TWICE, HF_HUB_OFFLINE="1").communicate()
    assert out == "neutral neutral\n"
    assert "HF_HUB_OFFLINE is set" in err
    assert hub.requests == []


def test_loading_without_download_makes_no_request_and_does_not_prevent_a_later_one(hub, start):
    hub.status = 404
    code = """
from research_assets.providers.encoders import catalog, hub, loading
for download in (False, True):
    try:
        loading.load_encoder(catalog.JUDGE, download=download)
    except hub.ModelUnavailableError as error:
        print(error)
"""
    assert start(code).communicate()[0].splitlines() == [
        "The judge model cross-encoder/nli-deberta-v3-xsmall is not downloaded.",
        "The judge model cross-encoder/nli-deberta-v3-xsmall could not be downloaded: "
        "the hub answered with status 404.",
    ]
    assert len(hub.requests) == 1


def test_a_download_shows_a_bar_on_a_terminal_only(start, tmp_path):
    assert "7/7 bytes" in start(FETCH_SMALL_MODEL, TTY_COMPATIBLE="1", TERM="xterm").communicate()[1]
    _, err = start(FETCH_SMALL_MODEL, HF_HOME=str(tmp_path / "other")).communicate()
    assert err == "Downloading the sentiment model acme/small (0 MB), once.\n"
