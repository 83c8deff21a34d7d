"""The names that an article may be reviewing, from its headlines, data and prose. The scorer chooses among them."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from research_assets.kinds.shopping.reading.headlines import clauses, looks_like_name, reviewed_name, tidy
from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.roundups.setting import WordCases
from research_assets.kinds.shopping.reading.roundups.signals import spelling_signals
from research_assets.kinds.shopping.reading.roundups.spellings import name_words, proper_names
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.structured_data import string

_OF_SPELLING = ("lower_case_words", "only_section_words", "place_name", "model_code", "sounds_like_a_person")
_QUOTED = re.compile('[“„«"‘]([A-Z][^“”„«»"‘’]{2,60})[”“»"’]')
_ARTICLES = ("the", "der", "die", "das", "el", "la", "le")
_LONGEST_NAME = _MAX_FROM_PROSE = 8


def propose_subjects(regions: Regions) -> dict[str, Signals]:
    """Each name that the page may be about, with its signals."""
    document, prose = regions.document, regions.prose
    headlines = list(dict.fromkeys([regions.headline, document.own_title, document.meta.get("og:title", "")]))
    vocabulary = WordCases(prose.split("\n"))
    stated = string(regions.entity, "name") or ""
    reviewed = list(filter(None, map(reviewed_name, headlines)))
    runs = proper_names(prose, vocabulary.is_common, vocabulary.capitalized.get)
    in_prose = Counter(re.sub("['’]s$", "", run.name) for run in runs)
    spaced = [*headlines, regions.headline.replace("-", " "), re.sub(r"\W", " ", document.path)]
    marks = ((block.text, mark, span) for block in regions.own_blocks for mark, span in block.marks.items())
    italics = (text[a:b] for text, mark, (a, b) in marks if mark.tag in ("em", "i", "cite") and b - a < len(text) / 2)
    titles = Counter([*_QUOTED.findall(" | ".join(headlines)), *italics])
    sources = {
        "declared_as_the_subject": [reviewed_name(stated) or stated],
        "beside_a_review_word": [name.partition(", ")[0] for name in reviewed],
        "opens_the_headline": clauses(regions.headline)[:1],
        "set_as_a_works_title": [name for name, _ in titles.most_common(3)],
        "": [
            *(name for each in dict.fromkeys(spaced) for name in _shared_with(prose, each)),
            *(part for each in headlines for part in clauses(each)[:3]),
            *(run.name for run in proper_names(regions.headline, vocabulary.is_common, bool)),
            *(name for name, _ in in_prose.most_common(_MAX_FROM_PROSE)),
            *[name for name in in_prose if " " in name][:_MAX_FROM_PROSE],
        ],
    }
    found: dict[str, Signals] = {}
    for source, names in sources.items():
        for name in filter(looks_like_name, map(tidy, names)):
            if name.casefold() in (*words("ratings", "cue"), *words("subject", "function")):
                continue
            is_article = name.startswith("The ") and f"the {name[4:]}" in prose
            found.setdefault(name[4:] if is_article else name, {})[source] = 1
    said = {
        "in_the_reviewed_name": set(name_words(" ".join(reviewed))),
        "in_the_headline": set(name_words(regions.headline)),
        "in_the_title": set(name_words(" ".join(headlines[1:]))),
        "in_the_address": set(name_words(document.path)),
    }
    seen, uses = vocabulary.capitalized, {name: prose.count(name) for name in found}
    in_titles = said["in_the_headline"] | said["in_the_title"]
    titled = [name for name in found if uses[name] and in_titles.issuperset(name_words(name))]
    for name, signals in found.items():
        own, spelling = name_words(name) or ("",), spelling_signals(name, vocabulary)
        longer = sum(count for other, count in in_prose.items() if name in other != name)
        rival = next((count for other, count in in_prose.most_common(20) if set(own).isdisjoint(name_words(other))), 0)
        # After its first use, a name is often cut short.
        times = max(count for other, count in uses.items() if other in name)
        signals.pop("", None)
        # A headline in title case looks like one long name.
        is_name = uses[name] > 0 or "beside_a_review_word" in signals or "declared_as_the_subject" in signals
        signals |= {signal: spelling[signal] for signal in _OF_SPELLING}
        signals |= {signal: len(there.intersection(own)) / len(set(own)) for signal, there in said.items()}
        signals |= {
            "words_in_the_name": is_name * math.log(min(len(own), 5)),
            "times_in_the_prose": is_name * math.log1p(times),
            "lead_over_others": min(max(math.log((times + 1) / (rival + 1)), -1), 2),
            "after_an_article": any(f" {article} {name}" in regions.headline for article in _ARTICLES),
            "whole_in_the_prose": uses[name] > 0,
            "times_whole_in_the_prose": math.log1p(uses[name]),
            "last_word_in_the_prose": math.log1p(seen[own[-1]]),
            "words_unknown_to_the_prose": not uses[name] and sum(w.isalpha() for w in own[2:][-3:] if not seen[w]),
            "mostly_part_of_a_longer_name": longer / (longer + in_prose[name] + 1),
            "part_of_a_longer_name_in_the_titles": any(name in other != name for other in titled),
            "maker_alone": len(own) <= 2 and own[0] in listed("brands") and listed("brands").issuperset(own),
            "may_be_a_kind": not stated and (" " not in name or name.split()[-1].islower() or not uses[name]),
        }
    return found


def _shared_with(prose: str, headline: str) -> Iterator[str]:
    """The longest runs of a headline's words that the prose writes with capitals, in the prose's spelling."""
    folded = prose.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    tokens = re.findall(r"[\w&](?:[\w.+&/-]*[\w+])?:?", re.sub("['’]s\\b", "", headline.lower()))[: 4 * _LONGEST_NAME]
    covered = 0
    for start in range(len(tokens)):
        for end in range(min(start + _LONGEST_NAME, len(tokens)), max(start, covered), -1):
            run = " ".join(tokens[start:end]).rstrip(":")
            found = re.finditer(rf"(?<!\w){re.escape(run)}(?![\w-])", folded) if run in folded else ()
            uses = (prose[use.start() : use.end()].split() for use in found)
            use = next((use for use in uses if not (use[0].islower() or use[-1].islower())), None)
            if use and {tokens[start], tokens[end - 1]}.isdisjoint(words("subject", "function")):
                covered = end
                yield " ".join(use)
                break
