"""A language model's verdict on claims that the judge was unsure of. The model only points, and the judge can veto."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from pydantic import BaseModel

from research_assets.models.findings import FindingStatus
from research_assets.providers.asking import Instructions, LanguageModel
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import is_verbatim
from research_assets.reading.judge import Verdict, verdict_on

MAX_DOUBTS = 50
_LEANS = 0.5


@dataclass(frozen=True)
class Doubt:
    subject: str
    claim: str
    statements: Sequence[str]
    """Those that the judge found `doubtful`."""


@dataclass(frozen=True)
class Leaning(LocalModels):
    """The judge, made sure of whatever it finds more likely than not."""

    judge: LocalModels = field(default_factory=LocalModels)

    def inference(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]] | None:
        chances = self.judge.inference(pairs)
        return chances and [(float(against > _LEANS), float(entailed > _LEANS)) for against, entailed in chances]

    def nearness(self, question: str, texts: Sequence[str]) -> list[float]:
        """All are heard, since they were chosen already."""
        return [1.0] * len(texts)


class _Opinion(BaseModel):
    id: int
    status: FindingStatus
    quote: str


class _Opinions(BaseModel):
    verdicts: list[_Opinion]


_JUDGING = Instructions(
    "For each claim, say whether its statements show it to be true of its subject (met) or false (not_met), and copy "
    "the deciding statement exactly as the quote. Say unknown if they are about something else or leave it open.",
    _Opinions,
    skill="verdicts with quotes",
)


def second_opinions(
    what: str, doubts: Sequence[Doubt], language_model: LanguageModel, models: LocalModels
) -> list[Verdict]:
    """A verdict for each doubt. Give the most important first, since only `MAX_DOUBTS` are sent.

    It is unknown unless the model quotes a statement, and the judge leans the same way on that one and on all of
    them together. Figures are compared by code, as ever. The caller decides whether private text may be sent.
    """

    def leaning(doubt: Doubt, statements: Sequence[str]) -> FindingStatus:
        return verdict_on(doubt.claim, statements, doubt.subject, Leaning(judge=models)).status

    def as_data(batch: Sequence[int]) -> object:
        return {"claims": [{"id": at, **asdict(doubts[at])} for at in batch]}

    verdicts, leanings = [Verdict()] * len(doubts), [leaning(doubt, doubt.statements) for doubt in doubts]
    # The rest would be vetoed whatever the model said.
    asked = [at for at, status in enumerate(leanings) if status != "unknown"][:MAX_DOUBTS]
    for batch, reply in language_model.ask_in_batches(what, _JUDGING, asked, as_data):
        for said in reply.verdicts if reply else ():
            if said.id not in batch or said.status != leanings[said.id]:
                continue
            doubt = doubts[said.id]
            quoted = (at for at, text in enumerate(doubt.statements) if is_verbatim(said.quote, text))
            index = next((at for at in quoted if leaning(doubt, [doubt.statements[at]]) == said.status), None)
            if index is not None:
                verdicts[said.id] = Verdict(said.status, index, by="language_model")
    return verdicts
