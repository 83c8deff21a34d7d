"""Whether one page's item meets a requirement. The surest way that settles it decides."""

import re
from dataclasses import dataclass, replace

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints import figures
from research_assets.kinds.shopping.reading.constraints.check import check_constraint
from research_assets.kinds.shopping.reading.constraints.limits import read_limit
from research_assets.kinds.shopping.reading.constraints.meaning import Models, by_meaning, stems_of
from research_assets.kinds.shopping.reading.constraints.terms import listed, plain
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.models.findings import FindingStatus, Reader
from research_assets.text.sentences import split_sentences
from research_assets.text.word_lists import any_of

_WISH = re.compile(rf"^(?:{any_of(listed('wishes'))} )+", re.IGNORECASE)
_UNWANTED = re.compile(rf"{any_of(listed('refusals'))} (.+?)(?: (?:needed|required))?", re.IGNORECASE)
_PARTY = re.compile(r",? (?:for a )?team of (\d{1,5})$", re.IGNORECASE)
_TIER = r"(?!The |Its |Our |All |Every |Each )([A-Z][\w+]*(?: [A-Z][\w+]*)?)"
_PLAN = re.compile(
    rf"\b{_TIER} (?:[Pp]lan|[Tt]ier|[Ee]dition)\b|^{_TIER}(?::| [–-]| \() ?(?:[Ff]rom )?(?:[$€£]\d|[Cc]ustom)"
)
_MAX_STATEMENTS = 300


@dataclass(frozen=True)
class Settled:
    status: FindingStatus = "unknown"
    quote: str | None = None
    """The words that decide it, as the item has them."""
    plan: str | None = None
    """The plan that the quote says it comes with."""
    by: Reader = "rules"


def statements_of(item: Item) -> tuple[list[str], list[str]]:
    """What the page lists of the item, and the sentences that it writes."""
    prose = (*item.passages, *(review.text for review in item.reviews))
    sentences = [sentence for text in prose for sentence in split_sentences(text)]
    return [*item.features, *item.cons, *item.pros, *filter(None, [item.award])], sentences[:_MAX_STATEMENTS]


def settle(item: Item, requirement: str, models: Models | None = None, people: int | None = None) -> Settled:
    """`people` is how many must be able to use what is required."""
    if party := _PARTY.search(requirement):
        requirement, people = requirement[: party.start()], int(party[1])
    found = _settled(item, _WISH.sub("", requirement.strip()), models)
    if found.status != "met" or found.quote is None:
        return found
    most = figures.people_limit(plain(found.quote))
    if people and most is not None and most < people:
        is_final = not _PLAN.search(found.quote) and "free" not in plain(found.quote)
        return replace(found, status="not_met" if is_final else "unknown")
    plan = _PLAN.search(found.quote)
    return replace(found, plan=plan and (plan[1] or plan[2]))


def _settled(item: Item, requirement: str, models: Models | None) -> Settled:
    listed_facts, sentences = statements_of(item)
    refusal = _UNWANTED.fullmatch(requirement)
    wanted = refusal[1] if refusal else requirement
    if by_name := _by_name(item.name, wanted, is_unwanted=bool(refusal)):
        return by_name
    if figure := figures.by_price(requirement, item) or figures.by_rating(plain(requirement), item):
        return Settled("met" if figure[0] == "met" else "not_met", figure[1])
    if figures.is_about_a_price(requirement):
        return Settled()
    # A row under the very label outranks the other rows, and those outrank prose, which speaks of other models too.
    stems = stems_of(wanted)
    labelled = [text for text in item.features if ":" in text and set() < stems_of(text.partition(":")[0]) <= stems]
    for statements in (labelled[:1], listed_facts, sentences):
        if (match := check_constraint(requirement, statements)).index is not None:
            return Settled(match.status, statements[match.index])
    has_a_bound = figures.read_figure(plain(requirement)) or (read_limit(plain(requirement)) and "timer" not in wanted)
    statements = [*listed_facts, *sentences]
    if models is None or has_a_bound or not (meant := by_meaning(wanted, statements, models)):
        return Settled()
    return Settled("met" if (meant[0] == "met") != bool(refusal) else "not_met", statements[meant[1]], by="local_model")


def _by_name(name: str, wanted: str, *, is_unwanted: bool) -> Settled | None:
    stems = stems_of(wanted)
    if stems and stems <= stems_of(name) and not any(map(str.isdigit, wanted)):
        return Settled("not_met" if is_unwanted else "met", name)
    makers = makers_in(wanted)
    if is_unwanted and makers and len(wanted.split()) <= 2 * len(makers) and makers_in(name):
        return Settled("not_met" if makers & makers_in(name) else "met", name)
    return None
