"""What a language model's server sent: the answer, or why there is none."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from pydantic import AliasChoices, AliasPath, Field, OnErrorOmit

from research_assets.providers import http
from research_assets.providers.replies import JsonObject, ReplyModel, Text, WholeNumber, parse_object
from research_assets.store.evidence import Reply

Provider = Literal["llm", "perplexity"]

WHO = {"llm": "the language model's server", "perplexity": "Perplexity"}
_KEY_VARIABLE = {"llm": "RESEARCH_LLM_API_KEY", "perplexity": "PERPLEXITY_API_KEY"}
_JSON = "application/json"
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

    @property
    def word_count(self) -> int:
        """No tokenizer makes fewer tokens than this."""
        return len(re.findall(r"[^\W_]+", self.text))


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

    @property
    def total(self) -> int:
        return self.total_tokens or self.input_tokens + self.output_tokens


class Completion(ReplyModel):
    """Perplexity fills `status` and `output`; an OpenAI-compatible server fills `choices`."""

    status: str = ""
    system_fingerprint: Text = ""
    output: list[OnErrorOmit[_Message]] = Field(default_factory=list)
    choices: list[OnErrorOmit[_Choice]] = Field(default_factory=list)
    usage: _Usage = Field(default_factory=_Usage)
    error: Text = Field("", validation_alias=AliasChoices(AliasPath("error", "message"), "error"))

    @property
    def text(self) -> str:
        if not self.choices:
            return "".join(message.text for message in self.output if message.type == "message")
        # With a thinking model and a schema, some servers put the answer among the thoughts.
        return self.choices[0].message.text.strip() or self.choices[0].message.reasoning

    @property
    def answer(self) -> str:
        """The JSON object alone, without the model's thoughts, a code fence or a greeting. Empty if there is none."""
        text = self.text.encode("utf-8", "replace").decode()
        after_thoughts = text.partition("</think>")[2] if "</think>" in text else text.partition("<think>")[0]
        braced = after_thoughts[after_thoughts.find("{") : after_thoughts.rfind("}") + 1]
        return next((found.strip() for found in (text, braced) if parse_object(found) is not None), "")

    def may_have_cut(self, prompt: Prompt) -> bool:
        """Whether the server is Ollama, or counted a round number of tokens as a full context would."""
        read = self.usage.input_tokens
        is_suspect = self.system_fingerprint == "fp_ollama" or any((read + 2) % step <= 4 for step in _CONTEXT_STEPS)
        return is_suspect and read >= max(_MIN_CONTEXT_TOKENS, prompt.word_count)


def is_context_error(response: http.Response) -> bool:
    """LM Studio has sent one with status 200."""
    is_error = response.status != 200 or bool(Completion.from_body(response.body).error)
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
        message = Completion.from_body(response.body).error or f"HTTP {response.status}"
        return Reply("give_up", reason=f"{who} rejected the request ({message})", retryable=True)
    return http.status_failure(response.status, who)


def checked_reply(provider: Provider, prompt: Prompt, body: bytes, *, was_cut: bool) -> Reply:
    """Checks a response of status 200, whose body may still be a login page, a failure or half an answer."""
    if (document := parse_object(body)) is None:
        return Reply.later(f"{WHO[provider]} did not answer with JSON")
    reply = Completion.model_validate(document)
    read, tokens = reply.usage.input_tokens, reply.usage.total
    if not reply.choices and reply.status not in ("completed", "incomplete"):
        return Reply.later(f"{WHO[provider]} could not finish the answer", body=body, content_type=_JSON, tokens=tokens)
    tokens = tokens or len(prompt.text + reply.text) // _CHARS_PER_TOKEN
    if was_cut or (provider == "llm" and _MIN_CONTEXT_TOKENS <= read < prompt.word_count):
        return _too_long(f"the server cut the prompt to {read:,} tokens, so its answer was refused", tokens)
    if reply.status == "incomplete" or any(choice.finish_reason == "length" for choice in reply.choices):
        reason = f"the model's answer was cut off at the token limit of {prompt.max_output_tokens:,}, or by its context"
        remedy = "Set RESEARCH_LLM_MAX_TOKENS higher, or give the model a larger context, then run `research resume`."
        return Reply("retry", body, _JSON, code="too_long", reason=reason, remedy=remedy, retryable=True, tokens=tokens)
    if not reply.answer:
        return Reply.later("the model's answer was not a JSON object", body=body, content_type=_JSON, tokens=tokens)
    return Reply("ok", body, _JSON, tokens=tokens)
