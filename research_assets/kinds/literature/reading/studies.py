"""The questions of the evidence table, and where in a paper each one's answer is looked for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.reading.abstracts import (
    CONCLUSIONS,
    FINDINGS,
    OF_OTHERS,
    cites_others,
    concluding_sentences,
    design_named,
    finding_sentences,
    names_a_review,
    own_sentences,
    reviews_others,
    sentences_of,
    sentences_under,
)
from research_assets.models.findings import Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import SURE, ShortAnswer, nearest_excerpts, read
from research_assets.reading.excerpts import Excerpt
from research_assets.text.quantities import COUNT, quantities_in
from research_assets.text.terms import stop_words, terms_of

TITLE, ABSTRACT = "Title", "Abstract"
Placed = list[tuple[int, Excerpt]]

_MIN_STATEMENT_WORDS, _MAX_DESIGN_WORDS, _MIN_SENTENCES = 3, 12, 5
# Most sentences of a paper name some group or treatment, so a cell needs more than the answerer's usual bar.
SURE_OF_A_CELL, _SURE_OF_A_REVIEW = 0.95, 0.9
_LIMITATION = re.compile(r"(?i)limitation|limited by|weakness|shortcoming|threats? to")
_CONTRAST = re.compile(r"(?i)\b(?:compar|versus|vs?\b|than|either|control|placebo|usual|against|baseline|outperform)")
_OF_ONE_ARM = re.compile(r"(?<!who )\bwere\b|assigned|allocated")
_OWN_FINDING = re.compile(r"(?:We (?:conclude|found|show)|(?:Our r|R)esults show) that ")
_ASSIGNED = "randomized randomised randomly assigned allocated"


class StudyQuestion(NamedTuple):
    label: str
    question: str
    cue: str
    """Words like those of a sentence that answers it. The question's own are seldom there."""
    in_title: bool = False
    in_abstract: int = 2
    """How many excerpts of the abstract are read at most."""
    in_full_text: int = 2


DESIGN = StudyQuestion(
    "Design", "What was the study design?", "design randomized randomised trial cohort survey experiment review", True
)
POPULATION = StudyQuestion("Population", "Who was studied?", f"{_ASSIGNED} recruited enrolled participants patients")
SIZE = StudyQuestion("Number studied", "How many took part?", f"total {POPULATION.cue}", in_abstract=3)
INTERVENTION = StudyQuestion("Intervention", "What was the intervention?", f"{_ASSIGNED} receive intervention", True)
COMPARATOR = StudyQuestion(
    "Comparator", "What was it compared with?", f"{_ASSIGNED} either compared versus control placebo usual"
)
OUTCOME = StudyQuestion("Outcome", "What was the main outcome?", "primary main outcome endpoint measure")
RESULT = StudyQuestion("Result", "What did the study find?", "conclusion results show significantly", in_abstract=3)
LIMITATIONS = StudyQuestion(
    "Limitations", "What limitations do the authors state?", "study limitation limited first small sample", False, 1, 3
)
DATASET = StudyQuestion("Dataset", "Which dataset?", "experiments evaluate dataset corpus corpora benchmark")
OF_PEOPLE = (DESIGN, POPULATION, SIZE, INTERVENTION, COMPARATOR, OUTCOME, RESULT, LIMITATIONS)
OF_METHODS = (DATASET, COMPARATOR, OUTCOME, RESULT, LIMITATIONS)
_BY_QUESTION = {each.question: each for each in (*OF_PEOPLE, *OF_METHODS)}


def front_matter(paper: Paper) -> list[Excerpt]:
    return [Excerpt(text, part) for part, text in ((TITLE, paper.title), (ABSTRACT, paper.abstract)) if text]


def front_of(passages: Sequence[Excerpt]) -> list[Excerpt]:
    return list(takewhile(lambda passage: passage.context in (TITLE, ABSTRACT), passages))


def study_answers(question: str, passages: Sequence[Excerpt], models: LocalModels | None) -> list[ShortAnswer]:
    """The sure answers of the title and abstract, which `passages` begin with, or else of the full text.

    A question of the table gets only the first, since two wordings of a design are no conflict.
    """
    asked = _BY_QUESTION.get(question) or StudyQuestion("", question, question, False, 4, 3)
    front = front_of(passages)
    least = SURE_OF_A_CELL if asked.label and asked is not RESULT else SURE
    for excerpts in _likeliest(asked, front, passages, models):
        for batch in ([each] for each in excerpts) if asked.label else [excerpts]:
            found = [each for each in read(question, batch, models) if each.chance >= least]
            if found := [cell for each in found if (cell := _as_cell(asked, each, front))]:
                return sorted(found, key=lambda each: -each.chance)
    return []


def design_in(paper: Paper, models: LocalModels | None) -> str | None:
    """In the paper's own words."""
    return next((each.text for each in study_answers(DESIGN.question, front_matter(paper), models)), None)


def key_finding(paper: Paper, models: LocalModels | None) -> tuple[str | None, Reader | None]:
    """A sentence of the abstract that says what the study found, or else one that its authors call their finding."""
    found: list[tuple[str, Reader]] = [
        *((each.text, "local_model") for each in study_answers(RESULT.question, front_matter(paper), models)),
        *((each, "rules") for each in sentences_of(paper.abstract or "") if _OWN_FINDING.match(each)),
    ]
    return next((each for each in found if not any(each[0] in text for text in paper.marked_up)), (None, None))


def describes_itself_as(claim: str, sentence: str, models: LocalModels | None) -> bool:
    """Whether a sentence that has the claim's words says them of its own study's design, population or intervention."""
    excerpts = [(0, Excerpt(sentence, ABSTRACT))]
    if names_a_review(claim):
        found = read("Is it a review?", excerpts, models)
        return any(each.kind == "yes" and each.chance >= _SURE_OF_A_REVIEW for each in found)
    readings = (each for asked in (DESIGN, POPULATION, INTERVENTION) for each in read(asked.question, excerpts, models))
    values = (each.text for each in readings if each.kind == "value" and each.chance >= SURE_OF_A_CELL)
    return any(set(terms_of(claim)) <= set(terms_of(value)) for value in values)


def _likeliest(
    asked: StudyQuestion, front: Sequence[Excerpt], passages: Sequence[Excerpt], models: LocalModels | None
) -> Iterator[Placed]:
    """The title, sentences of the abstract, and then excerpts of the full text, each with the place of its passage."""
    abstract, title = front[1].text if front[1:] else "", [(0, front[0])] * asked.in_title
    # A cue has the very words of a paper, which is too long to embed for each column.
    cue, embedder = f"{asked.cue} {front[0].text * (asked is RESULT)}", None if asked.label else models

    def nearest(sentences: Sequence[str]) -> Placed:
        excerpts = [Excerpt(each, ABSTRACT) for each in sentences]
        return [(1, excerpts[at]) for at, _ in nearest_excerpts(cue, excerpts, embedder, asked.in_abstract)]

    if asked is RESULT:
        # A paper's main finding stands late, and is about what its title names.
        yield nearest(sentences_under(CONCLUSIONS, abstract)) + nearest(finding_sentences(abstract)[::-1])
    elif asked is LIMITATIONS:
        yield nearest([each for each in own_sentences(abstract) if _LIMITATION.search(each)])
    elif asked is DESIGN and not design_named(front[0].text):
        # "A multiwave study" may be a randomised trial, which only its abstract says.
        yield nearest(_telling(asked, abstract)) + title
    else:
        yield title + nearest(_telling(asked, abstract))
    places = [at for at in range(len(front), len(passages)) if is_looked_in(asked, passages[at])]
    near = nearest_excerpts(cue, [passages[at] for at in places], embedder, asked.in_full_text)
    yield [(places[at], excerpt) for at, excerpt in near]


def _telling(asked: StudyQuestion, abstract: str) -> list[str]:
    """A conclusion may call for another design, and results compare more than the study's arms."""
    sentences = own_sentences(abstract)
    if len(sentences) < _MIN_SENTENCES or asked not in (DESIGN, COMPARATOR):
        return sentences
    late = (concluding_sentences if asked is DESIGN else finding_sentences)(abstract)
    return [each for each in sentences if each not in late]


def is_looked_in(asked: StudyQuestion, passage: Excerpt) -> bool:
    """A discussion mixes the paper's own study with others, so only its limitations are taken from there."""
    if OF_OTHERS.search(passage.context):
        return False
    if asked is LIMITATIONS:
        return bool(_LIMITATION.search(f"{passage.context} {passage.text}"))
    return bool(FINDINGS.search(passage.context)) if asked is RESULT else "discussion" not in passage.context.lower()


def _as_cell(asked: StudyQuestion, found: ShortAnswer, front: Sequence[Excerpt]) -> ShortAnswer | None:
    """A result or a limitation is its whole sentence, since a part can be verbatim and yet say the opposite."""
    if asked in (RESULT, LIMITATIONS):
        if found.kind not in ("value", "passage") or len(words := found.text.split()) < _MIN_STATEMENT_WORDS:
            return None
        sentences = reversed(sentences_of(found.excerpt.text))
        return replace(found, text=max(sentences, key=lambda each: sum(word in each for word in words)))
    if found.kind != "value":
        return None if asked.label else found
    words = found.text.split()
    if words[-1] in stop_words():
        return None
    if asked is SIZE and (_counts_only_some(found) or any(q.dimension != COUNT for q in quantities_in(found.text))):
        return None
    if asked is DESIGN and not _is_own_design(found, front):
        return None
    if asked.label and {"was", "were"}.intersection(words[:2]):
        return None
    if asked is POPULATION and (len(words) < 2 or _OF_ONE_ARM.search(found.text)):
        return None
    if asked is COMPARATOR and (words[0] in ("at", "on", "in") or not _CONTRAST.search(found.excerpt.text)):
        return None
    # A paper's methods name many other groups and treatments. Its own are in its abstract too.
    terms, named = set(terms_of(found.text)), set(terms_of(" ".join(each.text for each in front)))
    is_foreign = asked in (POPULATION, INTERVENTION, COMPARATOR) and front[1:] and len(terms - named) >= len(terms) / 2
    return None if is_foreign else found


def _is_own_design(found: ShortAnswer, front: Sequence[Excerpt]) -> bool:
    """The answerer gives any design that a sentence names, whoever's study that is."""
    design, sentence = found.text.lower(), found.excerpt.text
    # What follows "to" is the study's aim.
    if f" to {design}" in f" {sentence.lower()}" or len(design.split()) > _MAX_DESIGN_WORDS:
        return False
    if names_a_review(design):
        return True
    # Authors say how many trials they ran. "Randomised trials show" speaks of the literature.
    is_generic = design.endswith(("trials", "studies")) and not quantities_in(design)
    return not (is_generic or cites_others(sentence) or any(reviews_others(part.text) for part in front))


def _counts_only_some(found: ShortAnswer) -> bool:
    """The answerer takes the first figure of "44 cases and 42 controls", "one hundred one" or "30 completed"."""
    before, _, after = found.excerpt.text.partition(found.text)
    clause = re.split(r"[(:;]", after)[0]
    counts = (each for each in quantities_in(clause) if each.dimension == COUNT)
    has_sibling = any(re.search(r"\D and $", clause[: each.start]) for each in counts)
    goes_on = found.text.endswith(("hundred", "thousand")) and re.match(
        r"-| and | (?![a-z]+(?:s|men|ren|ple)\b)", after
    )
    return bool(goes_on) or has_sibling or before.endswith(" and ") or "completed" in clause.split()[:3]
