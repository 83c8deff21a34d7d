import json
import logging
from dataclasses import replace

import pytest

from research_assets.providers.completions import Prompt
from research_assets.providers.language_model import complete
from research_assets_tests.support.servers import Response, Server, closed_port_url
from research_assets_tests.support.services import CompatibleModel, Perplexity, stand_in_web

ANSWER = {"summary": "Quiet {and} quick."}
TEXT = json.dumps(ANSWER)
SCHEMA = {"type": "object", "properties": {"summary": {"type": "string"}}}
AT_ONCE = {"retry-after": "0"}


def ask(access, provider="llm", **changes):
    model = "perplexity/sonar" if provider == "perplexity" else CompatibleModel.MODEL
    usual = {"model": model, "instructions": "Sum up.", "data": "Évidence", "schema": SCHEMA, "max_output_tokens": 500}
    return complete(access, provider, Prompt(**usual | changes))


@pytest.fixture
def web():
    with stand_in_web() as proxy:
        yield proxy


@pytest.fixture
def local(web):
    with Server() as server:
        yield CompatibleModel(server, ANSWER)


@pytest.fixture
def perplexity(web):
    return Perplexity(web, ANSWER)


@pytest.fixture
def access(new_access, local):
    return new_access(llm_url=local.url, llm_model=local.MODEL, perplexity_api_key=Perplexity.KEY)


@pytest.mark.parametrize("provider", ["llm", "perplexity"])
class TestBothProviders:
    @pytest.fixture
    def model(self, provider, local, perplexity):
        return local if provider == "llm" else perplexity

    def test_the_answer_comes_with_its_tokens_and_replays(self, access, new_access, provider, model):
        answer = ask(access, provider)
        assert (answer.value, answer.entry.tokens) == (TEXT, 321)
        assert (ask(new_access(replaying=True), provider).value, len(model.asked)) == (TEXT, 1)

    def test_a_truncated_answer_fails_and_its_tokens_still_count(self, access, provider, model):
        model.truncated, model.answer = True, TEXT[:12]
        answer = ask(access, provider)
        assert (answer.value, answer.entry.status, answer.entry.tokens) == ("", "retry", 321)
        assert "RESEARCH_LLM_MAX_TOKENS" in answer.entry.remedy

    @pytest.mark.parametrize(
        ("fault", "reason"),
        [
            (Response(body="<p>Log in</p>"), "did not answer with JSON"),
            (Response.of_json({"status": "failed", "choices": 3}), "could not finish"),
            (Response(401), "refused the key"),
            (Response(429, headers=AT_ONCE), "limiting requests"),
            (Response(503, headers=AT_ONCE), "server error"),
            (Response.of_json({"error": {"message": "Bad role."}}, 400), "Bad role."),
            (Response(body=[b'{"cho'], headers={"Content-Length": "900"}), "cut its reply short"),
            (Response(body=b" " * 3_000_000), "more than the limit"),
        ],
        ids=lambda value: value if isinstance(value, str) else "",
    )
    def test_each_failure_is_named(self, access, provider, model, fault, reason):
        model.fault = fault
        answer = ask(access, provider)
        assert (answer.value, answer.entry.failed) == ("", True)
        assert reason in answer.entry.reason

    def test_a_dripping_reply_is_given_up_on(self, access, provider, model, web):
        model.fault = lambda _request: Response(body=web.drip())
        entry = ask(replace(access, settings=access.settings.model_copy(update={"llm_timeout_s": 0.3})), provider).entry
        assert ("took too long" in entry.reason, "RESEARCH_LLM_TIMEOUT_S" in entry.remedy) == (True, True)

    def test_without_its_setting_nothing_is_sent(self, new_access, provider, model):
        assert (ask(new_access(), provider).entry.status, model.asked) == ("needs_user", [])


def test_perplexity_gets_the_evidence_as_data_and_no_tools(access, perplexity):
    ask(access, "perplexity")
    sent = perplexity.asked[0].json
    assert (sent["instructions"], sent["input"], sent["store"], sent.get("tools")) == (
        "Sum up.",
        "Évidence",
        False,
        None,
    )
    assert (sent["max_output_tokens"], sent["response_format"]["json_schema"]["schema"]) == (500, SCHEMA)


def test_perplexity_is_asked_at_the_address_that_is_set(new_access, web, perplexity):
    web.routes["gateway.example/v1/responses"] = web.routes.pop("api.perplexity.ai/v1/responses")
    access = new_access(perplexity_api_key=Perplexity.KEY, perplexity_base_url="https://gateway.example/")
    assert ask(access, "perplexity").value == TEXT


def test_only_perplexity_counts_as_paid(new_access, local, perplexity):
    access = new_access(llm_url=local.url, llm_model=local.MODEL, perplexity_api_key=Perplexity.KEY, max_paid_calls=0)
    assert (ask(access, "perplexity").entry.status, ask(access).entry.status) == ("not_sent", "ok")


@pytest.mark.parametrize(
    "written",
    [f"```json\n{TEXT}\n```", f'<think>Say {{"a": 1}}?</think>\n{TEXT}', f"Hm {{}}.</think>Here: {TEXT} Enjoy!"],
)
def test_fences_and_thoughts_round_the_json_are_removed(access, local, written):
    local.answer = written
    assert ask(access).value == TEXT


@pytest.mark.parametrize("written", ["I cannot help.", "", "[1]", '<think>Say {"a": 1}', '{"a":' * 5000], ids=len)
def test_an_answer_that_is_no_json_object_fails(access, local, written):
    local.answer = written
    entry = ask(access).entry
    assert (entry.reason, entry.tokens) == ("the model's answer was not a JSON object", 321)


@pytest.mark.parametrize("rejects", [{"json_schema"}, {"json_schema", "json_object", "max_tokens"}], ids=len)
def test_a_server_that_rejects_options_is_asked_more_plainly(access, local, rejects):
    local.rejects = rejects
    assert (ask(access).value, len(local.asked)) == (TEXT, len(rejects) + 1)
    sent = local.asked[-1].json
    assert json.dumps(SCHEMA) in sent["messages"][0]["content"]
    assert sent.get("max_tokens", sent.get("max_completion_tokens")) == 500


def test_sampling_and_thinking_are_turned_off(access, local):
    ask(access)
    assert (local.asked[0].json["temperature"], local.asked[0].json["reasoning_effort"]) == (0, "none")


@pytest.mark.parametrize(
    ("option", "message", "kept"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0.", "reasoning_effort"),
        ("reasoning_effort", "Unrecognized request argument: reasoning_effort", "temperature"),
        ("reasoning_effort", 'invalid think value: "none"', "temperature"),
        ("max_tokens", "'max_tokens' is too large. This model's maximum context length is 4096.", "temperature"),
    ],
)
def test_only_the_option_that_a_server_refuses_is_left_out(access, local, option, message, kept):
    answer = Response.of_json({"choices": [{"message": {"content": TEXT}}]})
    local.fault = lambda r: Response.of_json({"error": {"message": message}}, 400) if option in r.json else answer
    assert (ask(access).value, len(local.asked)) == (TEXT, 2)
    assert (kept in local.asked[1].json, local.asked[1].json["response_format"]["type"]) == (True, "json_schema")


@pytest.mark.parametrize("status", [400, 500, 200])
def test_after_a_context_error_the_next_run_asks_again(access, new_access, local, status):
    local.fault = Response.of_json({"error": "The request exceeds the available context size."}, status, AT_ONCE)
    entry = ask(access).entry
    assert (entry.code, "larger context" in entry.remedy) == ("too_long", True)
    local.fault = None
    assert ask(new_access(llm_url=local.url, llm_model=local.MODEL)).value == TEXT


@pytest.mark.parametrize(
    ("tokens", "context", "server"),
    [
        (9000, 4096, ""),
        (4100, 4096, ""),
        (3010, 3000, ""),
        (3340, 3333, "fp_ollama"),
        (4096, 8192, ""),
        (4095, 4096, ""),
        (3900, 4096, ""),
        (3300, 3333, "fp_ollama"),
    ],
)
def test_an_answer_is_refused_only_if_the_prompt_was_truncated(access, local, tokens, context, server):
    data = "shade " * (tokens - 500)

    def complete(request):
        usage = {"prompt_tokens": min(context, tokens + len(request.json["messages"][1]["content"]) - len(data))}
        return Response.of_json(
            {"choices": [{"message": {"content": TEXT}}], "usage": usage, "system_fingerprint": server}
        )

    local.fault = complete
    answer = ask(access, data=data)
    assert (answer.value, answer.entry.code) == ((TEXT, None) if tokens < context else ("", "too_long"))


def test_tokens_are_estimated_when_none_are_reported(access, local):
    local.tokens = None
    assert 1000 < ask(access, data="word " * 800).entry.tokens < 1100


def test_an_unknown_model_names_the_setting(access):
    assert "RESEARCH_LLM_MODEL" in ask(access, model="absent").entry.remedy


def test_a_server_that_is_not_running_is_named(new_access):
    assert "is down" in ask(new_access(llm_url=closed_port_url(), llm_model="any")).entry.reason


def test_the_users_openai_variables_never_reach_the_server(access, local, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private")
    ask(access)
    assert "private" not in str(local.asked[0].headers)
    assert "authorization" not in local.asked[0].headers


@pytest.mark.parametrize(
    ("login", "key", "header"),
    [("", "hush-hush", "Bearer hush-hush"), ("me:hush-hush@", None, "Basic bWU6aHVzaC1odXNo")],
)
def test_our_own_key_or_login_is_sent_and_not_logged(new_access, local, caplog, login, key, header):
    caplog.set_level(logging.DEBUG)
    ask(new_access(llm_url=local.url.replace("//", f"//{login}"), llm_model=local.MODEL, llm_api_key=key))
    assert local.asked[0].headers["authorization"] == header
    assert "hush-hush" not in caplog.text


def test_a_bare_local_address_gets_the_usual_path_and_no_proxy(new_access, local, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name)
    assert ask(new_access(llm_url=local.url.removesuffix("/v1"), llm_model=local.MODEL)).value == TEXT


def test_an_answer_among_the_thoughts_is_found_and_the_token_limit_can_be_set(new_access, local):
    message = {"content": "", "reasoning_content": 'Let me see. {"summary": "Quiet."}'}
    local.fault = Response.of_json({"choices": [{"message": message, "finish_reason": "stop"}]})
    answer = ask(new_access(llm_url=local.url, llm_model=local.MODEL, llm_max_tokens=9000))
    assert (answer.value, local.asked[0].json["max_tokens"]) == ('{"summary": "Quiet."}', 9000)


def test_a_spent_quota_is_not_taken_for_throttling(access, local):
    local.fault = Response.of_json({"error": {"code": "insufficient_quota"}}, 429, {"retry-after": "0"})
    assert ask(access).entry.status == "needs_user"


def test_a_query_in_the_servers_address_is_kept(new_access, local):
    assert ask(new_access(llm_url=f"{local.url}?api-version=1", llm_model=local.MODEL)).value == TEXT
    assert local.asked[0].query == {"api-version": "1"}
