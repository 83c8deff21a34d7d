from research_assets.reading.documents import Block, ParsedDocument
from research_assets.reading.index import PassageIndex, chunked


def test_few_chunks_are_encoded_and_the_near_ones_lead_to_those_without_the_questions_words():
    texts = [f"disk filler{n}" for n in range(140)] + [f"other filler{n}" for n in range(2000)]
    texts += ["disk vacuum reclaims", "vacuum reclaims freelist", "freelist shrinks"]
    index = PassageIndex(
        [chunked(f"https://a.example/{n}", b"", None, ParsedDocument("T", [Block(t)])) for n, t in enumerate(texts)]
    )

    found = index.explore(index.words.scores(["disk"]), lambda batch: [0.1 if "filler" in t else 0.8 for t in batch])

    assert (len(found), sum(cosine == 0.8 for cosine in found.values())) == (300, 3)
