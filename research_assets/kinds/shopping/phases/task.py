"""F0: plans the searches. No network."""

import re
from collections.abc import Iterator

from research_assets.kinds.shopping.models import Candidate, MissionConfig, ParsedQuery, PlannedSearches, Task
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.word_lists import words

NAME = "{name}"
_MAX_BROADENINGS = 2


def plan_task(task: Task) -> Task:
    """The task, with its searches planned if it has none."""
    if task.searches != PlannedSearches():
        return task
    return task.model_copy(update={"searches": plan_searches(task.parsed, task.config)})


def plan_searches(parsed: ParsedQuery, config: MissionConfig) -> PlannedSearches:
    traits = traits_of(parsed.category)
    # A search for "no Chromebooks" finds Chromebooks.
    wanted = [c for c in parsed.constraints if c.split()[0].casefold() not in words("queries", "without")]
    fields = {
        "topic": parsed.topic,
        "place": parsed.location or "",
        "constraints": " ".join(c for c in wanted[:3] if c.casefold() not in parsed.topic.casefold()),
        "budget": _budget_phrase(parsed),
        "name": NAME,
    }

    def planned(purpose: str, language: str) -> list[str]:
        filled = (template.format_map(fields) for template in traits.search_templates(purpose, language))
        return list(dict.fromkeys(" ".join(text.split()) for text in filled))

    # Searches are scarce, so one finds both. Shops are found in the language of where the user shops.
    both = (*planned("reviews", parsed.language), *planned("prices", config.region[:2]))
    one_for_both = " ".join(dict.fromkeys(" ".join(both).split()))
    return PlannedSearches(
        candidates=planned("candidates", parsed.language),
        reviews=[one_for_both],
        prices=[one_for_both],
        videos=planned("videos", parsed.language),
    )


def broader_tasks(task: Task) -> Iterator[Task]:
    """The task with ever fewer words: without its must-haves and purpose, and then with the bare noun."""
    parsed = task.parsed
    words_left = re.split(r" (?:for|with|für|para|pour) ", parsed.topic)[0].split()
    head_first = parsed.language in ("es", "fr")
    topics = [" ".join(words_left[:count] if head_first else words_left[-count:]) for count in (3, 2, 1)]
    if parsed.excluded_items and parsed.excluded_items[0] in parsed.topic:
        topics = [f"{parsed.excluded_items[0]} alternatives"]
    elif len(words_left) > 1 and topics[-1].casefold() not in words("queries", parsed.category):
        topics.pop()  # The last word of "espresso machine" is another thing.
    for topic in [] if parsed.named_items else list(dict.fromkeys(topics))[-_MAX_BROADENINGS:]:
        broader = as_searched(task, topic)
        bare = broader.parsed.model_copy(update={"constraints": [], "budget_max": None})
        searches = [s for s in plan_searches(bare, task.config).candidates[:1] if s not in task.searches.candidates]
        if searches:
            yield broader.model_copy(update={"searches": PlannedSearches(candidates=searches)})


def as_searched(task: Task, broadened_to: str | None) -> Task:
    """Pages are read for the topic that found them."""
    parsed = task.parsed.model_copy(update={"topic": broadened_to or task.parsed.topic})
    return task.model_copy(update={"parsed": parsed})


def searches_for(candidate: Candidate, templates: list[str]) -> list[str]:
    """A renamed candidate is searched for as it was found too, so that it keeps its evidence."""
    names = dict.fromkeys([candidate.name, *candidate.aliases[:1]])
    return list(dict.fromkeys(template.replace(NAME, name) for name in names for template in templates))


def _budget_phrase(parsed: ParsedQuery) -> str:
    if parsed.budget_max is None:
        return ""
    under = (words("planning", "under", parsed.language) or words("planning", "under", "en"))[0]
    amount = f"{parsed.budget_max:.0f}"
    as_written = {"USD": f"${amount}", "GBP": f"£{amount}", "EUR": f"{amount} €"}
    return f"{under} {as_written.get(parsed.budget_currency, f'{amount} {parsed.budget_currency}')}"
