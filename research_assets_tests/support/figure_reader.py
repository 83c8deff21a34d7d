"""A stand-in for the answerer. It takes the last figure for a value, and "has a car" or "has no car" for a verdict."""

import re

from research_assets.providers.encoders.catalog import ANSWER_KINDS
from research_assets.providers.encoders.local_models import LocalModels


class FigureReader:
    def __init__(self, monkeypatch):
        """It is then the only local model."""
        self.questions, self.before_reading = [], lambda: None
        monkeypatch.setattr(LocalModels, "answers", self.answers)
        monkeypatch.setattr(LocalModels, "_answer", lambda *_: None)

    def answers(self, pairs):
        self.before_reading()
        self.questions.append(pairs[0][1])
        return [self._answer(*pair) for pair in pairs]

    def _answer(self, text, question):
        figure, verdict = re.match(r".*\b(\d+ (?:days|dB|streets))", text), re.search(r"has (a|no) car", text)
        kind, first = "not said", 0
        if question.startswith("How") and figure:
            kind, first = "value", len(text[: figure.start(1)].split())
        elif "car" in question and verdict:
            kind = "yes" if verdict[1] == "a" else "no"
        return [*(float(each == kind) for each in ANSWER_KINDS), first, first + 1, 1.0]
