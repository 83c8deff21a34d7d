"""What differs between hotels, restaurants, products, software and services, from `data/categories.toml`."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from research_assets.kinds.shopping.models.base import Category, Per
from research_assets.kinds.shopping.reading.word_lists import data_file


@dataclass(frozen=True)
class CategoryTraits:
    topics: list[str]
    units: list[Per]
    searches: dict[str, dict[str, list[str]]]
    local: bool = False
    google: Literal["hotels", "shopping"] | None = None

    @property
    def priced_by_stay(self) -> bool:
        return "night" in self.units

    def search_templates(self, purpose: str, language: str) -> list[str]:
        return self.searches.get(language, self.searches["en"])[purpose]


@cache
def traits_of(category: Category) -> CategoryTraits:
    return CategoryTraits(**data_file("categories")[category])
