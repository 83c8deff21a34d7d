from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.names import best_spelling, group_names, same_item


def test_spellings_are_grouped_in_order_of_first_appearance():
    names = ["Dyson V15 Detect", "Base.Camp", "Dyson V12", "BaseCamp", "V15 Detect Vacuum", "dyson v15 detect"]
    assert group_names(names) == [[0, 4, 5], [1, 3], [2]]


def test_an_ambiguous_short_name_joins_neither_item():
    assert group_names(["Miralago", "Hotel Miralago", "Hostal Miralago"]) == [[0], [1], [2]]


def test_a_brand_and_a_product_word_are_both_optional():
    assert group_names(["Atlassian Loom", "Loom App", "Loom"]) == [[0, 1, 2]]


def test_an_umlaut_and_its_two_letters_are_one_group():
    assert group_names(["Müller", "Meller", "Mueller"]) == [[0, 2], [1]]


def test_the_context_joins_a_name_with_its_place():
    assert group_names(["Miralago Stresa", "Hotel Miralago"], context="hotel Stresa") == [[0, 1]]


def test_a_large_family_of_models_is_still_grouped():
    names = [spelling.format(n) for n in range(100, 400) for spelling in ("Kestrel Go {}", "KESTREL Go{} Speaker")]
    assert group_names(names) == [[i, i + 1] for i in range(0, 600, 2)]


@pytest.mark.parametrize(
    ("names", "best"),
    [
        (["DYSON V15 DETECT", "Dyson V15 Detect", "dyson v15 detect"], "Dyson V15 Detect"),
        (["V15 Detect", "V15 Detect", "Dyson V15 Detect"], "Dyson V15 Detect"),
        (["Dyson V15 Detect Cordless Vacuum, Gold"] * 2 + ["Dyson V15 Detect"], "Dyson V15 Detect"),
        (["Cafe Zephyr", "Café Zéphyr"], "Café Zéphyr"),
        (["BaseCamp", "Base.Camp", "Base.Camp"], "Base.Camp"),
        (["Tolliver", "Tolliver Moving & Storage"], "Tolliver Moving & Storage"),
        (["Tolliver Moving Inc", "Tolliver Moving"], "Tolliver Moving"),
        (["Tolliver Moving & Storage Co., Inc.", "Tolliver Moving"], "Tolliver Moving"),
        (["Kelvo Café Pro – Versatile Espresso Machine for Beginners"], "Kelvo Café Pro"),
        (["Kelvo – Versatile Espresso Machine"], "Kelvo – Versatile Espresso Machine"),
        (["Brindle Inn - Old Town Square"], "Brindle Inn - Old Town Square"),
        (["Talko chat", "Talko"], "Talko"),
        ([], ""),
    ],
)
def test_the_best_spelling_is_clean_complete_and_common(names, best):
    assert best_spelling(names) == best


WORDS = ["Sony", "Kestrel", "Hotel", "Hostal", "KX-200", "KX200", "Pro", "2", "Black", "for", "Case", "(", "&"]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join), max_size=10))
def test_each_name_is_in_one_group_whose_names_all_match(names):
    groups = group_names(names)
    assert sorted(i for group in groups for i in group) == list(range(len(names)))
    assert all(same_item(names[a], names[b]) for group in groups for a, b in combinations(group, 2))
