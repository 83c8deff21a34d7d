import pytest

from research_assets.kinds.shopping.models.videos import Chunk, Video
from research_assets.kinds.shopping.reading.videos import passages_about, video_relevance

NAMES = ["Kelvo Brisa 2"]
FILLER = ["then we carried the box up the stairs", "and put it on the table by the window"] * 3
PRAISE = ["the steam is excellent and the cup", "comes out wonderful every single morning", "so overall i recommend it"]
COMPLAINT = ["the tray is flimsy and the pump", "is terribly noisy when it starts", "which is my one real complaint"]


def relevance(title, names=NAMES, description="", **changes):
    usual = {"channel": "Bench Notes", "duration_s": 600, "view_count": 20_000, "relevance_score": 0}
    return video_relevance(
        Video(candidate_id="", video_id="", url="", title=title, **usual | changes), description, names
    )


def timed(*parts):
    lines = [line for part in parts for line in part]
    return [Chunk(start_s=i * 4 + 0.6, duration_s=4, text=line) for i, line in enumerate(lines)]


@pytest.mark.parametrize(
    "title",
    [
        "Kelvo Brisa 2 review: six months later",
        "Kelvo Brisa 2 Brutally Honest Review",
        "Kelvo Brisa 2 review (NOT sponsored)",
        "Kelvo Brisa 2 Langzeittest",
        "Análisis de la Kelvo Brisa 2",
        "Kelvo Brisa 2 : mon avis",
        "Kelvo Brisa 2 unboxing, setup and review",
    ],
)
def test_an_independent_review_scores_high(title):
    assert relevance(title) > 0.9


@pytest.mark.parametrize(
    "title",
    [
        "Kelvo Brisa review",
        "Kelvo Brisa 3 review",
        "Kelvo Brisa 2 Pro review",
        "Kelvo Brisa 2 Impulse review",
        "Best cover for the Kelvo Brisa 2",
        "Kelvo Brisa 3 vs the rest",
        "",
    ],
)
def test_another_model_scores_nothing_whatever_its_description_says(title):
    assert relevance(title, description="How does it compare with the Kelvo Brisa 2?") == 0


@pytest.mark.parametrize(
    ("title", "changes"),
    [
        ("Kelvo Brisa 2 unboxing", {}),
        ("Kelvo Brisa 2 review #shorts", {}),
        ("Kelvo Brisa 2 review", {"duration_s": 45}),
        ("Kelvo Brisa 2 review", {"channel": "Kelvo Deutschland"}),
        ("Kelvo Brisa 2 review", {"channel": "KelvoUSA"}),
        ("Kelvo Brisa 2 review", {"description": "Paid partnership with Kelvo."}),
        ("Introducing the Kelvo Brisa 2", {}),
        ("How to descale the Kelvo Brisa 2", {}),
        ("The best espresso machines", {"description": "1. Kelvo Brisa 2"}),
    ],
)
def test_a_little_watched_review_beats_a_famous_lesser_video(title, changes):
    assert 0 < relevance(title, view_count=10**7, **changes) < relevance("Kelvo Brisa 2 review", view_count=40)


def test_a_place_after_a_hotels_name_makes_no_other_hotel():
    assert relevance("Casa Lumbre Portugal review", ["Casa Lumbre"]) > 0.9


def test_missing_details_still_give_a_score():
    assert 0.5 < relevance("Kelvo Brisa 2 review", channel="", duration_s=None, view_count=None) < 1


def test_passages_are_whole_lines_and_verdicts_come_first():
    chunks = timed(FILLER, PRAISE, FILLER, FILLER, COMPLAINT, FILLER)
    passages = passages_about(chunks, NAMES, dedicated=True)[:2]
    passages.sort()
    assert [" ".join(PRAISE) in passages[0][1], " ".join(COMPLAINT) in passages[1][1], len(passages)] == [True, True, 2]
    for start_s, text, _ in passages:
        lines = [chunk.text for chunk in chunks[start_s // 4 :]]
        assert text in (" ".join(lines[:count]) for count in range(len(lines) + 1))
        assert 20 <= len(text.split()) <= 60


def test_in_a_video_of_several_items_a_passage_names_its_own():
    chunks = timed(
        ["the kelvo brisa 2 is next"], COMPLAINT, FILLER, FILLER, ["now the kelvo brisa 2 pro"], PRAISE, FILLER
    )
    ((start_s, text, _),) = passages_about(chunks, NAMES, dedicated=False)
    assert (start_s, "flimsy" in text) == (0, True)


def test_a_rivals_praise_that_comes_before_the_name_is_not_quoted():
    assert passages_about(timed(PRAISE, ["next comes the kelvo brisa 2"], FILLER), NAMES, dedicated=False) == []


@pytest.mark.parametrize(
    "lines",
    [
        [
            "hey guys welcome back to a wonderful day",
            "with an amazing and excellent machine",
            "please subscribe it is great",
        ],
        ["but first a word from our sponsor", *FILLER[:3], *PRAISE],
        [],
    ],
    ids=["greeting", "sponsor", "nothing judged"],
)
def test_greetings_sponsors_and_plain_narration_are_not_quoted(lines):
    assert passages_about(timed(lines, FILLER), NAMES, dedicated=True) == []


def test_a_german_verdict_is_found():
    lines = [
        "die Maschine ist wirklich sehr gut und",
        "der Schaum ist hervorragend, das ist auch",
        "mit der Zeit nicht anders, ich kann sie empfehlen.",
    ]
    assert passages_about(timed(lines), NAMES, dedicated=True) == [(0, " ".join(lines), True)]
