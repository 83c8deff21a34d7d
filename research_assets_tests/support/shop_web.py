"""An invented web of espresso machines, behind a SearXNG-compatible search. Tests change it while it runs."""

import json
from html import escape

from research_assets_tests.support.servers import Response

QUERY = "espresso machine under $500"
BRISA, NOVA, TERRA, SOLO = "Kelvo Brisa 300", "Ardent Nova X2", "Mundo Terra 9", "Piccola Solo 1"
CHALLENGE = Response(403, "<title>Just a moment...</title>", {"cf-mitigated": "challenge"})
SERVER_ERROR = Response(500, "Internal server error")


def slug(name):
    return name.lower().replace(" ", "-")


def shop_url(name):
    return f"https://shop.example/{slug(name)}"


class ShopWeb:
    def __init__(self, proxy):
        self.proxy = proxy
        self.prices = {BRISA: 449.0, NOVA: 379.0, TERRA: 640.0, SOLO: 129.0}
        self.ratings = {BRISA: 4.7, NOVA: 4.4, TERRA: 4.8, SOLO: 3.6}
        self.sold_out = set()
        self.details = {}
        """By name: more markup for its section in every list."""
        self.lists = {
            "beanlab.example": [BRISA, NOVA, TERRA],
            "cremanotes.example": [BRISA, TERRA, NOVA, SOLO],
            "homebarista.example": [NOVA, BRISA, TERRA],
        }
        self.faults = {}
        """By host: a response, or a function from the request to one or to None, for everything but robots.txt."""
        self.environment = {
            **proxy.environment,
            "RESEARCH_SEARCH_PROVIDERS": "searxng",
            "RESEARCH_SEARXNG_URL": "https://search.example",
            "RESEARCH_ALLOW_PRIVATE_HOSTS": "true",
            "RESEARCH_YOUTUBE": "false",
            "RESEARCH_REGION": "en-US",
        }
        proxy.routes["*"] = self._answer

    def take_requests(self):
        """Those since the last call, as host and path, or for a search as its query."""
        requests, self.proxy.requests[:] = list(self.proxy.requests), []
        return [r.query["q"] if r.host == "search.example" else r.host + r.path for r in requests]

    def _answer(self, request):
        if request.path == "/robots.txt":
            return Response(404, "Not found")
        fault = self.faults.get(request.host)
        if response := fault(request) if callable(fault) else fault:
            return response
        if request.host == "search.example":
            return Response.of_json({"results": self._search(request.query["q"].lower())})
        if request.host in self.lists:
            return Response(body=self._roundup(self.lists[request.host]))
        name = next((name for name in self.prices if request.path == f"/{slug(name)}"), None)
        return Response(body=self._product(name)) if name else Response(404, "Not found")

    def _search(self, query):
        if named := [name for name in self.prices if name.lower() in query]:
            return [{"url": shop_url(n), "title": f"{n} | Corner Shop", "content": f"Buy the {n}."} for n in named]
        title = "The best espresso machines under $500"
        hosts = self.lists if "espresso" in query else ()
        return [{"url": f"https://{host}/best", "title": title, "content": "We tested them."} for host in hosts]

    def _roundup(self, names):
        sections = "".join(
            f"<h2>{place}. {escape(name)}</h2>"
            f"<p>The {escape(name)} espresso machine heats up quickly and makes excellent coffee every morning.</p>"
            f"{self.details.get(name, '')}"
            f"<h4>Pros</h4><ul><li>Pulls a sweet shot, number {place}</li></ul>"
            "<h4>Cons</h4><ul><li>Small drip tray</li></ul>"
            for place, name in enumerate(names, 1)
        )
        title = "The best espresso machines under $500"
        return f'<html lang="en"><title>{title}</title><article><h1>{title}</h1>{sections}</article></html>'

    def _product(self, name):
        stock = "OutOfStock" if name in self.sold_out else "InStock"
        price = f"{self.prices[name]:.2f}"
        reviews = ["The build quality is excellent and it feels solid.", "Sadly it is terribly noisy in the morning."]
        product = {
            "@context": "https://schema.org",
            "@type": "Product",
            "name": name,
            "offers": {
                "@type": "Offer",
                "price": price,
                "priceCurrency": "USD",
                "availability": f"https://schema.org/{stock}",
            },
            "aggregateRating": {
                "@type": "AggregateRating",
                "ratingValue": self.ratings.get(name, 4.0),
                "reviewCount": 120,
            },
            "review": [{"@type": "Review", "reviewBody": text} for text in reviews],
        }
        return (
            f'<html lang="en-US"><title>{escape(name)} | Corner Shop</title>'
            f'<script type="application/ld+json">{json.dumps(product)}</script>'
            f'<main><h1>{escape(name)}</h1><p class="price">${price}</p><button>Add to cart</button></main></html>'
        )
