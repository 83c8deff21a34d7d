"""What a language model's server sent: the answer, or why there is none."""

import json
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pydantic import AliasChoices, AliasPath, Field, OnErrorOmit

from research_assets.providers import http
from research_assets.providers.replies import JsonObject, ReplyModel, Text, WholeNumber, parse_object
from research_assets.store.evidence import RESUME_LATER, Reply

Provider = Literal["llm", "perplexity"]

WHO = {"llm": "the language model's server", "perplexity": "Perplexity"}
_KEY_VARIABLE = {"llm": "RESEARCH_LLM_API_KEY", "perplexity": "PERPLEXITY_API_KEY"}
_CHARS_PER_TOKEN = 4
# A smaller count is no server's whole context.
_MIN_CONTEXT_TOKENS = 250
_CONTEXT_STEPS = (256, 500)
_CONTEXT_ERROR = re.compile(
    rb"context.(?:length|size|window)|n_ctx|max.model.len|too long|too many tokens", re.IGNORECASE
)


@dataclass(frozen=True)
class Prompt:
    model: str
    instructions: str
    data: str
    schema: JsonObject
    max_output_tokens: int

    @property
    def text(self) -> str:
        return f"{self.instructions} {json.dumps(self.schema)} {self.data}"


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
    system_fingerprint: Text = ""
    output: list[OnErrorOmit[_Message]] = Field(default_factory=list)
    choices: list[OnErrorOmit[_Choice]] = Field(default_factory=list)
    usage: _Usage = Field(default_factory=_Usage)
    error: Text = Field("", validation_alias=AliasChoices(AliasPath("error", "message"), "error"))


def answer_in(provider: Provider, body: bytes) -> str:
    return _json_in(_output(provider, _Completion.from_body(body)).text)


def is_context_error(response: http.Response) -> bool:
    """LM Studio has sent one with status 200."""
    is_error = response.status != 200 or bool(_Completion.from_body(response.body).error)
    return response.status == 413 or (is_error and bool(_CONTEXT_ERROR.search(response.body)))


def _too_long(reason: str, tokens: int = 0) -> Reply:
    remedy = "Give the model a larger context (in Ollama: OLLAMA_CONTEXT_LENGTH), then run `research resume`."
    return Reply("needs_user", code="too_long", reason=reason, remedy=remedy, retryable=True, tokens=tokens)


def refusal(provider: Provider, response: http.Response) -> Reply:
    who = WHO[provider]
    if response.status in (401, 402, 403) or (response.status == 429 and b"insufficient_quota" in response.body):
        return Reply.fix_and_resume(
            f"{who} refused the key, or its credit is used up", f"Check {_KEY_VARIABLE[provider]}"
        )
    if response.status == 404 and provider == "llm":
        return Reply.fix_and_resume(f"{who} has no such model or path", "Check RESEARCH_LLM_MODEL and RESEARCH_LLM_URL")
    if is_context_error(response):
        return _too_long("the prompt is longer than the model's context")
    if response.status in (400, 422):
        # It depends on the server's own settings, which the user can change.
        message = _Completion.from_body(response.body).error or f"HTTP {response.status}"
        return Reply("give_up", reason=f"{who} rejected the request ({message})", retryable=True)
    return http.status_failure(response.status, who)


def checked_reply(provider: Provider, prompt: Prompt, body: bytes, *, is_truncated: bool) -> Reply:
    """Checks a response of status 200, whose body may still be a login page, a failure or half an answer."""
    another_try = Reply("retry", body, "application/json", remedy=RESUME_LATER, retryable=True)
    if (document := parse_object(body)) is None:
        return replace(another_try, body=None, reason=f"{WHO[provider]} did not answer with JSON")
    reply = _Completion.model_validate(document)
    output = _output(provider, reply)
    tokens = _tokens(reply.usage, prompt, output)
    read = reply.usage.input_tokens
    if is_truncated or (provider == "llm" and _MIN_CONTEXT_TOKENS <= read < _words_in(prompt)):
        return _too_long(f"the server cut the prompt to {read:,} tokens, so its answer was refused", tokens)
    if output.ending == "failed":
        return replace(another_try, reason=f"{WHO[provider]} could not finish the answer", tokens=tokens)
    if _json_in(output.text) and output.ending == "finished":
        return Reply("ok", body, "application/json", tokens=tokens)
    if output.ending == "truncated":
        reason = f"the model's answer was cut off at the token limit of {prompt.max_output_tokens:,}, or by its context"
        remedy = "Set RESEARCH_LLM_MAX_TOKENS higher, or give the model a larger context, then run `research resume`."
        return replace(another_try, code="too_long", reason=reason, remedy=remedy, tokens=tokens)
    return replace(another_try, reason="the model's answer was not a JSON object", tokens=tokens)


def tokens_read(body: bytes) -> int:
    return _Completion.from_body(body).usage.input_tokens


def may_be_truncated(prompt: Prompt, body: bytes) -> bool:
    """Whether the server is Ollama, or counted a round number of tokens as a full context would."""
    reply = _Completion.from_body(body)
    read = reply.usage.input_tokens
    is_suspect = reply.system_fingerprint == "fp_ollama" or any((read + 2) % step <= 4 for step in _CONTEXT_STEPS)
    return is_suspect and read >= max(_MIN_CONTEXT_TOKENS, _words_in(prompt))


def _words_in(prompt: Prompt) -> int:
    return len(re.findall(r"[^\W_]+", prompt.text))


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


def _tokens(usage: _Usage, prompt: Prompt, output: _Output) -> int:
    """As reported, else estimated from the length of what was read and written."""
    reported = usage.total_tokens or usage.input_tokens + usage.output_tokens
    if reported or output.ending == "failed":
        return reported
    return len(prompt.text + output.text) // _CHARS_PER_TOKEN
