"""How much independent sites agree on a candidate."""

import re
from collections.abc import Iterable, Mapping
from datetime import date

from research_assets.kinds.shopping.models import Mention, Page, ParsedQuery
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.sources import Source
from research_assets.text.folding import fold
from research_assets.text.sites import owner_of
from research_assets.text.terms import terms_of, words_of

OLD_AFTER_DAYS = 365
_HALF_LIFE_DAYS = 730
_UNRANKED = 0.7
_UNDATED = 0.8
_OLDEST = 0.3
_LISTING = 0.5
_OWN_SITE = 0.15
_SNIPPET = 0.7
_TESTED = 1.5
_FOR_NEED = 1.25
_STEM_CHARS = 6
_TESTING = re.compile(
    r"\b(?:(?:we|I)(?:['’]ve| have)? (?:\w+ ){0,2}tested|(?:in|during) (?:our|my) (?:\w+ )?test(?:s|ing)"
    r"|wir haben (?:\w+ ){0,4}getestet|hemos probado|nous avons testé)\b",
    re.IGNORECASE,
)


def votes_by_site(mentions: Iterable[Mention], sources: Mapping[str, Source], today: date) -> dict[str, float]:
    """Each site's strongest vote. A first place counts 1, or more if the site tested it."""
    best: dict[str, tuple[float, str]] = {}
    for mention in mentions:
        if source := sources.get(mention.source_id):
            vote = (_vote(mention, source, today), source.site)
            best[owner_of(source.site)] = max(vote, best.get(owner_of(source.site), vote))
    return {site: vote for vote, site in sorted(best.values(), reverse=True)}


def independent_sites(mentions: Iterable[Mention], sources: Mapping[str, Source], today: date) -> list[str]:
    return list(votes_by_site((mention for mention in mentions if not mention.own_site), sources, today))


def is_tested(page: Page) -> bool:
    """Whether a round-up's writers say that they tested things themselves."""
    return page.kind == "roundup" and bool(_TESTING.search(page.text))


def names_a_need(award: str | None, needs: Iterable[str]) -> bool:
    """As "Best for travel" does for one who travels. "Best with pods" does not name "no pods"."""
    said, denials = set(terms_of(award or "")), set(words("queries", "without"))
    return any(
        len(said.intersection(asked := terms_of(need))) > len(asked) / 2
        and denials.isdisjoint(words_of(need)) == denials.isdisjoint(words_of(award or ""))
        for need in needs
    )


def focus_of(title: str, parsed: ParsedQuery) -> float:
    """A list of "earbuds under $50" answers that query better than a list of earbuds, or of headphones."""
    wanted = {stem for stem in _stems(parsed.topic) if len(stem) > 3}
    if parsed.budget_max is not None:
        wanted.add(f"{parsed.budget_max:.0f}")
    return round(len(wanted & _stems(title)) / len(wanted), 2) if wanted else 1.0


def _stems(text: str) -> set[str]:
    ungrouped = re.sub(r"(?<=\d)[.,](?=\d{3})", "", fold(text))
    return {word if word.isdigit() else word.removesuffix("s")[:_STEM_CHARS] for word in re.findall(r"\w+", ungrouped)}


def is_old(source: Source, today: date) -> bool:
    return source.published_at is not None and (today - source.published_at).days > OLD_AFTER_DAYS


def _vote(mention: Mention, source: Source, today: date) -> float:
    # First place counts 1, and a place far down a long list half.
    vote = 0.5 + 0.5 / (1 + 0.35 * (mention.position - 1)) if mention.ranked else _UNRANKED
    vote = _FOR_NEED if mention.for_need else vote
    vote *= 1 if mention.editorial else _LISTING
    vote *= 0.5 + 0.5 * mention.focus
    vote *= _OWN_SITE if mention.own_site else _TESTED if mention.tested else 1
    vote *= _SNIPPET if source.depth == "snippet" else 1
    if source.published_at is None:
        return vote * _UNDATED
    overdue_days = max((today - source.published_at).days - OLD_AFTER_DAYS, 0)
    return vote * max(float(0.5 ** (overdue_days / _HALF_LIFE_DAYS)), _OLDEST)
