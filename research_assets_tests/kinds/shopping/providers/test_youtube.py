from dataclasses import replace
from datetime import UTC, datetime

import pytest

from research_assets.kinds.shopping.providers.youtube import fetch_transcript, search_videos
from research_assets.kinds.shopping.reading.captions import Captions
from research_assets_tests.support.servers import Response, closed_port_url
from research_assets_tests.support.services import Video, YouTube, stand_in_web

LINES = ["[Music]", "it's quiet & quick", "but the tank\nis small"]
SPOKEN = [(4, "it's quiet & quick"), (8, "but the tank is small")]
REVIEW = Video("Kelvo Brisa review", LINES, description="Six weeks with it.", id="kelvo-Br_01")


@pytest.fixture
def web():
    with stand_in_web() as proxy:
        yield proxy


@pytest.fixture
def youtube(web):
    return YouTube(web, [replace(REVIEW)])


def said(captions):
    return [(chunk.start_s, chunk.text) for chunk in captions.chunks]


def test_a_search_gives_each_video_with_its_details(new_access, youtube):
    (found,) = search_videos(new_access(), "kelvo café: #1").value
    video = found.about("brisa")
    assert youtube.searches == ["kelvo café: #1"]
    assert (video.title, video.channel, found.description) == (
        "Kelvo Brisa review",
        "Bench Notes",
        "Six weeks with it.",
    )
    assert (video.url, video.duration_s, video.view_count) == (
        "https://www.youtube.com/watch?v=kelvo-Br_01",
        581,
        48200,
    )
    assert datetime.now(UTC).year - video.published_at.year in (1, 2, 3)


def test_streams_channels_playlists_and_bad_ids_are_left_out(new_access, youtube):
    youtube.videos += [Video("Kelvo launch", live=True), Video("Kelvo odd", id="../../other"), REVIEW]
    youtube.other_results = [
        {"channelRenderer": {"channelId": "UC" + "a" * 22, "title": {"simpleText": "Kelvo"}}},
        {"playlistRenderer": {"playlistId": "PLaaaaaaaaa", "title": {"simpleText": "Kelvo clips"}}},
    ]
    assert [video.video_id for video in search_videos(new_access(), "kelvo").value] == [REVIEW.id]


def test_a_title_with_a_lone_surrogate_is_cleaned(new_access, youtube):
    youtube.videos = [Video("Kelvo \ud83d\0 test")]
    assert search_videos(new_access(), "kelvo").value[0].title == "Kelvo test"


@pytest.mark.parametrize(
    ("fault", "status"),
    [(None, "empty"), (Response(429), "blocked"), (Response(503), "retry"), (Response(body="<p>Log in</p>"), "retry")],
)
def test_a_search_that_fails_is_never_called_empty(new_access, youtube, fault, status):
    youtube.fault = fault
    answer = search_videos(new_access(), "unheard")
    assert (answer.entry.status, answer.value) == (status, [])


def test_a_transcript_is_cleaned_and_can_be_read_back_from_evidence(new_access, youtube):
    access = new_access()
    answer = fetch_transcript(access, REVIEW.id, language="en")
    assert (answer.value.source, said(answer.value)) == ("youtube_transcript_api", SPOKEN)
    assert Captions.model_validate_json(access.evidence.body(answer.entry)) == answer.value


@pytest.mark.parametrize(("formats", "source"), [({"srv1"}, "youtube_transcript_api"), ({"json3"}, "yt_dlp")])
@pytest.mark.parametrize(
    ("tracks", "language", "kind"),
    [(("de", "a.en", "en-GB"), "en-GB", None), (("fr", "a.es"), "es", "asr")],
    ids=["written before automatic", "spoken before translated"],
)
def test_either_library_takes_the_best_track(new_access, youtube, formats, source, tracks, language, kind):
    youtube.formats, youtube.videos[0].tracks = formats, tracks
    captions = fetch_transcript(new_access(), REVIEW.id, language="en").value
    assert (captions.source, captions.language, said(captions)) == (source, language, SPOKEN)
    assert (youtube.caption_requests[-1].get("kind"), youtube.caption_requests[-1].get("tlang")) == (kind, None)


@pytest.mark.parametrize(
    ("changes", "status", "reason"),
    [
        ({"lines": []}, "empty", "no captions"),
        ({"id": "another-one"}, "give_up", "unavailable"),
    ],
)
def test_a_video_without_a_transcript_says_why(new_access, youtube, changes, status, reason):
    youtube.videos = [replace(REVIEW, **changes)]
    answer = fetch_transcript(new_access(), REVIEW.id, language="en")
    assert (answer.entry.status, answer.value) == (status, None)
    assert reason in answer.entry.reason


def test_captions_that_need_a_token_are_blocked_and_not_missing(new_access, youtube):
    youtube.captions_need_token = True
    entry = fetch_transcript(new_access(), REVIEW.id, language="en").entry
    assert (entry.status, entry.reason) == ("blocked", "YouTube gives these captions only to a browser")


def test_empty_caption_files_deserve_another_try(new_access, youtube):
    youtube.formats = set()
    entry = fetch_transcript(new_access(), REVIEW.id, language="en").entry
    assert (entry.status, entry.retryable) == ("retry", True)


def test_the_first_block_stops_transcripts_but_not_searches(new_access, youtube, web):
    youtube.captions_blocked = True
    access = new_access()
    assert fetch_transcript(access, REVIEW.id, language="en").entry.status == "blocked"
    sent = len(web.requests)
    second = fetch_transcript(access, "another-one", language="en").entry
    assert (second.status, second.reason, len(web.requests)) == ("not_sent", "YouTube blocked this address", sent)
    assert len(search_videos(access, "kelvo").value) == 1


def test_a_bad_id_is_never_sent(new_access, youtube, web):
    assert fetch_transcript(new_access(), "x&list=1", language="en").entry.status == "give_up"
    assert web.requests == []


@pytest.mark.parametrize(
    "ask",
    [lambda access: search_videos(access, "kelvo"), lambda access: fetch_transcript(access, REVIEW.id, language="en")],
    ids=["search", "transcript"],
)
class TestSearchAndTranscriptAlike:
    def test_a_dripping_reply_is_given_up_on(self, new_access, youtube, web, ask):
        youtube.fault = lambda _request: Response(body=web.drip())
        entry = ask(new_access(request_timeout_s=0.1)).entry
        assert (entry.reason, entry.stops_provider) == ("YouTube took too long to answer", False)

    def test_a_dead_network_is_named(self, new_access, web, monkeypatch, ask):
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, closed_port_url())
        assert ask(new_access()).entry.reason.startswith("the network cannot be reached")

    def test_a_replay_gives_the_same_without_asking(self, new_access, youtube, web, ask):
        live = ask(new_access()).value
        sent = len(web.requests)
        assert live
        assert (ask(new_access(replaying=True)).value, len(web.requests)) == (live, sent)


def test_yt_dlp_is_tried_when_the_first_library_is_refused(new_access, youtube):
    youtube.videos = [replace(REVIEW, playability={"status": "UNPLAYABLE", "reason": "Confirm you're not a bot"})]
    assert fetch_transcript(new_access(), REVIEW.id, language="en").value.source == "yt_dlp"


def test_the_captions_of_a_dub_are_not_taken_for_the_original(new_access, youtube):
    youtube.videos = [replace(REVIEW, tracks=("a.ar", "a.en", "de"))]
    assert fetch_transcript(new_access(), REVIEW.id, language="en").value.language == "de"


def test_a_search_names_the_missions_language(new_access, youtube, web):
    search_videos(new_access(), "kelvo", "es")
    assert web.requests[-1].json["context"]["client"]["hl"] == "es"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            '{"events": [{"tStartMs": 1500, "segs": [{"utf8": "so"}, 3, {"utf8": " loud\\ud800"}]}, 4]}',
            [(1.5, "so loud")],
        ),
        ('{"events": [{"tStartMs": "x", "segs": [{"utf8": "no time"}]}, {"tStartMs": 1e99}]}', None),
        ("<p>Log in", None),
        ("[" * 50_000, None),
    ],
    ids=["stray values", "no times", "markup", "deep nesting"],
)
def test_a_caption_file_gives_only_its_sound_lines(new_access, youtube, web, body, lines):
    web.routes["www.youtube.com/api/timedtext"] = lambda request: Response(body=body * ("fmt" in request.query))
    answer = fetch_transcript(new_access(), REVIEW.id, language="en")
    assert (answer.entry.status, answer.value and said(answer.value)) == ("ok" if lines else "retry", lines)
