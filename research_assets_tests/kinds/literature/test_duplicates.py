"""Which records are one paper."""

import pytest

from research_assets.kinds.literature.models.papers import Origin
from research_assets.kinds.literature.providers.service import new_paper
from research_assets.kinds.literature.reading.duplicates import merged

TITLE = "Lime trees and the heat of paved streets in summer"
A, B = {"doi": "10.5555/a"}, {"doi": "10.5555/b"}


def paper(title=TITLE, **fields):
    usual = {"authors": ["Okafor, Ada"], "year": 2019, "origins": [Origin(source="mine.ris", way="import")]}
    return new_paper(title, **usual | fields)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (A, {"title": f"{TITLE.upper()}.", "authors": ["Ada Okafor"]}),
        (A, A | {"title": f"{TITLE}: a trial", "year": 2020}),
        (A | {"title": "[Lime trees]"}, A | {"title": "Linden"}),
        ({"pmid": "7"}, {"pmid": "7", "year": 2020}),
        ({"title": f"{TITLE}, randomised"}, {"title": f"{TITLE}, randomized"}),
        ({"abstract": "It fell."}, {"abstract": "It fell", "year": 2020}),
        ({"doi": "10.1101/2018.01.02.3", "year": 2018}, A | {"title": f"{TITLE}: a trial"}),
        ({"doi": "10.21203/rs.3.rs-1/v1"}, {"doi": "10.21203/rs.3.rs-1/v2"}),
        ({"doi": "10.1002/central/cn-1"}, A),
        ({"title": "Limes", "authors": []}, {"title": "Limes", "authors": []}),
    ],
)
def test_two_records_of_one_paper_are_merged(one, other):
    assert len(merged([paper(**one), paper(**other)])) == len(merged([paper(**other), paper(**one)])) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (A, B),
        ({"pmid": "7"}, {"pmid": "8"}),
        ({}, {"year": 2020}),
        ({}, {"authors": ["Silva, M"]}),
        ({"volume": "3", "pages": "S12"}, {"volume": "3", "pages": "101-9"}),
        ({"title": f"{TITLE}. Part I"}, {"title": f"{TITLE}. Part II"}),
        ({"title": f"{TITLE}. Part 1", "type": "preprint"}, {"title": f"{TITLE}. Part 2"}),
        (A | {"type": "book-chapter"}, A | {"title": "Lime trees", "type": "book-chapter"}),
        (A, A | {"title": "Another abstract of that meeting"}),
        ({"title": "Editorial", "authors": [], "venue": "Air"}, {"title": "Editorial", "authors": [], "venue": "Soil"}),
    ],
)
def test_different_papers_stay_apart_and_answer_to_different_ids(one, other):
    first, second = merged([paper(**one), paper(**other), paper(**other), paper(**one)])

    assert first.id == paper(**one).id
    assert {first.id, *first.also_known_as}.isdisjoint({second.id, *second.also_known_as})


def test_a_namesake_keeps_its_id_when_the_papers_are_found_in_another_order():
    earlier = merged([paper(**A), paper(**B)])

    again = merged([*earlier[::-1], paper(**B), paper(**A)])

    assert {each.doi: each.id for each in again} == {each.doi: each.id for each in earlier}
    assert not [each.also_known_as for each in again if each.also_known_as]


def test_a_merged_paper_has_the_tags_and_notes_of_both():
    [both] = merged([paper(tags=["a"], notes=["Mine"]), paper(tags=["b", "a"], notes=["Yours"], volume="3")])

    assert (both.tags, both.notes, both.volume) == (["a", "b"], ["Mine", "Yours"], "3")
