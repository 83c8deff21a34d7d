"""F1: searches, reads round-ups and listings, merges names, and keeps what independent sites agree on."""

import uuid
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Candidate, CandidateList, Item, Mention, ParsedQuery, Task
from research_assets.kinds.shopping.phases.articles import comparing_sentences, unread_lists, with_known_names
from research_assets.kinds.shopping.phases.dossier import is_in_place, is_own_site, names_of, naming_context
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading, SearchResult, distinct_readings
from research_assets.kinds.shopping.phases.google import google_listing
from research_assets.kinds.shopping.phases.screening import ListedThing
from research_assets.kinds.shopping.phases.selection import best_suited
from research_assets.kinds.shopping.phases.task import broader_tasks
from research_assets.kinds.shopping.phases.votes import focus_of, is_tested, names_a_need
from research_assets.kinds.shopping.providers.catalogue import CATALOGUE
from research_assets.kinds.shopping.reading.names import group_names, mentions, name_key, same_item
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.sources import Gap
from research_assets.providers.access import concurrently
from research_assets.text.folding import fold

_PAGES_PER_SEARCH = 10
_LONGEST_NAME = 300
_NAMES_SHOWN = 12
# Shorter lists can match one another, or the alphabet, by chance.
_SHORTEST_TELLING_LIST = 5


def find_candidates(task: Task, step: Step, earlier: Sequence[CandidateList] = ()) -> CandidateList:
    """`earlier` holds the last round's list, as generated and then as edited. Their ids are kept."""
    fetcher = PageFetcher(task, step)
    opened = [] if task.config.sources else _opened(fetcher)
    readings = _lists(fetcher, opened) + list(filter(None, map(fetcher.visit, fetcher.catalogues)))
    comparisons, compared_on = comparing_sentences(task.parsed.named_items, opened)
    for broader in broader_tasks(task):
        if readings or not any(e.kind == "search" and not e.failed for e in step.evidence.used):
            break
        fetcher = PageFetcher(broader, step)
        readings = _lists(fetcher, _opened(fetcher))
    sources = {source.id: source for source in (*(reading.source for reading in readings), *compared_on)}
    listed = _merged(readings, task.parsed)
    if earlier and earlier[0].candidates and not listed and step.completeness()["partial"]:
        step.note(Gap(what="New candidates", reason="none could be read, so the earlier ones are kept", retryable=True))
        kept, read = earlier[0].candidates, earlier[0].sources
        return CandidateList(mission_id=task.mission_id, candidates=kept, sources=read, **step.completeness())
    candidates = [_named(name, listed, task) for name in dict.fromkeys(task.parsed.named_items)]
    if not candidates:
        for rank, thing in enumerate(best_suited(task, step, listed, sources), 1):
            candidates.append(found := _candidate(thing.name, [thing], task))
            found.confidence, found.found_rank = round(1 - 0.5**thing.votes, 2), rank
            found.hints, found.researched = dict(sorted(thing.hints.items())), thing.may_win
    _give_ids(candidates, [candidate for listing in earlier for candidate in listing.candidates], task)
    return CandidateList(
        mission_id=task.mission_id,
        candidates=candidates,
        sources=list(sources.values()),
        broadened_to=fetcher.task.parsed.topic if candidates and fetcher.task is not task else None,
        comparisons=comparisons,
        unread=unread_lists(opened, sources, task.parsed),
        **step.completeness(),
    )


def as_listed(fetcher: PageFetcher, name: str, listing: CandidateList) -> Candidate:
    """A candidate that the user names, with the votes of the lists that were read."""
    readings = list(filter(None, map(fetcher.reread, listing.sources)))
    return _named(name, _merged(readings, fetcher.task.parsed), fetcher.task)


def new_candidate_id(name: str, taken: Collection[str]) -> str:
    seed = name_key(name) or name
    while (candidate_id := uuid.uuid5(uuid.NAMESPACE_OID, seed).hex[:8]) in taken:
        seed += "+"
    return candidate_id


def why_no_candidates(found: CandidateList, step: Step) -> str:
    searches = [entry for entry in step.evidence.used if entry.kind == "search"]
    if tables := [entry for entry in step.evidence.used if entry.provider == CATALOGUE]:
        return f"No candidates: {tables[0].reason or 'the table lists nothing that fits'}."
    if (failed := [entry for entry in searches if entry.failed]) and not any(e.status == "ok" for e in searches):
        reasons = "; ".join(dict.fromkeys(f"{entry.provider}: {entry.reason}" for entry in failed))
        remedies = " ".join(dict.fromkeys(entry.remedy for entry in failed))
        return f"No candidates: search was blocked or unreachable ({reasons}). {remedies}".strip()
    refused = f" {len(found.gaps)} searches or pages failed; manifest.json says why." if found.gaps else ""
    return (
        f"No candidates: search found nothing that lists things to choose for this query.{refused} "
        "Try other words, name the things to compare (“A vs B”), "
        f"or add one with `research add {found.mission_id} NAME`."
    )


def _opened(fetcher: PageFetcher) -> list[Reading]:
    searches = fetcher.task.searches.candidates
    results = fetcher.search(searches)[: _PAGES_PER_SEARCH * len(searches)]
    names: list[str] = []

    def opened(result: SearchResult) -> Reading | None:
        if (reading := fetcher.open(result)) and reading.page.items:
            names.extend(item.name for item in reading.page.items)
            fetcher.step.show_found([name for name, _ in Counter(list(names)).most_common(_NAMES_SHOWN)])
        return reading

    return distinct_readings([*concurrently(opened, results), google_listing(fetcher)])


def _lists(fetcher: PageFetcher, readings: list[Reading]) -> list[Reading]:
    """The pages that list candidates, less those about another place and copies of one another."""
    task, step = fetcher.task, fetcher.step
    kept: dict[tuple[str, ...], Reading] = {}
    for reading in with_known_names(fetcher, readings):
        url, names = reading.source.url, tuple(name_key(item.name) for item in reading.page.items)
        key = names if len(names) >= _SHORTEST_TELLING_LIST else (url,)
        title = reading.source.title
        rivals = [name for name in task.parsed.named_items if "alternativ" in fold(title) and mentions(title, name)]
        if not names:
            step.drop("page", url, "it lists nothing for this query")
        elif not is_in_place(reading, task.parsed):
            step.drop("page", url, f"it is not about {task.parsed.location}")
        elif rivals:
            step.drop("page", url, f"it lists alternatives to {rivals[0]}, and so cannot list {rivals[0]}")
        elif key in kept:
            step.drop("page", url, f"it repeats the list of {kept[key].source.url}")
        else:
            step.keep("page", url, f"it lists {len(names)}")
            kept[key] = reading
    return list(kept.values())


def _is_ranked(reading: Reading) -> bool:
    """Not a catalogue, nor a list that is nearly alphabetical: an editor may file "The Anchor" under A."""
    initials = [fold(item.name)[:2] for item in reading.page.items]
    in_order = sum(a <= b for a, b in pairwise(initials))
    is_alphabetical = len(set(initials)) >= _SHORTEST_TELLING_LIST and in_order >= 0.9 * (len(initials) - 1)
    return reading.source.provider != CATALOGUE and not is_alphabetical


def _entries(reading: Reading, parsed: ParsedQuery) -> Iterator[tuple[Item, Mention, Reading]]:
    page, source = reading.page, reading.source
    vote = Mention(source_id=source.id, position=1, listed=len(page.items) or 1, editorial=page.kind != "listing")
    vote.ranked, vote.focus, vote.tested = _is_ranked(reading), focus_of(source.title, parsed), is_tested(page)
    for position, item in enumerate(page.items, 1):
        if item.name.strip() and len(item.name) <= _LONGEST_NAME:
            own = vote.model_copy(update={"position": position, "award": _award(item, reading)})
            own.own_site = source.provider != CATALOGUE and is_own_site(item.name, source.site, page.site_name)
            own.for_need = names_a_need(own.award, [*parsed.constraints, *parsed.uses])
            yield item, own, reading


def _merged(readings: list[Reading], parsed: ParsedQuery) -> list[ListedThing]:
    found = [entry for reading in readings for entry in _entries(reading, parsed)]
    items = [item for item, _, _ in found]
    if any(reading.source.provider == CATALOGUE for reading in readings):
        # Each row is its own item, however like another's its name is.
        by_name: dict[str, list[int]] = {}
        for place, item in enumerate(items):
            by_name.setdefault(item.name, []).append(place)
        groups = list(by_name.values())
    else:
        groups = group_names([_full_name(item, items, parsed) for item in items], context=naming_context(parsed))
    columns = (zip(*(found[at] for at in group), strict=True) for group in groups)
    return [ListedThing(list(same), list(votes), list(pages)) for same, votes, pages in columns]


def _full_name(item: Item, listed: list[Item], parsed: ParsedQuery) -> str:
    """A heading "Jitsi" stands for "Jitsi Meet" if another list has that name, and its own text opens with it."""
    opening = " ".join(item.passages[:2]) if parsed.category == "software" else ""
    longer = (other.name for other in listed if other.name.startswith(f"{item.name} ") and other.name in opening)
    return next(longer, item.name)


def _award(item: Item, reading: Reading) -> str | None:
    """Not a bare label, whose value stands elsewhere, nor the headline of the whole list."""
    award = fold(item.award or "").strip(": ")
    is_whole = award and award not in words("needs", "awards") and not fold(reading.page.title).startswith(award)
    return item.award if is_whole and reading.text.holds(item.award or "") else None


def _named(name: str, listed: list[ListedThing], task: Task) -> Candidate:
    same = [thing for thing in listed if task.config.sources and fold(thing.name) == fold(name)]
    same = same or [thing for thing in listed if same_item(name, thing.name, context=naming_context(task.parsed))]
    return _candidate(name, same, task)


def _candidate(name: str, things: list[ListedThing], task: Task) -> Candidate:
    listings = [mention for thing in things for mention in thing.mentions]
    return Candidate(
        name=name,
        aliases=list(dict.fromkeys([name, *(spelling for thing in things for spelling in thing.spellings)])),
        category=task.parsed.category,
        source_ids=list(dict.fromkeys(mention.source_id for mention in listings)),
        mentions=listings,
    )


def _give_ids(candidates: list[Candidate], known: list[Candidate], task: Task) -> None:
    """A known candidate's id where a spelling matches: exactly first, so that a looser match cannot take it."""
    context = naming_context(task.parsed)
    for alike in (str.__eq__, lambda a, b: not task.config.sources and same_item(a, b, context=context)):
        for new in (each for each in candidates if not each.id):
            free = (old for old in known if all(old.id != each.id for each in candidates))
            new.id = next((old.id for old in free if any(alike(a, b) for a in new.aliases for b in names_of(old))), "")
    for new in candidates:
        new.id = new.id or new_candidate_id(new.name, {each.id for each in (*candidates, *known)})
