"""Stand-ins for the services, with invented replies. Each adds its routes to a server of `servers.py`.

    with Proxy() as web:
        youtube = YouTube(web, [Video("Kelvo Brisa review", lines=["It is quiet."])])
        serpapi = SerpApi(web, hotels=[hotel("Casa Lumbre", 180)], shopping=[offer("Kelvo Brisa", 399)])
        perplexity = Perplexity(web, {"summary": "Quiet."})
        # Then set the variables in `web.environment`, `serpapi.environment` and `perplexity.environment`.

A stand-in's attributes may be changed while it runs. With `fault` set to a response or a route, it gives that instead.
"""

import hashlib
import json
import os
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from unittest.mock import patch

from research_assets_tests.support.servers import Proxy, Response

SECONDS_PER_LINE = 4
_BOT_CHECK = {"status": "LOGIN_REQUIRED", "reason": "Sign in to confirm you’re not a bot"}


@contextmanager
def stand_in_web():
    """A `Proxy` that this process's clients are pointed at."""
    with Proxy() as web, patch.dict(os.environ, web.environment):
        yield web


def _given(value, *arguments):
    return value(*arguments) if callable(value) else value


@dataclass
class Video:
    title: str
    lines: list[str] = field(default_factory=list)
    """Its captions. With none, it has no caption track."""
    channel: str = "Bench Notes"
    description: str = ""
    length: str = "9:41"
    views: str = "48,200 views"
    published: str = "2 years ago"
    live: bool = False
    tracks: tuple[str, ...] = ("a.en",)
    """Language codes. `a.` marks automatic captions."""
    playability: dict = field(default_factory=lambda: {"status": "OK"})
    id: str = ""

    def __post_init__(self):
        self.id = self.id or hashlib.sha256(self.title.encode("utf-8", "replace")).hexdigest()[:11]


class YouTube:
    """Serves yt-dlp and youtube-transcript-api. A search finds the videos whose title shares a word with it."""

    def __init__(self, web, videos=()):
        self.videos = list(videos)
        self.other_results = []
        self.fault = None
        self.captions_blocked = False
        self.captions_need_token = False
        self.formats = {"srv1", "json3"}
        """The others come back empty. youtube-transcript-api reads srv1, and yt-dlp json3."""
        self.searches = []
        self.caption_requests = []
        routes = {
            "": self._page,
            "/youtubei/v1/search": self._search,
            "/youtubei/v1/player": self._player,
            "/youtubei/v1/next": lambda _request: Response.of_json({"contents": {}}),
            "/api/timedtext": self._captions,
        }
        for path, route in routes.items():
            web.routes["www.youtube.com" + path] = lambda request, route=route: _given(self.fault or route, request)

    def _video(self, video_id):
        return next((video for video in self.videos if video.id == video_id), None)

    def _page(self, _request):
        scripts = 'ytcfg.set({"INNERTUBE_API_KEY":"invented"}); var ytInitialData = {"contents": {}};'
        return Response(body=f"<html><script>{scripts}</script></html>")

    def _search(self, request):
        self.searches.append(query := request.json["query"])
        asked = set(query.lower().split())
        found = [_search_result(video) for video in self.videos if asked & set(video.title.lower().split())]
        sections = {
            "sectionListRenderer": {"contents": [{"itemSectionRenderer": {"contents": found + self.other_results}}]}
        }
        return Response.of_json({"contents": {"twoColumnSearchResultsRenderer": {"primaryContents": sections}}})

    def _player(self, request):
        if self.captions_blocked:
            return Response.of_json({"playabilityStatus": _BOT_CHECK})
        if (video := self._video(request.json["videoId"])) is None:
            return Response.of_json({"playabilityStatus": {"status": "ERROR", "reason": "This video is unavailable"}})
        reply = {"playabilityStatus": video.playability, "videoDetails": {"videoId": video.id, "title": video.title}}
        if video.lines:
            tracks = [self._track(video, name) for name in video.tracks]
            targets = [{"languageCode": code, "languageName": _runs(code)} for code in ("en", "es")]
            listing = {"captionTracks": tracks, "translationLanguages": targets}
            reply["captions"] = {"playerCaptionsTracklistRenderer": listing}
        return Response.of_json(reply)

    def _track(self, video, name):
        code, kind = name.removeprefix("a."), "asr" if name.startswith("a.") else ""
        url = f"https://www.youtube.com/api/timedtext?v={video.id}&lang={code}&kind={kind}"
        return {
            "baseUrl": url + ("&exp=xpe" if self.captions_need_token else ""),
            "name": _runs(code),
            "vssId": name if kind else f".{name}",
            "languageCode": code,
            "kind": kind,
            "isTranslatable": True,
        }

    def _captions(self, request):
        self.caption_requests.append(request.query)
        timed = [(i * SECONDS_PER_LINE, line) for i, line in enumerate(self._video(request.query["v"]).lines)]
        if (wanted := request.query.get("fmt", "srv1")) not in self.formats:
            return Response(body="")
        if wanted == "json3":
            shown = {"dDurationMs": SECONDS_PER_LINE * 1000}
            return Response.of_json(
                {"events": [{"tStartMs": s * 1000, **shown, "segs": [{"utf8": t}]} for s, t in timed]}
            )
        lines = (f'<text start="{s}" dur="{SECONDS_PER_LINE}">{escape(escape(t))}</text>' for s, t in timed)
        return Response(body=f"<transcript>{''.join(lines)}</transcript>", content_type="text/xml; charset=utf-8")


def _runs(text):
    return {"runs": [{"text": text}]}


def _search_result(video):
    result = {
        "videoId": video.id,
        "title": _runs(video.title),
        "ownerText": _runs(video.channel),
        "descriptionSnippet": _runs(video.description),
        "lengthText": {"simpleText": video.length},
        "viewCountText": {"simpleText": video.views},
        "publishedTimeText": {"simpleText": video.published},
    }
    if video.live:
        result["badges"] = [{"metadataBadgeRenderer": {"style": "BADGE_STYLE_TYPE_LIVE_NOW", "label": "LIVE"}}]
    return {"videoRenderer": result}


def rate(amount, sign="€"):
    return {"lowest": f"{sign}{amount:,}", "extracted_lowest": amount}


def hotel(name, nightly=None, *, sign="€", rating=4.4, **fields):
    priced = {"rate_per_night": rate(nightly, sign)} if nightly else {}
    return {"type": "hotel", "name": name, "overall_rating": rating, "reviews": 812, **priced, **fields}


def offer(title, amount, *, sign="$", seller="Corner Shop", **fields):
    link = "https://www.google.com/shopping/product/1"
    priced = {"price": f"{sign}{amount:,.2f}", "extracted_price": amount}
    return {"title": title, "source": seller, "product_link": link, **priced, **fields}


class SerpApi:
    """Each of `organic`, `hotels` and `shopping` is a list, or a function from the query to one.

    A single hotel in place of a list is the reply to an exact name.
    """

    KEY = "invented-serpapi-key"

    def __init__(self, web, *, organic=(), hotels=(), shopping=()):
        self.organic, self.hotels, self.shopping = organic, hotels, shopping
        self.fault = None
        self.asked = []
        self.environment = {"SERPAPI_API_KEY": self.KEY}
        web.routes["serpapi.com/search.json"] = self._search

    def _search(self, request):
        self.asked.append(request.query)
        if self.fault:
            return _given(self.fault, request)
        if request.query.get("api_key") != self.KEY:
            return Response.of_json({"error": "Invalid API key."}, 401)
        key, results = {
            "google": ("organic_results", self.organic),
            "google_hotels": ("properties", self.hotels),
            "google_shopping": ("shopping_results", self.shopping),
        }[request.query["engine"]]
        found = _given(results, request.query["q"])
        fields = found if isinstance(found, dict) else {key: found} if found else {"error": "Google found nothing."}
        return Response.of_json({"search_metadata": {"status": "Success"}, **fields})


RIGHT_ANSWERS = {
    "reading_1": "a remote",
    "reading_2": "robot vacuum",
    "reading_3": "under 2 kg",
    "verdicts_1": 'met: "You can watch clips without paying a monthly fee."',
    "verdicts_2": "not_met. Sadly, the Orla bans all pets.",
    "verdicts_3": "unknown",
    "screening_1": "4",
    "screening_2": "1, 5",
    "naming_1": "Tessel Duo, Wyn Mini",
    "naming_2": "Casa Brava",
    "writing_1": "A tenant must give 30 days' notice.",
    "writing_2": "unknown",
}


class _LanguageModel:
    """`answer` is text, a JSON value, or a function from the data sent to either.

    The exam, a shopping query and the judge's doubts get the replies in `routine` instead, and are not in `asked`.
    By default it passes the first, and adds nothing to the others.
    """

    def __init__(self, answer):
        self.answer = answer
        self.tokens = 321
        """None reports no usage."""
        self.truncated = False
        self.fault = None
        self.asked = []
        self.routine = {
            "exam": RIGHT_ANSWERS,
            "query": {"thing": "", "must_haves": [], "uses": []},
            "claims": {"verdicts": []},
        }
        self.routine_asked = []

    def _routine_of(self, data):
        return next((name for name in self.routine if data.startswith(f'{{"{name}": ')), None)

    def _note(self, request, data):
        if name := self._routine_of(data):
            self.routine_asked.append(name)
        else:
            self.asked.append(request)

    def _text(self, data):
        answer = _given(self.routine.get(self._routine_of(data), self.answer), data)
        return answer if isinstance(answer, str) else json.dumps(answer)

    def _usage(self):
        return {"usage": {"total_tokens": self.tokens}} if self.tokens else {}


class Perplexity(_LanguageModel):
    KEY = "invented-perplexity-key"

    def __init__(self, web, answer):
        super().__init__(answer)
        self.environment = {"PERPLEXITY_API_KEY": self.KEY}
        web.routes["api.perplexity.ai/v1/responses"] = self._respond

    def _respond(self, request):
        self._note(request, request.json["input"])
        if self.fault:
            return _given(self.fault, request)
        if request.headers.get("authorization") != f"Bearer {self.KEY}":
            return Response.of_json({"error": {"message": "Invalid API key."}}, 401)
        message = {"type": "message", "content": [{"type": "output_text", "text": self._text(request.json["input"])}]}
        status = "incomplete" if self.truncated else "completed"
        return Response.of_json({"status": status, "output": [message], **self._usage()})


class CompatibleModel(_LanguageModel):
    """An OpenAI-compatible server, on a plain `Server`. It answers 400 to what `rejects` names."""

    MODEL = "invented-8b"

    def __init__(self, server, answer):
        super().__init__(answer)
        self.rejects = set()
        """Of `json_schema`, `json_object` and `max_tokens`."""
        self.url = f"{server.url}/v1"
        self.environment = {"RESEARCH_LLM_URL": self.url, "RESEARCH_LLM_MODEL": self.MODEL}
        server.routes["/v1/chat/completions"] = self._complete

    def _complete(self, request):
        self._note(request, request.json["messages"][-1]["content"])
        if self.fault:
            return _given(self.fault, request)
        sent = request.json
        if sent["model"] != self.MODEL:
            return Response.of_json({"error": {"message": "No such model."}}, 404)
        if "max_tokens" in self.rejects and "max_tokens" in sent:
            return Response.of_json({"error": {"message": "Use max_completion_tokens."}}, 400)
        if sent.get("response_format", {}).get("type") in self.rejects:
            return Response.of_json({"error": {"message": "That format is not supported."}}, 400)
        message = {"role": "assistant", "content": self._text(sent["messages"][-1]["content"])}
        choice = {"message": message, "finish_reason": "length" if self.truncated else "stop"}
        return Response.of_json({"choices": [choice], **self._usage()})
