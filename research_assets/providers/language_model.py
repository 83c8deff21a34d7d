"""One JSON completion from Perplexity's Agent API or an OpenAI-compatible server."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import unquote, urlsplit

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.completions import (
    WHO,
    Prompt,
    Provider,
    answer_in,
    checked_reply,
    is_context_error,
    may_be_truncated,
    refusal,
    tokens_read,
)
from research_assets.providers.http.addresses import is_loopback
from research_assets.providers.http.bodies import BodyError, read_body
from research_assets.providers.replies import JsonObject
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_SCHEMA_NAME = "answer"
_MAX_REPLY_BYTES = 2_000_000
_SENT_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
_CLIENT_INTERNAL_HEADER = "x-stainless-raw-response"
_WAIT_LONGER = "Raise RESEARCH_LLM_TIMEOUT_S or use a smaller model, then run `research resume`."
_FORMAT_REFUSED = re.compile(r"format|json.schema|json.object|grammar|structured", re.IGNORECASE)


def complete(access: Access, provider: Provider, prompt: Prompt) -> ProviderResult[str]:
    """The JSON object that the model wrote, as text. Whether it fits the schema is for the caller to check."""
    limit = access.settings.llm_max_tokens or prompt.max_output_tokens
    entry = access.ask(
        Request("completion", provider, prompt.model, asdict(prompt)),
        lambda: _fetch(access, provider, replace(prompt, max_output_tokens=limit)),
        paid=provider == "perplexity" and bool(access.settings.perplexity_api_key),
    )
    if entry.status != "ok":
        return ProviderResult(entry, "")
    return ProviderResult(entry, answer_in(provider, access.evidence.body(entry)))


def _fetch(access: Access, provider: Provider, prompt: Prompt) -> Reply:
    timeout_s = access.settings.llm_timeout_s
    if provider == "perplexity" and not access.settings.perplexity_api_key:
        return Reply.fix_and_resume("Perplexity has no key", "Set PERPLEXITY_API_KEY")
    if provider == "llm" and not access.settings.llm_url:
        return Reply.fix_and_resume("no language model's server is set", "Set RESEARCH_LLM_URL")
    connect, ask = (_perplexity, _ask_perplexity) if provider == "perplexity" else (_compatible, _ask_compatible)
    try:
        client = connect(access, timeout_s)
    except (ValueError, ImportError, OSError):
        return Reply.fix_and_resume(
            "the proxy or certificate setting cannot be used", "Correct HTTPS_PROXY or SSL_CERT_FILE"
        )

    def send(prompt: Prompt) -> http.Response | Reply:
        return access.finish_within(timeout_s, lambda: ask(client, prompt)) or http.timed_out(WHO[provider])

    # Closing the client also ends a call that timed out.
    with client:
        outcome, is_truncated = send(prompt), False
        if provider == "llm" and isinstance(outcome, http.Response) and may_be_truncated(prompt, outcome.body):
            # Ollama drops the start of a long prompt without an error. A longer one then counts no more tokens.
            longer = send(replace(prompt, data=prompt.data + " ." * 8, max_output_tokens=1))
            if isinstance(longer, Reply) or longer.status >= 429:
                outcome = longer
            else:
                is_truncated = tokens_read(longer.body) == tokens_read(outcome.body)
    if isinstance(outcome, Reply):
        return replace(outcome, remedy=_WAIT_LONGER) if outcome.code == "slow" else outcome
    if outcome.status != 200 or is_context_error(outcome):
        return refusal(provider, outcome)
    return checked_reply(provider, prompt, outcome.body, is_truncated=is_truncated)


def _perplexity(access: Access, timeout_s: float) -> Any:
    from perplexity import Perplexity

    return Perplexity(api_key=reveal(access.settings.perplexity_api_key), timeout=timeout_s, max_retries=1)


def _ask_perplexity(client: Any, prompt: Prompt) -> http.Response | Reply:
    import perplexity

    return _exchange(
        "perplexity",
        perplexity,
        lambda: client.responses.with_streaming_response.create(
            model=prompt.model,
            instructions=prompt.instructions,
            input=prompt.data,
            max_output_tokens=prompt.max_output_tokens,
            response_format={"type": "json_schema", "json_schema": {"name": _SCHEMA_NAME, "schema": prompt.schema}},
            store=False,
        ),
    )


def _compatible(access: Access, timeout_s: float) -> Any:
    import openai

    url = urlsplit(access.settings.llm_url or "")
    key = reveal(access.settings.llm_api_key)
    login = f"{unquote(url.username)}:{unquote(url.password or '')}" if url.username else ""
    authorization = f"Bearer {key}" if key else login and f"Basic {b64encode(login.encode()).decode()}"

    def only_our_headers(request: Any) -> None:
        """The client adds the account, project and headers of any OPENAI_ variables, whatever the server."""
        for name in set(request.headers).difference(_SENT_HEADERS, [_CLIENT_INTERNAL_HEADER]):
            del request.headers[name]
        if authorization:
            request.headers["authorization"] = authorization

    return openai.OpenAI(
        base_url=url._replace(netloc=url.netloc.rpartition("@")[2], path=url.path or "/v1").geturl(),
        api_key="unused",
        timeout=timeout_s,
        max_retries=1,
        http_client=openai.DefaultHttpxClient(
            event_hooks={"request": [only_our_headers]},
            follow_redirects=False,
            # A server on loopback is reached directly, never through a proxy.
            mounts={f"all://{url.netloc.rpartition('@')[2]}": None} if is_loopback(url.hostname or "") else None,
        ),
    )


def _ask_compatible(client: Any, prompt: Prompt) -> http.Response | Reply:
    """Retries with simpler options while the server rejects one. A rejected request costs no tokens."""
    import openai

    # Spelled out as well, since some servers only enforce the schema and others ignore it.
    rules = f"{prompt.instructions}\n\nReply with one JSON object that fits this schema:\n{json.dumps(prompt.schema)}"
    messages = [{"role": "system", "content": rules}, {"role": "user", "content": prompt.data}]
    formats: list[JsonObject] = [
        {"response_format": {"type": "json_schema", "json_schema": {"name": _SCHEMA_NAME, "schema": prompt.schema}}},
        {"response_format": {"type": "json_object"}},
        {},
    ]
    limit = {"max_tokens": prompt.max_output_tokens}
    # Ollama otherwise samples at 1.0, and thinks until the tokens run out.
    sampling: JsonObject = {"reasoning_effort": "none", "temperature": 0}

    def send() -> Any:
        options = {**formats[0], **limit, **sampling}
        return client.chat.completions.with_streaming_response.create(model=prompt.model, messages=messages, **options)

    while isinstance(outcome := _exchange("llm", openai, send), http.Response) and outcome.status != 200:
        error_text, is_rejected = outcome.body.decode("utf-8", "replace"), outcome.status in (400, 422)
        if is_context_error(outcome):
            if not (limit and re.search(r"max_(?:completion_)?tokens|in the completion", error_text)):
                break
            # vLLM counts the whole limit against the context. Without one, the answer gets what room is left.
            limit = {}
        elif "max_tokens" in limit and "max_completion_tokens" in error_text:
            limit = {"max_completion_tokens": prompt.max_output_tokens}
        elif named := next((option for option in sampling if option in error_text), None):
            del sampling[named]
        elif len(formats) > 1 and _FORMAT_REFUSED.search(error_text):
            formats.pop(0)
        elif is_rejected and sampling:
            del sampling[next(iter(sampling))]
        elif is_rejected and len(formats) > 1:
            formats.pop(0)
        else:
            break
    return outcome


def _exchange(provider: Provider, sdk: Any, send: Callable[[], AbstractContextManager[Any]]) -> http.Response | Reply:
    """The two clients have the same shape and the same names for their errors."""
    who = WHO[provider]
    try:
        with send() as response:
            return http.Response(200, {}, read_body(response.iter_bytes(), "", _MAX_REPLY_BYTES, truncate=False))
    except sdk.APIStatusError as error:
        return http.Response(error.status_code, {}, error.response.content)
    except sdk.APITimeoutError:
        return http.timed_out(who)
    except sdk.APIConnectionError:
        return http.unreachable(who, "the connection failed")
    except BodyError as error:
        return Reply("give_up", reason=f"{who} {error}")
    except Exception:  # Once the headers are in, the errors are those of whichever HTTP library the client uses.
        return Reply.later(f"the exchange with {who} broke off")
