"""Lists the papers that give the figure which a question of fact asks for, however unlike it they are otherwise."""

import re
from collections.abc import Mapping, Sequence

from research_assets.engine.step import Step
from research_assets.kinds.literature.models import Paper, ScanTask, Score
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.sections import own_sentences
from research_assets.kinds.literature.reading.studies import front_matter, study_answers
from research_assets.text.terms import terms_of

_MAX_READ = 20
_OF_FACT = re.compile(r"(?i)what (?:is|was) (?!the effect)|how (?:many|much|long|often) ")


def raise_those_that_answer(step: Step, task: ScanTask, scores: Sequence[Score], papers: Mapping[str, Paper]) -> None:
    if not (opening := _OF_FACT.match(question := task.raw_query)):
        return
    asked = set(terms_of(" ".join(concepts_of(question[opening.end() :]))))

    def may_answer(paper: Paper, sentence: str) -> bool:
        return any(map(str.isdigit, sentence)) and asked <= set(terms_of(f"{paper.title} {sentence}"))

    undecided = ((entry, papers[entry.paper_id]) for entry in scores if entry.by == "builtin")
    likely = [(e, p) for e, p in undecided if any(may_answer(p, each) for each in own_sentences(p.abstract or ""))]
    models = step.models("The search for the figure")
    for entry, paper in likely[:_MAX_READ]:
        for found in study_answers(question, front_matter(paper), models, research_question=question)[:1]:
            if found.kind == "value" and may_answer(paper, found.excerpt.text):
                entry.score, entry.reason = 3, f"It gives a figure: “{found.excerpt.text}”"
