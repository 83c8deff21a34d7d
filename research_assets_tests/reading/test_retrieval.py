import pytest

from research_assets.providers.encoders.catalog import EMBEDDER
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.chunks import TextChunk
from research_assets.reading.index import ChunkedDocument, PassageIndex
from research_assets.reading.retrieval import Retriever
from research_assets_tests.support.local_models import real_model


def test_a_small_folders_unrelated_file_is_not_weighed_but_a_paraphrase_is():
    real_model(EMBEDDER)
    files = {
        "a": "Bicycles are parked in the basement.",
        "b": "Cyclists leave their bikes beside the garage.",
        "c": "Omar has asthma, and sees his doctor on Mondays.",
    }
    documents = [
        ChunkedDocument(f"file:///{name}", name, name, "text/plain", "", [TextChunk("", [], text, [])])
        for name, text in files.items()
    ]
    retriever = Retriever("Where can I park my bicycle?", PassageIndex(documents), LocalModels())
    assert sorted(retriever.first()) == [0, 1]


def found(question, *sections):
    """The texts in order, by words alone, and whether they answer."""
    documents = [
        ChunkedDocument(f"https://a.example/{at}", heading, str(at), None, "", [TextChunk("", [heading], text, [])])
        for at, (heading, text) in enumerate(sections)
    ]
    retriever = Retriever(question, PassageIndex(documents), None)
    picks = retriever.pick(retriever.first(), 5, 0)
    return [sections[pick.place][1] for pick in picks], retriever.is_answered(picks)


def test_a_pages_own_words_go_before_those_that_other_pages_repeat():
    shared, own = "Read the manual before you descale.", "Descale it with citric acid."
    texts, _ = found("How do I descale my kettle?", ("Kettle", shared), ("Iron", shared), ("Kettle", own))
    assert texts[:2] == [own, shared]


@pytest.mark.parametrize("spelling", ["long-life", "long life", "longlife"])
def test_a_word_that_lost_its_hyphen_is_found_under_each_spelling(spelling):
    milk = "The galley stocks longlife milk."
    assert found(f"What is {spelling}?", ("Galley", milk), ("Deck", "Ropes are coiled.")) == ([milk], True)
