"""What a paper's title and abstract say of each criterion, by the judge.

The judge takes a neighbour for the thing itself, such as any therapy for a drug. So it hears only statements that have
the criterion's own words.
"""

import re
from collections.abc import Sequence

from research_assets.kinds.literature.models.judgements import CriterionFinding
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import Criterion
from research_assets.kinds.literature.reading.abstracts import design_of, names_a_review, own_sentences
from research_assets.kinds.literature.reading.studies import describes_itself_as
from research_assets.kinds.literature.reading.vocabulary import FILLER
from research_assets.models.findings import FindingStatus
from research_assets.models.sources import Quote
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE, SURE_IN_ITS_WORDS, chances_of, marked
from research_assets.text.quantities import Quantity, limits_in, quantities_in
from research_assets.text.terms import stop_words, terms_of, words_of

_MAX_HEARD, _MAX_NAMING = 2, 3
_MIN_SHARE = 0.3
_OBJECTS, _SURE_TO_EXCLUDE = 0.5, 0.95
_NEAR_WORDS = 3
# So that "randomised" is "randomly", and "behaviour" is "behavioral".
_STEM_LETTERS = 6


def findings_on(paper: Paper, criteria: Sequence[Criterion], models: LocalModels | None) -> list[CriterionFinding]:
    """A finding for each criterion, in their order."""
    findings = []
    for criterion in criteria:
        status, words = _verdict(criterion, paper, models)
        findings.append(finding := CriterionFinding(criterion=criterion.id, status=status))
        if status != "unknown":
            finding.quote, finding.by = Quote(text=words, source_id=paper.source_id or ""), "local_model"
    return findings


def has_status(paper: Paper, criterion: Criterion, status: FindingStatus | None, models: LocalModels) -> bool:
    return _verdict(criterion, paper, models)[0] == status


def alternatives_of(criterion: Criterion) -> list[str]:
    """The claims of which one must hold. The judge reads a list only item by item."""
    text = " ".join(re.sub(r"\(.*?\)", " ", criterion.text).split()) or criterion.text
    text = " ".join(word.lower() if word.istitle() else word for word in text.split())
    parts = re.split(r",? (?:or|and) |, ", text)
    is_list = (criterion.excludes or " or " in text) and stop_words().isdisjoint(words_of(" ".join(parts)))
    return parts if is_list and not limits_in(text) else [text]


def _verdict(criterion: Criterion, paper: Paper, models: LocalModels | None) -> tuple[FindingStatus, str]:
    """With the words that decide it. The title is heard first, since an abstract also speaks of other studies."""
    claims, title = alternatives_of(criterion), paper.title
    sentences = [text for text in own_sentences(paper.abstract or "") if not any(text in m for m in paper.marked_up)]
    if limits := limits_in(claims[0]):
        return _by_figures(claims[0], limits, [title, *sentences], models)
    claim = max(claims, key=lambda each: (_names(title, each), _share(each, title)))
    contradicted, supported = _chances(title, claim, models) if _share(claim, title) else (0, 0)
    # The judge overlooks much that a title names, so there it need only not object.
    if _names(title, claim) and contradicted < _OBJECTS:
        return "met", title
    if criterion.excludes:
        # A trial's abstract mentions reviews too.
        claims = [each for each in claims if design_of(paper) == "secondary" or not names_a_review(each)]
        named = [(text, each) for text in sentences for each in claims if _names(text, each)][:_MAX_NAMING]
        found = (text for text, each in named if describes_itself_as(each, text, models))
        return ("met", words) if (words := next(found, "")) else ("unknown", "")
    if supported >= SURE and _bears_on(claim, title):
        return "met", title
    is_denied = contradicted >= _SURE_TO_EXCLUDE and len(claims) == 1
    shares = {(text, each): _share(each, text) for text in sentences for each in claims if _bears_on(each, text)}
    for pair in sorted(shares, key=lambda pair: -shares[pair])[:_MAX_HEARD]:
        if _chances(*pair, models)[1] >= (SURE_IN_ITS_WORDS if shares[pair] > 0.5 else SURE):
            return "unknown" if is_denied else "met", pair[0]
    return "not_met" if is_denied else "unknown", title


def _by_figures(
    claim: str, limits: list[Quantity], statements: list[str], models: LocalModels | None
) -> tuple[FindingStatus, str]:
    """By the figures that stand beside a word of the claim. A paper has many others, such as its follow-up's."""
    limit, sides = limits[0], dict[bool | None, list[tuple[str, Quantity]]]()
    asked = set(_stems(f"{claim[: limit.start]} {claim[limit.end :]}")) - {"least", "most"}
    for text, figure in ((said, each) for said in statements for each in quantities_in(said)):
        near = [*text[: figure.start].split()[-_NEAR_WORDS:], *text[figure.end :].split()[:_NEAR_WORDS]]
        if len(limits) == 1 and figure.dimension == limit.dimension and asked.intersection(_stems(" ".join(near))):
            sides.setdefault(figure.is_within(limit), []).append((text, figure))
    # While any figure may meet it, none rules the paper out.
    side = True in sides or None in sides
    for text, figure in sides.get(side, [])[:_MAX_HEARD]:
        if _chances(marked(text, figure), claim, models)[1] >= (SURE_IN_ITS_WORDS if side else _SURE_TO_EXCLUDE):
            return "met" if side else "not_met", text
    return "unknown", ""


def _chances(statement: str, claim: str, models: LocalModels | None) -> tuple[float, float]:
    """That it is contradicted, and that it is supported. Without the judge, both are open."""
    return (chances_of([(statement, claim)], "", models) or [(_OBJECTS, 0)])[0]


def _stems(text: str) -> list[str]:
    return [term[:_STEM_LETTERS] for term in terms_of(" ".join(w for w in words_of(text) if w not in FILLER))]


def _share(claim: str, statement: str) -> float:
    """How many of the claim's words the statement has."""
    asked = set(_stems(claim))
    return len(asked.intersection(_stems(statement))) / (len(asked) or 1)


def _bears_on(claim: str, statement: str) -> bool:
    """A phrase's first word is most often the one that narrows it: "adults with asthma", "randomised trials"."""
    return _share(claim, statement) >= _MIN_SHARE and _stems(claim)[0] in _stems(statement)


def _names(statement: str, claim: str) -> bool:
    """Whether it has the claim's words in a row, and not as a verb.

    "Children and adults" and "parents of children" are no children, but a "review and meta-analysis" is both.
    """
    stems = (re.escape(word.removesuffix("s")[:_STEM_LETTERS]) for word in words_of(claim))
    phrase = r"\w*\W+".join(stems) + r"\w*\b(?<!ed)"
    if not names_a_review(claim):
        phrase = rf"(?<!\band )(?<!\bor )(?<!\bnon )(?<!without )(?<!s of ){phrase}(?! and | or )"
    elif not names_a_review(statement):
        return False
    return bool(re.search(rf"(?<![\w-]){phrase}", statement.lower()))
