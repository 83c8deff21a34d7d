"""The names that an article may be reviewing, from its headlines, data and prose. The scorer chooses among them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from research_assets.kinds.shopping.reading.heading import site_labels
from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.roundups.setting import WordCases
from research_assets.kinds.shopping.reading.roundups.signals import spelling_signals
from research_assets.kinds.shopping.reading.roundups.spellings import name_key, name_words, proper_names
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.structured import Entity, of_type, string
from research_assets.kinds.shopping.reading.subject.headlines import (
    clauses,
    looks_like_name,
    reviewed_name,
    tidy,
    url_path,
)
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of

_OF_SPELLING = ("many_words", "lower_case_words", "only_section_words", "place_name", "web_address", "model_code")
_PERSONS = frozenset(words("roundups", "persons"))
_QUOTED = re.compile('[“„«"‘]([A-Z][^“”„«»"‘’]{2,60})[”“»"’]')
_JOINT = re.compile(rf", (?=\D)| {any_of(words('subject', 'beyond_a_name'))} ")
_SHORTEST_NAME = 8
_BUSINESSES = ("Organization", "LocalBusiness")
_LONGEST_NAME = 8
_MAX_FROM_PROSE = 8
_OPENING_CHARS = 1500


def propose_subjects(regions: Regions, entity: Entity) -> dict[str, Signals]:
    """Each name that the page may be about, with its signals."""
    document, prose = regions.document, regions.prose
    headlines = list(dict.fromkeys([regions.headline, regions.title, document.meta.get("og:title", "")]))
    vocabulary = WordCases(prose.split("\n"))
    stated = string(entity, "name") or ""
    businesses = filter(None, (string(each, "name") for each in of_type(document.entities, *_BUSINESSES)[:5]))
    runs = list(proper_names(prose, vocabulary.is_common, vocabulary.capitalized.get))
    in_prose = Counter(re.sub("['’]s$", "", run.name) for run in runs)
    folded = prose.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    emphases = (
        block.text[start:end]
        for block in regions.own_blocks
        for mark, (start, end) in block.marks.items()
        if mark.tag in ("em", "i", "cite") and end - start < len(block.text) / 2
    )
    sources = {
        "declared_as_the_subject": [reviewed_name(stated) or stated],
        "beside_a_review_word": [
            _as_in_prose(n, each, prose) for each in headlines if (n := _bare(reviewed_name(each)))
        ],
        "opens_the_headline": [_bare(clause) or "" for clause in clauses(regions.headline)[:1]],
        "set_as_a_works_title": [
            name for name, _ in Counter([*_QUOTED.findall(" | ".join(headlines)), *emphases]).most_common(3)
        ],
        "": [
            *(name for each in headlines for name in _shared_with(prose, folded, each)),
            *(name for name in businesses if name_key(name) in name_key(regions.headline)),
            *(name for name, _ in in_prose.most_common(_MAX_FROM_PROSE)),
            *[name for name in in_prose if " " in name][:_MAX_FROM_PROSE],
        ],
    }
    found: dict[str, Signals] = {}
    for source, names in sources.items():
        for name in filter(looks_like_name, map(tidy, names)):
            if name.casefold() in words("ratings", "cue"):
                continue
            is_article = name.startswith("The ") and f"the {name[4:]}" in prose
            found.setdefault(name[4:] if is_article else name, {})[source] = 1
    said = {
        "in_the_headline": set(name_words(regions.headline)),
        "in_the_title": set(name_words(" ".join(headlines[1:]))),
        "in_the_address": set(name_words(url_path(document.url))),
        "in_the_description": set(
            name_words(document.meta.get("description") or document.meta.get("og:description", ""))
        ),
    }
    site = site_labels(document.url, document.site_name)
    credited = {
        run.name for run in runs if prose[max(run.start - 16, 0) : run.start - 1].rpartition(" ")[2] in _PERSONS
    }
    uses = {name: prose.count(name) for name in found}
    in_titles = said["in_the_headline"] | said["in_the_title"]
    titled = [name for name in found if uses[name] and in_titles.issuperset(name_words(name))]
    for name, signals in found.items():
        own, spelling = name_words(name) or ("",), spelling_signals(name, vocabulary)
        longer = sum(count for other, count in in_prose.items() if name in other != name)
        signals.pop("", None)
        # A headline in title case looks like one long name.
        is_name = uses[name] > 0 or "beside_a_review_word" in signals or "declared_as_the_subject" in signals
        signals |= {signal: spelling[signal] for signal in _OF_SPELLING}
        signals |= {signal: len(there.intersection(own)) / len(set(own)) for signal, there in said.items()}
        signals |= {
            "words_in_the_name": is_name * math.log(min(len(own), 5)),
            # After its first use, a name is often cut short.
            "times_in_the_prose": is_name * math.log1p(max(count for other, count in uses.items() if other in name)),
            "whole_in_the_prose": uses[name] > 0,
            "last_word_in_the_prose": math.log1p(vocabulary.capitalized[own[-1]]),
            "last_words_unknown_to_the_prose": sum(
                word.isalpha() and not vocabulary.capitalized[word] for word in own[2:][-3:]
            )
            * (not uses[name]),
            "named_early": name in prose[:_OPENING_CHARS],
            "mostly_part_of_a_longer_name": longer / (longer + in_prose[name] + 1),
            "part_of_a_longer_name_in_the_titles": any(name in other != name for other in titled),
            "maker_alone": len(own) <= 2 and own[0] in listed("brands") and listed("brands").issuperset(own),
            "holds_a_review_word": bool(word_pattern("subject", "review").search(name)),
            "after_a_person_word": name in credited,
            "name_of_the_site": name_key(name) in site,
        }
    return found


def _bare(name: str | None) -> str | None:
    """Without a place or a second product: "Casa Lumo on the harbour", "Alto Shampoo and Alto Rinse"."""
    joint = _JOINT.search(name or "")
    return name[: joint.start()] if name and joint and joint.start() > _SHORTEST_NAME else name


def _shared_with(prose: str, folded: str, headline: str) -> Iterator[str]:
    """The longest runs of a headline's words that the prose writes with capitals, in the prose's spelling."""
    tokens = re.findall(r"[\w&](?:[\w.+&/-]*[\w+])?", re.sub("['’]s\\b", "", headline))[: _LONGEST_NAME * 4]
    covered = 0
    for start, first in enumerate(tokens):
        best = None
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
            run = " ".join(tokens[start:end]).lower()
            uses = [prose[at : at + len(run)] for at in _offsets(f" {run}", folded)]
            if not uses or first.lower() in words("subject", "function"):
                break
            proper = (use for use in uses if not (use.split()[0].islower() or use.split()[-1].islower()))
            if end > covered and run.split()[-1] not in words("subject", "function") and (use := next(proper, None)):
                best = use, end
        if best:
            yield best[0]
            covered = best[1]


def _offsets(text: str, within: str) -> Sequence[int]:
    """Of the first few uses as whole words, after the space that opens `text`."""
    found: list[int] = []
    at = within.find(text)
    while at >= 0 and len(found) < _LONGEST_NAME:
        if not within[at + len(text) : at + len(text) + 1].isalnum():
            found.append(at + 1)
        at = within.find(text, at + 1)
    return found


def _as_in_prose(name: str, headline: str, prose: str) -> str:
    """Puts "Harbour Lights: Ebb" together again, if the prose shows that the colon is part of the name."""
    # German joins a name to its noun with hyphens: "Alto-3-Test".
    if name not in prose and name.replace("-", " ") in prose:
        return name.replace("-", " ")
    parts = [tidy(reviewed_name(part) or part) for part in clauses(headline)]
    joined = (f"{first}: {second}" for first, second in pairwise(parts) if name in (first, second))
    return next((whole for whole in joined if whole in prose and looks_like_name(whole)), name)
