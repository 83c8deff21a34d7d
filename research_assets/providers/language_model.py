"""One JSON completion from Perplexity's Agent API or an OpenAI-compatible server."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from pydantic import AliasChoices, AliasPath, Field, OnErrorOmit

from research_assets.providers import http
from research_assets.providers.access import RESUME_LATER, Access, Answer
from research_assets.providers.background import finish_within
from research_assets.providers.http.addresses import is_loopback
from research_assets.providers.http.bodies import BodyError, read_body
from research_assets.providers.replies import (
    JsonObject,
    ReplyModel,
    Text,
    WholeNumber,
    parse_object,
)
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

Provider = Literal["llm", "perplexity"]

_WHO = {"llm": "the language model's server", "perplexity": "Perplexity"}
_KEY_VARIABLE = {"llm": "RESEARCH_LLM_API_KEY", "perplexity": "PERPLEXITY_API_KEY"}
_SCHEMA_NAME = "answer"
_MAX_REPLY_BYTES = 2_000_000
_CHARS_PER_TOKEN = 4
_SENT_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
_CLIENT_INTERNAL_HEADER = "x-stainless-raw-response"
_FORMAT_REFUSED = re.compile(r"response.format|json.schema|json.object|grammar|structured", re.IGNORECASE)


@dataclass(frozen=True)
class _Prompt:
    model: str
    instructions: str
    data: str
    schema: JsonObject
    max_output_tokens: int


class _Output(NamedTuple):
    text: str
    ending: Literal["finished", "truncated", "failed"]


class _Part(ReplyModel):
    type: str = ""
    text: str = ""


class _Message(ReplyModel):
    type: str = ""
    content: str | list[OnErrorOmit[_Part]] = ""
    reasoning: str = Field("", validation_alias=AliasChoices("reasoning_content", "reasoning"))

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "".join(part.text for part in self.content if part.type in ("text", "output_text"))


class _Choice(ReplyModel):
    message: _Message = Field(default_factory=_Message)
    finish_reason: str = ""


class _Usage(ReplyModel):
    total_tokens: WholeNumber = 0
    input_tokens: WholeNumber = Field(0, validation_alias=AliasChoices("input_tokens", "prompt_tokens"))
    output_tokens: WholeNumber = Field(0, validation_alias=AliasChoices("output_tokens", "completion_tokens"))


class _Completion(ReplyModel):
    """Perplexity fills `status` and `output`; an OpenAI-compatible server fills `choices`."""

    status: str = ""
    output: list[OnErrorOmit[_Message]] = Field(default_factory=list)
    choices: list[OnErrorOmit[_Choice]] = Field(default_factory=list)
    usage: _Usage = Field(default_factory=_Usage)
    error: Text = Field("", validation_alias=AliasChoices(AliasPath("error", "message"), "error"))


def complete(
    access: Access,
    *,
    provider: Provider,
    model: str,
    instructions: str,
    data: str,
    schema: JsonObject,
    max_output_tokens: int,
    timeout_s: float = 120,
) -> Answer[str]:
    """The JSON object that the model wrote, as text. Whether it fits `schema` is for the caller to check."""
    prompt = _Prompt(model, instructions, data, schema, max_output_tokens)
    limit = access.settings.llm_max_tokens or max_output_tokens
    entry = access.ask(
        Request("completion", provider, model, asdict(prompt)),
        lambda: _fetch(access, provider, replace(prompt, max_output_tokens=limit), timeout_s),
        paid=provider == "perplexity" and bool(access.settings.perplexity_api_key),
    )
    if entry.status != "ok":
        return Answer(entry, "")
    return Answer(entry, _json_in(_output(provider, _Completion.from_body(access.evidence.body(entry))).text))


def _fetch(access: Access, provider: Provider, prompt: _Prompt, timeout_s: float) -> Reply:
    if provider == "perplexity" and not access.settings.perplexity_api_key:
        return _needs_user("Perplexity has no key", "Set PERPLEXITY_API_KEY")
    if provider == "llm" and not access.settings.llm_url:
        return _needs_user("no language model's server is set", "Set RESEARCH_LLM_URL")
    connect, ask = (_perplexity, _ask_perplexity) if provider == "perplexity" else (_compatible, _ask_compatible)
    try:
        client = connect(access, timeout_s)
    except (ValueError, ImportError, OSError):
        return _needs_user("the proxy or certificate setting cannot be used", "Correct HTTPS_PROXY or SSL_CERT_FILE")
    # Closing the client also ends a call that timed out.
    with client:
        outcome = finish_within(access, timeout_s, lambda: ask(client, prompt)) or http.timed_out(_WHO[provider])
    if isinstance(outcome, Reply):
        return outcome
    return _checked_reply(provider, prompt, outcome.body) if outcome.status == 200 else _refusal(provider, outcome)


def _perplexity(access: Access, timeout_s: float) -> Any:
    from perplexity import Perplexity

    return Perplexity(api_key=reveal(access.settings.perplexity_api_key), timeout=timeout_s, max_retries=1)


def _ask_perplexity(client: Any, prompt: _Prompt) -> http.Response | Reply:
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


def _ask_compatible(client: Any, prompt: _Prompt) -> http.Response | Reply:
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
    limit = "max_tokens"

    def send() -> Any:
        options = {**formats[0], limit: prompt.max_output_tokens}
        return client.chat.completions.with_streaming_response.create(model=prompt.model, messages=messages, **options)

    while isinstance(outcome := _exchange("llm", openai, send), http.Response) and outcome.status != 200:
        error_text = outcome.body.decode("utf-8", "replace")
        if limit == "max_tokens" and "max_completion_tokens" in error_text:
            limit = "max_completion_tokens"
        elif len(formats) > 1 and (outcome.status in (400, 422) or _FORMAT_REFUSED.search(error_text)):
            formats.pop(0)
        else:
            break
    return outcome


def _exchange(provider: Provider, sdk: Any, send: Callable[[], AbstractContextManager[Any]]) -> http.Response | Reply:
    """The two clients have the same shape and the same names for their errors."""
    who = _WHO[provider]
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
        return Reply("retry", reason=f"the exchange with {who} broke off", remedy=RESUME_LATER, retryable=True)


def _refusal(provider: Provider, response: http.Response) -> Reply:
    who = _WHO[provider]
    if response.status in (401, 402, 403) or (response.status == 429 and b"insufficient_quota" in response.body):
        return _needs_user(f"{who} refused the key, or its credit is used up", f"Check {_KEY_VARIABLE[provider]}")
    if response.status == 404 and provider == "llm":
        return _needs_user(f"{who} has no such model or path", "Check RESEARCH_LLM_MODEL and RESEARCH_LLM_URL")
    if response.status in (400, 413, 422) and (message := _Completion.from_body(response.body).error):
        return Reply("give_up", reason=f"{who} rejected the request ({message})")
    return http.status_failure(response.status, who)


def _needs_user(reason: str, action: str) -> Reply:
    remedy = f"{action}, then run `research resume`."
    return Reply("needs_user", reason=reason, remedy=remedy, retryable=True, stops_provider=True)


def _checked_reply(provider: Provider, prompt: _Prompt, body: bytes) -> Reply:
    """Checks a response of status 200, whose body may still be a login page, a failure or half an answer."""
    another_try = Reply("retry", body, "application/json", remedy=RESUME_LATER, retryable=True)
    if (document := parse_object(body)) is None:
        return replace(another_try, body=None, reason=f"{_WHO[provider]} did not answer with JSON")
    reply = _Completion.model_validate(document)
    output = _output(provider, reply)
    tokens = _tokens(reply.usage, prompt, output)
    if output.ending == "failed":
        return replace(another_try, reason=f"{_WHO[provider]} could not finish the answer", tokens=tokens)
    if _json_in(output.text) and output.ending == "finished":
        return Reply("ok", body, "application/json", tokens=tokens)
    if output.ending == "truncated":
        reason = f"the model's answer was cut off at the token limit of {prompt.max_output_tokens:,}"
        remedy = "Set RESEARCH_LLM_MAX_TOKENS higher, then run `research resume`."
        return replace(another_try, reason=reason, remedy=remedy, tokens=tokens)
    return replace(another_try, reason="the model's answer was not a JSON object", tokens=tokens)


def _output(provider: Provider, reply: _Completion) -> _Output:
    if provider == "perplexity":
        text = "".join(message.text for message in reply.output if message.type == "message")
        if reply.status == "completed":
            return _Output(text, "finished")
        return _Output(text, "truncated" if reply.status == "incomplete" else "failed")
    if not reply.choices:
        return _Output("", "failed")
    choice = reply.choices[0]
    # With a thinking model and a schema, some servers put the answer among the thoughts.
    return _Output(
        choice.message.text.strip() or choice.message.reasoning,
        "truncated" if choice.finish_reason == "length" else "finished",
    )


def _json_in(text: str) -> str:
    """The object alone, without a reasoning model's thoughts, a code fence or a greeting. Empty if there is none."""
    text = text.encode("utf-8", "replace").decode()
    after_thoughts = text.partition("</think>")[2] if "</think>" in text else text.partition("<think>")[0]
    braced = after_thoughts[after_thoughts.find("{") : after_thoughts.rfind("}") + 1]
    return next((found.strip() for found in (text, braced) if parse_object(found) is not None), "")


def _tokens(usage: _Usage, prompt: _Prompt, output: _Output) -> int:
    """As reported, else estimated from the length of what was read and written."""
    reported = usage.total_tokens or usage.input_tokens + usage.output_tokens
    if reported or output.ending == "failed":
        return reported
    return sum(map(len, (prompt.instructions, json.dumps(prompt.schema), prompt.data, output.text))) // _CHARS_PER_TOKEN
