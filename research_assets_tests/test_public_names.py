"""Every public name of the last release, written out. A rename or a removal fails here, and an addition does not.

Add to these lists at each release. Never take from them.
"""

import inspect
import re

import dagster as dg
import pytest

from research_assets import api, schema
from research_assets.definitions import defs
from research_assets_tests.support.servers import Response, closed_port_url

# Arguments in their order, then flags.
VERBS = {
    "run": "query --id --set --task --from --summary --max-paid-calls --wait --json",
    "demo": "--json",
    "ui": "--port",
    "list": "--json",
    "show": "mission --json",
    "resume": "mission --only --skip --set --json",
    "cancel": "mission --json",
    "refresh": "mission --due --rediscover --json",
    "watch": "mission --every --below --json",
    "unwatch": "mission --json",
    "diff": "mission other --json",
    "replay": "mission --out --json",
    "verify": "mission --json",
    "export": "mission --out --json",
    "validate": "mission_or_file --json",
    "schema": "--name --md --json",
    "doctor": "--json",
    "explain": "--query --url --json",
    "worker": "--concurrency",
}

# The parameters that may be given by position, in their order, and those given by name only.
FUNCTIONS = {
    "judge_sentences": ("texts", "category language"),
    "parse_query": ("text", "today default_currency"),
    "read_page": ("html url query", "content_type"),
    "same_item": ("a b", "context"),
}
API_MODELS = "Item Opinion Page ParsedQuery"

MODELS = {
    "Candidate": "id name aliases category confidence found_rank source_ids mentions urls metadata",
    "CandidateList": "schema_version mission_id created_at partial gaps candidates sources",
    "Chunk": "start_s duration_s text",
    "Conversion": "amount currency rate rate_date",
    "Decision": "phase kind name reason",
    "Edit": "artifact action path value",
    "Edits": "schema_version mission_id created_at edits",
    "Failure": "phase url reason retryable",
    "Finding": "constraint status quote",
    "Gap": "what reason remedy retryable url",
    "Item": "name prices ratings pros cons passages features reviews url address",
    "Manifest": "schema_version mission_id created_at searches kept dropped failures usage versions",
    "Mention": "source_id position listed ranked editorial focus own_site",
    "MissionConfig": (
        "allow_partial max_candidates region exclude_sites weights max_paid_calls max_synthesis_tokens sample_web"
    ),
    "Narrative": "candidate_id summary source_ids highlights caveats",
    "Opinion": "sentiment topics",
    "Page": "url kind title language country site_name published modified text items subject",
    "ParsedQuery": (
        "topic category language location period start_date end_date adults children child_ages rooms seats "
        "budget_min budget_max budget_currency budget_per constraints named_items excluded_items assumptions"
    ),
    "PhaseRecord": (
        "code state attempts started_at finished_at summary error retryable switched_off inputs output written "
        "generated replacing"
    ),
    "Phases": "schema_version mission_id created_at phases reported reported_before",
    "PlannedSearches": "candidates reviews prices videos",
    "Price": "amount currency per quote kind seller in_stock plan billing",
    "PriceSeries": "candidate_id per current current_snapshot_id min max median trend snapshots sources",
    "PriceSnapshot": (
        "id amount currency per kind state observed_at last_seen_at source_id quote seller country in_stock check_in "
        "check_out plan billing converted"
    ),
    "Prices": "schema_version mission_id created_at partial gaps currency stay series former_series",
    "Quote": "text source_id",
    "Ranking": (
        "schema_version mission_id created_at entries pick runner_up budget_choice close_call decisive_sites "
        "explanation"
    ),
    "RankingEntry": "candidate_id name rank score parts verdicts sites check_price_url passages",
    "Rating": "value scale count quote",
    "ReviewSummary": (
        "candidate_id total_reviews average_rating rating_scale ratings sentiment topics pros cons findings sources"
    ),
    "Reviews": "schema_version mission_id created_at partial gaps summaries sentiment_models",
    "ScorePart": "name value weight known detail",
    "SearchRecord": "phase kind provider query status",
    "SentimentCounts": "positive neutral negative",
    "SiteRating": "site value scale count source_id quote",
    "Source": "id url depth site title provider published_at retrieved_at content_type evidence",
    "Statement": "text source_ids",
    "Stay": "check_in check_out adults child_ages rooms assumptions",
    "Synthesis": "schema_version mission_id created_at partial gaps summaries model tokens_used dropped_statements",
    "Task": "schema_version mission_id created_at raw_query parsed config searches",
    "Topic": "topic count sentiment positive negative quote",
    "Transcript": "video_id url title candidate_ids language source retrieved_at evidence chunks full_text",
    "Transcripts": "schema_version mission_id created_at partial gaps transcripts",
    "Usage": "searches pages paid_calls credits tokens",
    "UserReview": "text rating author published",
    "Verdict": "constraint status leaning reason quote",
    "Video": "candidate_id video_id title channel url published_at duration_s view_count relevance_score transcribe",
    "VideoPassage": "video_id start_s url text",
    "VideoResults": "schema_version mission_id created_at partial gaps results",
    "Watch": (
        "schema_version mission_id created_at every below last_attempt_at failures alerted_pick alerted_prices "
        "alerted_failure"
    ),
    "Weights": "agreement rating sentiment fit",
}

# With RESEARCH_HOME, RESEARCH_NOTIFY, RESEARCH_BROKER_URL and RESEARCH_DATABASE_URL, which have a test each.
CHECKED_SETTINGS = (
    "RESEARCH_SEARCH_PROVIDERS RESEARCH_SEARXNG_URL RESEARCH_LLM_URL RESEARCH_REGION RESEARCH_YOUTUBE "
    "RESEARCH_ALLOW_PRIVATE_HOSTS RESEARCH_REQUEST_TIMEOUT_S"
)
SENT_SETTINGS = (
    "TAVILY_API_KEY SERPAPI_API_KEY PERPLEXITY_API_KEY RESEARCH_PERPLEXITY_MODEL RESEARCH_LLM_MODEL "
    "RESEARCH_LLM_API_KEY"
)

CHECKS_OF_ASSETS = {
    "task": "searches_planned",
    "candidates": "complete sites_agree",
    "reviews": "complete",
    "prices": "complete most_priced",
    "youtube_search": "complete",
    "transcripts": "complete",
    "ranking": "has_pick",
    "synthesis": "complete grounded",
    "report": "verified",
}
JOBS = "new_mission mission refresh rediscover"
SCHEDULE, SENSOR, PARTITIONS = "refresh_watched", "sync_missions", "missions"
LAUNCHER_CONFIG = {"query": "quiet kettle", "watch_every": "1d", "alert_below": 50.0, "options": ["max_candidates=5"]}


def missing(released, present):
    return [name for name in released.split() if name not in present]


def flags_in(help_text):
    return re.findall(r"(?:^  |, )(--?[a-z-]+)", help_text.partition("\nOptions:")[2], re.MULTILINE)


def test_the_command_keeps_its_own_flags(research):
    assert missing("--version -h --help", flags_in(research("--help").stdout)) == []


@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_keeps_its_arguments_and_flags(research, verb):
    help_text = research(verb, "--help").stdout
    arguments = re.findall(r"\w+", help_text.partition("[OPTIONS]")[2].partition("\n")[0].lower())
    released = [name for name in VERBS[verb].split() if not name.startswith("-")]

    assert arguments[: len(released)] == released
    assert missing(VERBS[verb], released + flags_in(help_text)) == []


def test_the_modules_keep_their_exports():
    for module, names in ((api, [*FUNCTIONS, *API_MODELS.split()]), (schema, ["SCHEMA_VERSION", *MODELS])):
        assert [name for name in names if name not in module.__all__ or not hasattr(module, name)] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_keeps_its_parameters(name):
    positional, by_name = (names.split() for names in FUNCTIONS[name])
    signature = inspect.signature(getattr(api, name))
    given = {parameter: parameter for parameter in positional + by_name}

    assert signature.bind(**given).arguments == given
    assert signature.bind(*positional, **{parameter: parameter for parameter in by_name}).arguments == given


@pytest.mark.parametrize("name", MODELS)
def test_a_model_keeps_its_fields(name):
    model = getattr(schema, name)
    assert missing(MODELS[name], {*model.model_fields, *model.model_computed_fields}) == []


@pytest.mark.parametrize("variable", CHECKED_SETTINGS.split())
def test_a_setting_is_still_checked(research, variable):
    research.environment |= {"RESEARCH_LLM_MODEL": "invented", variable: "?"}
    assert variable in research("list", code=2).stderr


def test_keys_and_model_names_still_reach_their_providers(research, web):
    web.proxy.routes["*"] = Response(400)
    values = {variable: f"invented-{number}-value" for number, variable in enumerate(SENT_SETTINGS.split())}
    research.environment |= values | {"RESEARCH_SEARCH_PROVIDERS": "tavily,google"}
    research("doctor", code=None)
    research.environment["RESEARCH_LLM_URL"] = "https://llm.example/v1"
    research("doctor", code=None)

    assert [variable for variable, value in values.items() if value not in str(web.proxy.requests)] == []


def test_the_home_setting_still_says_where_missions_are(research, mission, tmp_path):
    research.environment["RESEARCH_HOME"] = str(tmp_path / "another")
    assert research.json("list") == []


def test_the_notify_setting_still_turns_alerts_on(research):
    research.environment["RESEARCH_NOTIFY"] = "json://alerts.example"
    assert next(c["state"] for c in research.json("doctor")["checks"] if c["subject"] == "alerts") != "off"


def test_the_broker_setting_still_needs_the_database_setting(research):
    research.environment["RESEARCH_BROKER_URL"] = closed_port_url().replace("http", "redis")
    assert "RESEARCH_DATABASE_URL" in research("list", code=2).stderr
    research.environment["RESEARCH_DATABASE_URL"] = closed_port_url().replace("http", "postgresql")
    assert research.json("list") == []


@pytest.mark.parametrize("asset", CHECKS_OF_ASSETS)
def test_an_asset_keeps_its_key_checks_and_partitions(asset):
    node = defs.resolve_asset_graph().get(dg.AssetKey(asset))
    assert missing(CHECKS_OF_ASSETS[asset], {key.name for key in node.check_keys}) == []
    assert node.partitions_def.name == PARTITIONS


def test_the_jobs_schedule_and_sensor_keep_their_names():
    repository = defs.get_repository_def()
    assert missing(JOBS, {job.name for job in repository.get_all_jobs()}) == []
    assert repository.has_schedule_def(SCHEDULE)
    assert repository.has_sensor_def(SENSOR)


def test_the_launcher_keeps_its_config_keys():
    assert dg.validate_run_config(defs.resolve_job_def("new_mission"), LAUNCHER_CONFIG)
