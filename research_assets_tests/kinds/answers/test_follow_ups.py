import shutil
from pathlib import Path

import pytest

from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import Answer
from research_assets.kinds.answers.references import Conversation, Turn, understand
from research_assets.service.asking import read_follow_up
from research_assets.service.listing import overviews, thread_of
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.direct import ask

pytestmark = pytest.mark.lengthy

STORED = Path(__file__).parents[2] / "stored_missions/format-1-1de1b5c"
KETTLES = ["Brenna Quiet 2", "Okto Steel K7", "Wend Mini"]


def stored(name, settings):
    return RunDir(shutil.copytree(STORED / name, settings.runs_dir / name))


def answer_in(mission, question, settings):
    return results_of(ask(question, settings, mission.path).run_dir)[Answer]


@pytest.mark.parametrize(
    ("earlier", "question", "meant"),
    [
        ("", "How loud is it?", "How loud is Brenna Quiet 2?"),
        ("", "How loud is the second one?", "How loud is Okto Steel K7?"),
        ("", "What does the last kettle cost?", "What does Wend Mini cost?"),
        ("", "Is the third quieter than #1?", "Is Wend Mini quieter than Brenna Quiet 2?"),
        ("", "Does number 2 have a filter?", "Does Okto Steel K7 have a filter?"),
        ("", "What is the runner-up's warranty?", "What is Okto Steel K7's warranty?"),
        ("", "How do the first two differ?", "How do Brenna Quiet 2 and Okto Steel K7 differ?"),
        ("", "How long does it take to boil a litre?", "How long does Brenna Quiet 2 take to boil a litre?"),
        ("", "Is it easy to clean?", "Is Brenna Quiet 2 easy to clean?"),
        ("Does the okto have a filter?", "What is its capacity?", "What is Okto Steel K7's capacity?"),
        ("Is the Wend heavy?", "Is the Okto louder than it?", "Is the Okto louder than Wend Mini?"),
        ("", "Is there a smell in the first week?", None),
        ("", "Do they leak in the first two years?", None),
        ("", "Is it true that steel is louder?", None),
        ("", "Does the Okto keep its heat?", None),
        ("", "Which kettle stops when it is empty?", None),
    ],
)
def test_a_reference_to_a_ranking_is_replaced_by_the_rows_name(earlier, question, meant):
    talk = Conversation(KETTLES, [Turn(earlier, {}, "")] if earlier else [], ["kettle"], is_ranking=True, has_pick=True)
    assert understand(question, talk).question == (meant or question)


@pytest.mark.parametrize(
    ("earlier", "answer", "question", "meant"),
    [
        ("Who leads Project Tern?", "Ines Brook", "Where does she work?", "Where does Ines Brook work?"),
        ("Who leads Project Tern?", "Ines Brook", "Who is her deputy?", "Who is Ines Brook's deputy?"),
        ("Who leads Project Tern?", "Ines Brook", "When did it start?", "When did Project Tern start?"),
        ("Which firm cleans the hall?", "Mopwell", "What does it charge?", "What does Mopwell charge?"),
        ("When does the lease end?", "in May", "Who signed it?", "Who signed the lease?"),
        ("What is the mileage rate?", "30p", "When did it change?", "When did the mileage rate change?"),
        ("What is the mileage rate?", "30p", "Is it safe to delete the log?", None),
        ("What is the mileage rate?", "30p", "Who runs IT?", None),
        ("What is the mileage rate?", "30p", "Where does he work?", None),
    ],
)
def test_a_pronoun_means_what_the_last_question_was_about(earlier, answer, question, meant):
    assert understand(question, Conversation([], [Turn(earlier, {}, answer)])).question == (meant or question)


def test_a_row_that_the_mission_lacks_is_refused():
    with pytest.raises(BadInputError, match="has 3 rows"):
        understand("How loud is the fifth one?", Conversation(KETTLES, []))


def test_a_scans_follow_up_searches_its_abstracts_and_not_its_own_question(settings):
    scan = stored("demo-literature", settings)
    found = answer_in(scan, "Do street trees cool cities in summer?", settings)
    assert found.passages[0].url.startswith("https://doi.org/10.5555/")
    assert not any("Do street trees cool cities" in passage.text for passage in found.passages)

    about_one = answer_in(scan, "What did the second paper find?", settings)
    assert {passage.headings[0][:24] for passage in about_one.passages} == {"Which species cool best?"}


def test_follow_ups_form_a_thread_that_outlasts_its_mission(settings):
    hotels = stored("demo", settings)
    first = ask("Does the second hotel have a pool?", settings, hotels.path).run_dir
    assert read_follow_up("What does it cost?", hotels, settings).task.meanings == {"it": "Aparthotel Sol de Mentida"}
    second = ask("What is its price?", settings, first.path).run_dir

    thread = thread_of(hotels, settings)
    assert [each["as_typed"] for each in thread] == ["Does the second hotel have a pool?", "What is its price?"]
    assert all(each["answer"] for each in thread)
    assert {m["mission_id"]: m["follow_ups"] for m in overviews(settings)}["demo"] == thread
    assert any("184" in passage.text for passage in results_of(second)[Answer].passages)

    before = results_of(first)[Answer].passages
    shutil.rmtree(hotels.path)
    shutil.rmtree(settings.cache_dir)
    assert not run(RunOptions(first, refresh="refresh"), settings).error
    assert results_of(first)[Answer].passages == before
    assert not verify(results_of(first)).failed
    assert answer_in(first, "Is it near the beach?", settings).passages


def test_a_questions_follow_up_searches_all_of_its_files_and_names_one_that_changed(settings, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "lease.md").write_text("# Lease\n\nThe lease ends in May.")
    (notes / "keys.md").write_text("# Keys\n\nSpare keys hang behind the boiler.")
    lease = ask("When does the lease end?", settings, notes).run_dir
    assert "boiler" in answer_in(lease, "Where are the spare keys?", settings).passages[0].text

    (notes / "lease.md").write_text("# Lease\n\nThe lease ends in June.")
    found = answer_in(lease, "In which month does the lease end?", settings)
    assert ([gap.what for gap in found.unread], found.passages[0].text) == (
        ["The file lease.md"],
        "The lease ends in May.",
    )


def test_a_scans_it_is_not_its_first_paper():
    talk = Conversation(["Limes", "Planes"], [], is_ranking=True)
    assert understand("Is it safe?", talk).question == "Is it safe?"
    assert understand("Is this study large?", talk).question == "Is Limes large?"
