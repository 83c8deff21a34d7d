"""Fits the weights of a scan's built-in judge, and measures it on each question with that question left out.

    python -m training.fit_screening TOPICS.jsonl RUNS_DIR

Each line of TOPICS has a `question` and the OpenAlex ids of its `relevant` papers. RUNS_DIR holds a scan of each.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from research_assets.kinds.literature.models.judgements import Score
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judge import WEIGHTS, BuiltInJudge, best_first, logistic
from research_assets.kinds.literature.phases.judging import judge_with
from research_assets.kinds.literature.phases.progress import remaining
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.service.reading import results_of
from research_assets.settings import load_settings
from research_assets.store.run_dir import all_missions

_PENALTY, _NEWTON_STEPS, _BATCH = 3, 12, 25


class Topic(NamedTuple):
    judge: BuiltInJudge
    relevant: list[bool]
    included: int


def fitted(topics: list[Topic]) -> dict[str, float]:
    """Logistic regression, with an intercept for each question and the same weight for each."""
    rows = [
        np.column_stack([*(each.judge.signals[name] for name in WEIGHTS), np.tile(own, (len(each.relevant), 1))])
        for each, own in zip(topics, np.eye(len(topics)), strict=True)
    ]
    x, y = np.vstack(rows), np.concatenate([each.relevant for each in topics])
    share = np.concatenate([np.full(len(each.relevant), _BATCH / sum(each.relevant)) for each in topics])
    weights, penalty = np.zeros(x.shape[1]), np.diag([_PENALTY] * len(WEIGHTS) + [1e-3] * len(topics))
    for _ in range(_NEWTON_STEPS):
        p = logistic(x @ weights)
        weights += np.linalg.solve(
            (x.T * share * p * (1 - p)) @ x + penalty, x.T @ (share * (y - p)) - penalty @ weights
        )
    return dict(zip(WEIGHTS, weights.round(2).tolist(), strict=False)) | {"design": WEIGHTS["design"]}


def measured(topic: Topic) -> list[float]:
    """Precision at 20, recall at 100, recall after screening 100, and how often the range held after 50 and 75."""
    relevant, held = topic.relevant, []
    first, given = best_first(topic.judge.probabilities()), dict[int, float]()
    while len(given) < 4 * _BATCH:
        probabilities = topic.judge.probabilities(given)
        scores = [
            Score(paper_id="", score=3 * relevant[at], by="reviewer" if at in given else "builtin", turn=1, chance=p)
            for at, p in enumerate(probabilities.tolist())
        ]
        if stated := remaining(scores):
            held.append(stated.low <= sum(relevant) - sum(given.values()) <= stated.high)
        given |= {at: relevant[at] for at in [at for at in best_first(probabilities) if at not in given][:_BATCH]}
    found = [sum(relevant[at] for at in places) for places in (first[:20], first[:100], given)]
    return [found[0] / 20, found[1] / topic.included, found[2] / topic.included, sum(held) / len(held)]


def main(topics_file: Path, runs_dir: Path) -> None:
    included = {
        row["question"]: row["relevant"] for row in map(json.loads, topics_file.read_text("utf-8").splitlines())
    }
    models, topics = LocalModels(cache_dir=load_settings().cache_dir), []
    for results in map(results_of, all_missions(runs_dir)):
        pools, ids = (results[Pool].papers, results[Expanded].papers), included[results[ScanTask].raw_query]
        relevant = [paper.openalex_id in ids for pool in pools for paper in pool]
        topics.append(Topic(judge_with(models, results[ScanTask], *pools), relevant, len(ids)))
    figures = []
    for topic in topics:
        with patch.dict(WEIGHTS, fitted([other for other in topics if other is not topic])):
            figures.append(measured(topic))
    print("WEIGHTS =", fitted(topics))
    print(measured.__doc__, np.mean(figures, axis=0).round(3))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
