"""F0: plans the searches. No network."""

from research_assets.kinds.shopping.models import Candidate, MissionConfig, ParsedQuery, PlannedSearches, Task
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.word_lists import words

NAME = "{name}"


def plan_task(task: Task) -> Task:
    """The task, with its searches planned if it has none."""
    if task.searches != PlannedSearches():
        return task
    return task.model_copy(update={"searches": plan_searches(task.parsed, task.config)})


def plan_searches(parsed: ParsedQuery, config: MissionConfig) -> PlannedSearches:
    traits = traits_of(parsed.category)
    fields = {
        "topic": parsed.topic,
        "place": parsed.location or "",
        "constraints": " ".join(c for c in parsed.constraints[:3] if c.casefold() not in parsed.topic.casefold()),
        "budget": _budget_phrase(parsed),
        "name": NAME,
    }

    def planned(purpose: str, language: str) -> list[str]:
        filled = (template.format_map(fields) for template in traits.search_templates(purpose, language))
        return list(dict.fromkeys(" ".join(text.split()) for text in filled))

    return PlannedSearches(
        candidates=planned("candidates", parsed.language),
        reviews=planned("reviews", parsed.language),
        # Shops are found in the language of where the user shops.
        prices=planned("prices", config.region[:2]),
        videos=planned("videos", parsed.language),
    )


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
