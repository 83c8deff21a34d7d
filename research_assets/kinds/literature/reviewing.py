"""Screening one paper at a time. The order learns from each decision, with no run."""

from research_assets.engine.controls import ScreeningItem, ScreeningState
from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.literature.decisions import changing_scores, pending_scores
from research_assets.kinds.literature.models import Expanded, Paper, Pool, ScanTask, Screen
from research_assets.kinds.literature.phases.judging import judge_with, learnt_verdicts, score_of, scores_in
from research_assets.kinds.literature.phases.screening import score_for
from research_assets.models import Edits
from research_assets.providers.encoders.catalog import EMBEDDER
from research_assets.providers.encoders.hub import is_cached
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.rendering.wording import listed
from research_assets.settings import Settings
from research_assets.store.ledger import EDITS_FILE


class Reviewing:
    def __init__(self, results: Results, settings: Settings) -> None:
        task, pools = results[ScanTask], (results[Pool].papers, results[Expanded].papers)
        self._by_model = {each.paper_id: each.score for each in results[Screen].scores if each.by == "model"}
        self._run_dir, self._papers = results.run_dir, {paper.id: paper for pool in pools for paper in pool}
        has_model = is_cached(EMBEDDER) and not task.config.sample_web
        self._judge = judge_with(LocalModels(cache_dir=settings.cache_dir) if has_model else None, task, *pools)
        self._all, self._superseded = [paper for pool in pools for paper in pool], results[Expanded].superseded
        self._left_out = dict.fromkeys(task.config.excluded, 0)

    def state(self) -> ScreeningState:
        # In this order, since a run writes the edits before it empties the other file.
        pending = pending_scores(self._run_dir)
        edits = self._run_dir.read_if_present(EDITS_FILE, Edits)
        given = scores_in(edits.edits if edits else []) | pending
        settled = self._left_out | given
        verdicts = learnt_verdicts(self._judge, self._all, self._by_model | settled)
        left = [place for place in verdicts.order if score_of(self._all[place], settled) is None]
        left = [place for place in left if self._all[place].id not in self._superseded]
        chances = (float(verdicts.promise[place]) for place in left)
        return ScreeningState(
            next=_card(self._all[left[0]]) if left else None,
            kept=[score >= 2 for score in given.values()],
            pending=len(pending),
            left=len(left),
            estimate=round(sum(chance for chance in chances if score_for(chance))),
        )

    def decide(self, item_id: str, score: int) -> None:
        if item_id not in self._papers or score not in range(4):
            raise BadInputError("That paper is not in the scan, or the score is not from 0 to 3.")
        with changing_scores(self._run_dir) as scores:
            scores.pop(item_id, None)
            scores[item_id] = score

    def undo(self, item_id: str) -> None:
        with changing_scores(self._run_dir) as scores:
            if scores.pop(item_id, None) is None:
                raise BadInputError("That decision is in the report already. Change its score in screen.json.")

    def last(self) -> ScreeningItem | None:
        known = [self._papers[key] for key in pending_scores(self._run_dir) if key in self._papers]
        return _card(known[-1]) if known else None


def _card(paper: Paper) -> ScreeningItem:
    about = [listed(paper.authors, 3), str(paper.year or ""), paper.venue, "RETRACTED" * paper.retracted]
    return ScreeningItem(
        paper.id, paper.title, " · ".join(filter(None, about)), paper.abstract or "No abstract.", paper.link
    )
