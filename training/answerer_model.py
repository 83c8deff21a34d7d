"""The answerer's network: the judge's, with a head for the kind of answer and one for its first and last word."""

import torch

from research_assets.providers.encoders.catalog import ANSWER_KINDS


class Answerer(torch.nn.Module):
    def __init__(self, judge: torch.nn.Module, classifier: torch.nn.Linear) -> None:
        """The head starts from the judge's: a contradiction is a no, and any other answer is a kind of support."""
        super().__init__()
        self.config, self.deberta, self.pooler = judge.config, judge.deberta, judge.pooler
        width, rows = classifier.in_features, [{"no": 0, "not said": 2}.get(kind, 1) for kind in ANSWER_KINDS]
        self.kinds, self.edges = torch.nn.Linear(width, len(rows)), torch.nn.Linear(width, 2)
        self.kinds.weight.data = self.kinds.weight.data / 2 + classifier.weight.data[rows] / 2

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor | None = None) -> torch.Tensor:
        """For each pair: the kinds' logits, then each token's as the first of the answer and as its last."""
        states = self.deberta(input_ids, attention_mask).last_hidden_state
        return torch.cat([self.kinds(self.pooler(states)), self.edges(states).flatten(1)], dim=1)
