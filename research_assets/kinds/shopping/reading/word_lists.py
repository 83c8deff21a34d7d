"""Shopping's word lists, in `data/`."""

from research_assets.text.word_lists import WordLists

_LISTS = WordLists("research_assets.kinds.shopping.reading")
data_file, words, word_pattern = _LISTS.data_file, _LISTS.words, _LISTS.word_pattern
