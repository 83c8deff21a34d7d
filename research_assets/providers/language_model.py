"""One JSON completion from Perplexity's Agent API or an OpenAI-compatible server."""

import json
import re
from dataclasses import asdict, replace
from urllib.parse import urlsplit

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.completions import (
    WHO,
    Completion,
    Prompt,
    Provider,
    checked_reply,
    is_context_error,
    refusal,
)
from research_assets.providers.replies import JsonObject
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_MAX_REPLY_BYTES = 2_000_000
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
    answer = Completion.from_body(access.evidence.body(entry)).answer if entry.status == "ok" else ""
    return ProviderResult(entry, answer)


def _fetch(access: Access, provider: Provider, prompt: Prompt) -> Reply:
    outcome = _ask_perplexity(access, prompt) if provider == "perplexity" else _ask_compatible(access, prompt)
    was_cut = False
    if provider == "llm" and isinstance(outcome, http.Response):
        first = Completion.from_body(outcome.body)
        if first.may_have_cut(prompt):
            # Ollama drops the start of a long prompt without an error. A longer one then counts no more tokens.
            longer = _ask_compatible(access, replace(prompt, data=prompt.data + " ." * 8, max_output_tokens=1))
            if isinstance(longer, Reply) or longer.status >= 429:
                outcome = longer
            else:
                was_cut = Completion.from_body(longer.body).usage.input_tokens == first.usage.input_tokens
    if isinstance(outcome, Reply):
        return replace(http.timed_out(WHO[provider]), remedy=_WAIT_LONGER) if outcome.code == "slow" else outcome
    if outcome.status != 200 or is_context_error(outcome):
        return refusal(provider, outcome)
    return checked_reply(provider, prompt, outcome.body, was_cut=was_cut)


def _post(access: Access, provider: Provider, url: str, key: str, payload: JsonObject) -> http.Response | Reply:
    limits = http.Limits(_MAX_REPLY_BYTES, timeout_s=access.settings.llm_timeout_s, is_final=is_context_error)
    headers = {"authorization": f"Bearer {key}"} if key else {}
    return http.post_json(access, url, payload, who=WHO[provider], headers=headers, limits=limits)


def _schema_format(prompt: Prompt) -> JsonObject:
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": prompt.schema}}}


def _ask_perplexity(access: Access, prompt: Prompt) -> http.Response | Reply:
    if not (key := reveal(access.settings.perplexity_api_key)):
        return Reply.fix_and_resume("Perplexity has no key", "Set PERPLEXITY_API_KEY")
    payload = {"model": prompt.model, "instructions": prompt.instructions, "input": prompt.data}
    options = {"max_output_tokens": prompt.max_output_tokens, "store": False, **_schema_format(prompt)}
    return _post(access, "perplexity", f"{access.settings.perplexity_base_url}/v1/responses", key, payload | options)


def _ask_compatible(access: Access, prompt: Prompt) -> http.Response | Reply:
    """Retries with simpler options while the server rejects one. A rejected request costs no tokens."""
    if not access.settings.llm_url:
        return Reply.fix_and_resume("no language model's server is set", "Set RESEARCH_LLM_URL")
    base = urlsplit(access.settings.llm_url)
    url = base._replace(path=f"{base.path or '/v1'}/chat/completions").geturl()
    # Spelled out as well, since some servers only enforce the schema and others ignore it.
    rules = f"{prompt.instructions}\n\nReply with one JSON object that fits this schema:\n{json.dumps(prompt.schema)}"
    messages = [{"role": "system", "content": rules}, {"role": "user", "content": prompt.data}]
    formats = [_schema_format(prompt), {"response_format": {"type": "json_object"}}, {}]
    limit = {"max_tokens": prompt.max_output_tokens}
    # Ollama otherwise samples at 1.0, and thinks until the tokens run out.
    sampling: JsonObject = {"reasoning_effort": "none", "temperature": 0}

    def send() -> http.Response | Reply:
        payload = {"model": prompt.model, "messages": messages, **formats[0], **limit, **sampling}
        return _post(access, "llm", url, reveal(access.settings.llm_api_key), payload)

    while isinstance(outcome := send(), http.Response) and outcome.status != 200:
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
