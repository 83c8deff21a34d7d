"""The app on a port of its own, with real workers and no Dagster UI."""

import socket
import threading
from contextlib import closing, contextmanager

import uvicorn

from research_assets.service.background import Runner
from research_assets.web.app import build_app


@contextmanager
def serving_app(settings, port=0):
    """Yields its address."""
    with closing(Runner(settings)) as runner, socket.create_server(("127.0.0.1", port)) as listener:
        server = uvicorn.Server(uvicorn.Config(build_app(runner, "http://127.0.0.1:3000"), log_level="warning"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
