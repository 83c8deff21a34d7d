"""What one paper answers to the scan's own question: a verdict, an effect or a value."""

import re
from collections.abc import Iterator, Sequence

from research_assets.kinds.literature.reading.abstracts import (
    concluding_sentences,
    finding_sentences,
    own_sentences,
    sentences_of,
)
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.studies import (
    ABSTRACT,
    COMPARATOR,
    INTERVENTION,
    RESULT,
    SURE_OF_A_CELL,
    TITLE,
    Placed,
    StudyQuestion,
    front_of,
    is_looked_in,
    study_answers,
)
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import (
    DIRECTIONS,
    EFFECTS,
    SURE,
    SURE_OF_YES_OR_NO,
    VERDICTS,
    ShortAnswer,
    nearest_excerpts,
    read,
)
from research_assets.reading.excerpts import Excerpt
from research_assets.text.terms import terms_of, words_of

_READ_IN_ABSTRACT, _READ_IN_BODY = 4, 3
_SURE_OF_AN_EFFECT, _OF_THE_CLASS = 0.94, 0.8
_ASKS_VALUE = re.compile(r"(?i)wh(?!at (?:is|was) the effect)|how")
_RISK_OF = re.compile(r"(?i)\brisk of ((?:(?!(?:in|among|after|for|than|compared|or|and)\b)\w+ ?)+)")
_NEXT_ARM = re.compile(r",| \(| (?:or|and|vs|versus) ")


def research_answers(question: str, passages: Sequence[Excerpt], models: LocalModels | None) -> list[ShortAnswer]:
    """The surest first. Only a paper's findings give a verdict, since its aims have the question's words too."""
    found = (_values if _ASKS_VALUE.match(question) else _verdicts)(question, passages, models)
    return sorted(found, key=lambda each: -each.chance)


def _values(question: str, passages: Sequence[Excerpt], models: LocalModels | None) -> list[ShortAnswer]:
    """A value may stand anywhere in the abstract, but only with the name of what is asked for."""
    title, abstract = _title_and_abstract(passages)
    wanted = set(terms_of(" ".join(concepts_of(re.sub(r"(?i)\bhow \w+", "", question))[:1])))
    findings = finding_sentences(abstract)
    naming = [each for each in own_sentences(abstract) if wanted <= set(terms_of(each))]

    def counts(found: ShortAnswer) -> bool:
        if found.kind == "value":
            return not wanted.isdisjoint(terms_of(found.excerpt.text))
        return found.kind in EFFECTS and (found.excerpt.text in findings or _is_on(question, found))

    # The title says whose value it is. For a verdict, it would make the answerer say yes to any sentence.
    for excerpts in _likeliest(question, [[*dict.fromkeys(findings + naming)]], title, passages, models):
        if found := [each for each in read(question, excerpts, models) if each.chance >= SURE and counts(each)]:
            return [each for each in found if each.kind in EFFECTS] or found
    return []


def _verdicts(question: str, passages: Sequence[Excerpt], models: LocalModels | None) -> list[ShortAnswer]:
    """The authors' conclusion, or else their last result that answers. Earlier ones are often of other arms."""
    title, abstract = _title_and_abstract(passages)
    treatment, comparator = (_named_in(question, part, models) for part in (INTERVENTION, COMPARATOR))
    # The answerer lets any comparison pass for the one asked about, and "total cancer" for "breast cancer".
    rival, risk = set(terms_of(comparator)), set(terms_of(" ".join(_RISK_OF.findall(question))))
    if not rival.issubset(terms_of(f"{title} {abstract}")):
        return []
    own = _own_name(treatment, front_of(passages), models) if treatment else ""
    # A paper may test the question's comparator against its treatment. Taking that name would reverse the effect.
    own = treatment if _names(own, comparator) else own
    asked, findings = question.replace(treatment, own or treatment, 1), finding_sentences(abstract)
    concluding = concluding_sentences(abstract)

    def counts(found: ShortAnswer) -> bool:
        text, terms = found.excerpt.text, set(terms_of(found.excerpt.text))
        is_sure = found.chance >= (_SURE_OF_AN_EFFECT if found.kind in EFFECTS else SURE_OF_YES_OR_NO)
        if not (is_sure and found.kind in VERDICTS) or not risk <= terms or not (text in concluding or rival <= terms):
            return False
        # "The groups did not differ" names neither, but a difference must be the treatment's own.
        is_its_own = not treatment or _names(text, treatment) or _names(text, own)
        is_its_own |= bool(own) and found.kind not in ("yes", *DIRECTIONS)
        return is_its_own and (text in findings or _is_on(question, found))

    groups = [concluding, [each for each in findings if each not in concluding]]
    for excerpts in _likeliest(asked, groups, ABSTRACT, passages, models):
        sure = [each for each in read(asked, excerpts, models) if counts(each)]
        if results := [each for each in sure if each.excerpt.text in groups[1]]:
            return [max(results, key=lambda each: findings.index(each.excerpt.text))]
        # "Yes" and "decreased" may be one answer, and must not pass for a conflict.
        if sure:
            return [each for each in sure if each.kind in EFFECTS] or sure
    return []


def _title_and_abstract(passages: Sequence[Excerpt]) -> tuple[str, str]:
    title, *abstract = front_of(passages)
    return title.text, "".join(each.text for each in abstract)


def _likeliest(
    question: str, groups: list[list[str]], context: str, passages: Sequence[Excerpt], models: LocalModels | None
) -> Iterator[Placed]:
    """The nearest of each group of the abstract's sentences, and then of the full text's results."""
    for sentences in groups:
        excerpts = [Excerpt(each, context) for each in sentences]
        yield [(1, excerpts[at]) for at, _ in nearest_excerpts(question, excerpts, models, _READ_IN_ABSTRACT)]
    places = [at for at in range(len(front_of(passages)), len(passages)) if is_looked_in(RESULT, passages[at])]
    near = nearest_excerpts(question, [passages[at] for at in places], models, _READ_IN_BODY)
    yield [(places[at], excerpt) for at, excerpt in near]


def _is_on(question: str, found: ShortAnswer) -> bool:
    """A results section has many comparisons, so one of them counts only with most of the question's words."""
    terms = set(terms_of(" ".join(concepts_of(question))))
    return found.index > 1 and len(terms.intersection(terms_of(found.excerpt.text))) > len(terms) / 2


def _named_in(question: str, part: StudyQuestion, models: LocalModels | None) -> str:
    """The question's own treatment or comparator. It reads like a title."""
    found = read(part.question, [(0, Excerpt(question, TITLE))], models)
    return next((each.text for each in found if each.kind == "value" and each.chance >= SURE_OF_A_CELL), "")


def _own_name(treatment: str, front: Sequence[Excerpt], models: LocalModels | None) -> str:
    """What the paper tested, if that is the treatment or is shown to be one of its class. Otherwise nothing."""
    for found in study_answers(INTERVENTION.question, front, models)[:1]:
        own = _NEXT_ARM.split(found.text)[0]
        # Embeddings cannot stand in for this, as they put rival drugs nearer together than a drug and its class.
        if _names(own, treatment):
            return own
        if not treatment.endswith("s"):
            return ""  # Only a class has members, and the answerer takes one drug for "one of" another.
        words, sentences = set(terms_of(treatment)), (each for part in front for each in sentences_of(part.text))
        both = [(0, Excerpt(each, ABSTRACT)) for each in sentences if _names(each, own) and words & set(terms_of(each))]
        said = read(f"Is {own} one of the {treatment}?", both[:2], models)
        return own if any(each.kind == "yes" and each.chance >= _OF_THE_CLASS for each in said) else ""
    return treatment if _names(" ".join(part.text for part in front), treatment) else ""


def _names(text: str, name: str) -> bool:
    """By its first word and most of all, or by its initials. A plural may end a name: "statins", "pravastatin"."""
    said, matches = terms_of(text), str.endswith if name.endswith("s") else str.__eq__
    found = [any(matches(word, term) for word in said) for term in terms_of(name)]
    initials = "".join(word[0] for word in words_of(name)).upper()
    is_worded = any(found[:1]) and sum(found) > len(found) / 2
    return is_worded or (len(initials) > 1 and bool(re.search(rf"\b{re.escape(initials)}\b", text)))
