from typing import get_args

import pytest

from research_assets.kinds.shopping.models.base import Category, Per
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.schema import PlannedSearches


@pytest.mark.parametrize("category", get_args(Category))
def test_a_category_has_known_units_and_every_search_in_every_language(category):
    traits = traits_of(category)
    assert set(traits.units) <= set(get_args(Per))
    for searches in traits.searches.values():
        assert searches.keys() == PlannedSearches.model_fields.keys()
        assert all(
            ("{name}" in text) == (purpose != "candidates") for purpose in searches for text in searches[purpose]
        )


def test_a_language_without_searches_uses_the_english_ones():
    assert traits_of("hotel").search_templates("prices", "fi") == traits_of("hotel").search_templates("prices", "en")
