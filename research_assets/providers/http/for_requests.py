"""Gives a client library built on `requests` the same deadline, size limit and named faults as our own calls."""

import io
from typing import Any

import requests
from requests.adapters import BaseAdapter

from research_assets.providers.access import Access
from research_assets.providers.http.exchange import Limits, send
from research_assets.store.evidence import Reply

_SET_BY_THE_EXCHANGE = {"accept-encoding", "connection", "content-length", "user-agent"}


class NoResponseError(Exception):
    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.reason)
        self.reply = reply


class BoundedAdapter(BaseAdapter):
    """For POST requests. No header of the response is passed on, so no redirect is followed."""

    def __init__(self, access: Access, who: str, limits: Limits) -> None:
        super().__init__()
        self._access, self._who, self._limits = access, who, limits

    def send(self, request: requests.PreparedRequest, *_args: Any, **_options: Any) -> requests.Response:
        body = request.body if isinstance(request.body, bytes) else str(request.body or "").encode()
        headers = {
            name: str(text) for name, text in request.headers.items() if name.lower() not in _SET_BY_THE_EXCHANGE
        }
        outcome = send(self._access, request.url or "", body, who=self._who, headers=headers, limits=self._limits)
        if isinstance(outcome, Reply):
            raise NoResponseError(outcome)
        response = requests.Response()
        response.status_code, response.raw, response.encoding = outcome.status, io.BytesIO(outcome.body), "utf-8"
        return response

    def close(self) -> None:
        """The connections belong to the process's pool."""
