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
