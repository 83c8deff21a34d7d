"""The demo's invented papers, served on loopback as OpenAlex and Crossref."""

from datetime import date

import httpx

from research_assets.kinds.literature.providers.sample_library import sample_transport
from research_assets_tests.support.servers import Response

QUESTION = "Do street trees cool cities in summer?"
SENSORS = "Street trees lower afternoon air temperature: a sensor study of 212 streets"


class Library:
    def __init__(self, server):
        self.server, self.hidden, self.fault = server, set(), None
        self.changed = {}
        """By a work's id, the fields that it has in place of its own."""
        self._transport = sample_transport(date(2027, 1, 1))
        server.routes["/works"] = server.routes["/crossref/works"] = self._answer
        server.routes["/europepmc/search"] = lambda _request: Response.of_json({"hitCount": 0})
        self.settings = {
            "paper_sources": "openalex",
            "openalex_url": server.url,
            "crossref_url": f"{server.url}/crossref",
            "europepmc_url": f"{server.url}/europepmc",
        }
        self.environment = {f"RESEARCH_{name.upper()}": value for name, value in self.settings.items()}

    def _answer(self, request):
        if self.fault and (response := self.fault(request)):
            return response
        host = "crossref" if "crossref" in request.path else "openalex"
        reply = self._transport.handle_request(httpx.Request("GET", f"http://{host}/", params=request.query))
        reply.read()
        data = reply.json()
        if "results" in data:
            data["results"] = [w | self.changed.get(w["id"], {}) for w in data["results"] if w["id"] not in self.hidden]
        return Response.of_json(data)
