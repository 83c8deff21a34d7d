"""What the decisions so far say: how many relevant papers are left, whether to stop, and how reviewers agree."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from research_assets.kinds.literature.models.judgements import Agreement, Coverage, Remaining, Score, Stopping
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judge import logistic

MIN_DECISIONS = 30
_RECALL, _ALPHA = 0.95, 0.05
_QUANTILES = (0.05, 0.5, 0.95)
_DRAWS = 4000
_SLOPE_SPREAD = 0.5
_MIN_CHANCE = 1e-5


def progress_of(task: ScanTask, scores: Sequence[Score]) -> Coverage:
    """The part of the coverage that follows from the decisions."""
    left, unscreened = remaining(scores), sum(not entry.is_decided for entry in scores)
    return Coverage(
        mission_id=task.mission_id,
        reviewed=len(scores) - unscreened,
        kept=sum(entry.is_kept for entry in scores),
        remaining=left,
        estimated_remaining=left.likely if left else None,
        stopping=stopping(found_in_turn(scores), unscreened),
        agreement=agreement(scores),
        conflicts=[entry.paper_id for entry in scores if entry.is_conflict],
    )


def found_in_turn(scores: Sequence[Score]) -> list[bool]:
    """Whether each decision kept its paper, oldest first."""
    return [entry.is_kept for entry in sorted(scores, key=lambda e: e.turn or 0) if entry.turn and entry.is_decided]


def remaining(scores: Sequence[Score]) -> Remaining | None:
    """The posterior predictive count of the relevant papers left. None while there are too few decisions.

    The model is a Bayesian logistic regression of the decisions on the judge's log-odds, each of which was worked out
    without that paper's own decision. So the decisions alone set the level, and they say how far to trust the order.
    """
    decided = [entry for entry in scores if entry.turn and entry.is_decided and entry.chance is not None]
    if not (unscreened := [entry for entry in scores if not entry.is_decided]):
        return Remaining(low=0, likely=0, high=0)
    if len(decided) < MIN_DECISIONS:
        return None
    chances = np.clip([entry.chance or 0 for entry in (*decided, *unscreened)], _MIN_CHANCE, 1 - _MIN_CHANCE)
    odds, kept = np.log(chances / (1 - chances)), np.array([entry.is_kept for entry in decided])
    # A flat prior on the intercept, and a log-normal one on the slope.
    intercepts, deviations = np.linspace(-6, 4, 41), np.linspace(-3, 3, 19)
    slopes = np.exp(_SLOPE_SPREAD * deviations)
    fitted = logistic(intercepts[:, None, None] + np.outer(slopes, odds - odds[: len(kept)].mean()))
    seen, left = fitted[..., : len(kept)], fitted[..., len(kept) :]
    fit = np.log(np.where(kept, seen, 1 - seen) + 1e-12).sum(axis=2) - deviations**2 / 2
    weights, random = np.exp(fit - fit.max()).ravel(), np.random.RandomState(0)
    rates = random.choice(left.mean(axis=2).ravel(), _DRAWS, p=weights / weights.sum())
    low, likely, high = map(round, np.quantile(random.binomial(len(unscreened), rates), _QUANTILES))
    return Remaining(low=low, likely=likely, high=high)


def stopping(found: Sequence[bool], unscreened: int) -> Stopping | None:
    """Tests whether the recall is still under its target, by each run of the latest decisions. None before a find."""
    kept = [turn for turn, is_kept in enumerate(found) if is_kept]
    if not kept:
        return None
    # The fewest relevant papers that, if still unscreened, would keep the recall under its target.
    missed = math.floor(len(kept) / _RECALL + 1e-9) + 1 - len(kept)
    runs = [len(found) - turn - 1 for turn in (*reversed(kept), -1)]

    def p_after(more: int) -> float:
        return min(_chance_of_missing(missed, unscreened - more, hits, run + more) for hits, run in enumerate(runs))

    more = bisect_left(range(unscreened), True, key=lambda more: p_after(more) < _ALPHA)
    return Stopping(recall=_RECALL, p=round(p_after(0), 4), may_stop=not more, exclusions_needed=more)


def _chance_of_missing(missed: int, unscreened: int, hits: int, drawn: int) -> float:
    """The hypergeometric chance that at least `missed` of `missed + hits` relevant papers are not among those drawn."""
    if missed > unscreened:
        return 0
    relevant = missed + hits
    ways = sum(math.comb(unscreened, left) * math.comb(drawn, relevant - left) for left in range(missed))
    return 1 - ways / math.comb(unscreened + drawn, relevant)


def agreement(scores: Sequence[Score]) -> list[Agreement]:
    """Cohen's kappa on keeping, from the reviewers' own votes, whatever they agreed on later."""
    pairs = defaultdict(list)
    for entry in scores:
        named = sorted((vote.name, vote.score >= 2) for vote in entry.votes if vote.name)
        for (one, first), (other, second) in combinations(named, 2):
            pairs[one, other].append((first, second))
    found = []
    for names, votes in sorted(pairs.items()):
        differing, (a, b) = sum(first != second for first, second in votes), np.mean(votes, axis=0).tolist()
        by_chance = a * (1 - b) + b * (1 - a)
        kappa = round(1 - differing / len(votes) / by_chance, 3) if by_chance else None
        found.append(Agreement(reviewers=list(names), papers=len(votes), disagreed=differing, kappa=kappa))
    return found
