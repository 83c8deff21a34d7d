"""The parts of a score, each from 0 to 1 and with its reason in words. docs/ranking.md gives the method."""

from statistics import mean
from typing import NamedTuple

from research_assets.kinds.shopping.models import RankingEntry, SentimentCounts, SiteRating, Suitability, Verdict
from research_assets.kinds.shopping.report.descriptions import stars
from research_assets.rendering.wording import counted

NEUTRAL = 0.5

# Ratings crowd the top of their scales: 60% is about the worst seen, and 80% is ordinary.
_WORST_RATING, _ORDINARY_RATING = 0.6, 0.8
_ONE_GOOD_VOTE = 0.8
_PRIOR_VOTES = 15
_UNCOUNTED_VOTES = 10
_MAX_VOTES_PER_SITE = 200
_WORST_PRAISE, _ORDINARY_PRAISE = 0.5, 0.75
_PRIOR_SENTENCES = 12
_FIT = {"met": 1.0, "likely": 0.8, "unknown": NEUTRAL, "unlikely": 0.1, "not_met": 0.0}


class Part(NamedTuple):
    value: float
    detail: str
    known: bool = True


def agreement(votes: dict[str, float], entry: RankingEntry, most_votes: float, sites_read: int) -> Part:
    """Relative to the candidate with the most votes, unless even that has less than one good vote."""
    if not most_votes:
        return Part(NEUTRAL, "no page ranks these candidates", known=False)
    own = ", and by its own" if len(votes) > len(entry.sites) else ""
    own += f"; tested by {len(entry.tested_by)}" if entry.tested_by else ""
    detail = f"listed by {len(entry.sites)} of {counted(sites_read, 'site')}{own}" if votes else "no page lists it"
    return Part(sum(votes.values()) / max(most_votes, _ONE_GOOD_VOTE), detail)


def rating(ratings: list[SiteRating]) -> Part:
    """The mean on a common scale, shrunk towards the ordinary when the votes are few."""
    if not ratings:
        return Part(NEUTRAL, "no rating was found, so it counts as an ordinary 4.0 out of 5", known=False)
    votes = [min(r.count or _UNCOUNTED_VOTES, _MAX_VOTES_PER_SITE) for r in ratings]
    total = sum(r.value / r.scale * count for r, count in zip(ratings, votes, strict=True))
    shrunk = (total + _ORDINARY_RATING * _PRIOR_VOTES) / (sum(votes) + _PRIOR_VOTES)
    average, voters = mean(r.value / r.scale * 5 for r in ratings), sum(r.count or 0 for r in ratings)
    by = f" ({counted(voters, 'vote')})" if voters else ""
    detail = f"rated {stars(average)} out of 5 on {counted(len(ratings), 'site')}{by}"
    if shrunk < _ORDINARY_RATING:
        detail += ", under the ordinary 4.0 that earns half the points; 3.0 earns none"
    return Part(_above(_WORST_RATING, shrunk), detail)


def sentiment(counts: SentimentCounts) -> Part:
    """The share of praise among sentences with an opinion, shrunk likewise."""
    opinions = counts.positive + counts.negative
    if not opinions:
        return Part(NEUTRAL, "no opinions were found", known=False)
    shrunk = (counts.positive + _ORDINARY_PRAISE * _PRIOR_SENTENCES) / (opinions + _PRIOR_SENTENCES)
    return Part(_above(_WORST_PRAISE, shrunk), f"praise in {counts.positive} of {counted(opinions, 'opinion')}")


def fit(verdicts: list[Verdict]) -> Part:
    """Halfway between the mean and the worst, so that many easy requirements cannot hide one that is missed."""
    if not verdicts:
        return Part(NEUTRAL, "no source settles a requirement, or the query sets none", known=False)
    outcomes = [verdict.leaning or verdict.status for verdict in verdicts]
    values = [_FIT[outcome] for outcome in outcomes]
    detail = ", ".join(f"{v.constraint} {(v.leaning or v.status).replace('_', ' ')}" for v in verdicts)
    return Part((mean(values) + min(values)) / 2, detail, known=set(outcomes) != {"unknown"})


def use(uses: list[str], found: list[Suitability]) -> Part:
    """Half for a use that no source speaks of, more where one recommends it for that, and less where one warns."""
    strengths = {each.use: each.strength for each in found if each.use in uses}
    sides = {True: "sources recommend it for", False: "a source has doubts about"}
    said = [
        f"{words} {', '.join(named)}"
        for side, words in sides.items()
        if (named := [f"“{name}”" for name, strength in strengths.items() if (strength > 0) == side])
    ]
    value = NEUTRAL + mean(strengths.get(name, 0) for name in uses or [""]) / 2
    return Part(value, "; ".join(said) or "no source speaks of what you want it for", known=bool(said))


def _above(worst: float, share: float) -> float:
    return max((share - worst) / (1 - worst), 0)
