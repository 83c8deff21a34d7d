"""The verdict: three finalists, and a few whole sentences made of the findings.

Citing a source numbers it, so reasons come from generators, and only those that are shown are worded.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import mode

from research_assets.kinds.shopping.models import Suitability
from research_assets.kinds.shopping.report.candidate import CandidateView
from research_assets.kinds.shopping.report.descriptions import stars
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.standing import shortfall
from research_assets.models.sources import Quote
from research_assets.rendering.spans import Text, all_of, full_stop, joined, line, link
from research_assets.rendering.wording import money, sentence
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

FINALISTS = 3
MIN_PRICES = 3
MAX_LABEL_CHARS = 100
OLD = timedelta(days=2 * 365)
MIN_STARS_APART = 0.15
MIN_SHARED_TERMS = 0.6
_ENDINGS = (".", "!", "?")
_TO_SAVE = "you want to pay"
# Such an award is no reason to prefer it.
_PLACING = re.compile(r"(?i)runner.?up|second.best|^also\b")
# Whether more is better, for the specifications where that is plain.
MORE_IS_BETTER = {"Battery": True, "Memory": True, "Storage": True, "Capacity": True, "Weight": False}


@dataclass(frozen=True)
class Verdict:
    finalists: list[tuple[CandidateView, Text]]
    """Each with its price."""
    paragraphs: list[tuple[str, Text]]
    """Each with its label."""


def verdict_of(inputs: ReportInputs, views: list[CandidateView]) -> Verdict:
    eligible = [view for view in views if not view.entry.ruled_out]
    finalists = sorted(eligible, key=lambda view: (not view.is_pick, not view.role))[:FINALISTS]
    priced = [(view, view.price()) for view in finalists]
    if finalists and finalists[0].is_pick:
        pick, *others = finalists
        compared = (_saying(pick, "writes", quote, is_general=True) for quote in inputs.candidates.comparisons[:2])
        paragraphs = {
            "Why": line(_fit(pick), _support(pick), _praise(pick), _lead(pick, others[0]) if others else None),
            "The catch": _catch(pick, others),
            "Or instead": line(*_alternatives(pick, others)),
            "Head to head": line(*compared),
        }
    else:
        # The sentences that name a command stand under the ranking.
        plain = [text for text in split_sentences(sentence(inputs.ranking.explanation)) if "`" not in text]
        paragraphs = {"No pick": line(*plain) or line("There is too little evidence to recommend one.")}
    paragraphs["Good to know"] = line(*(_good_to_know((finalists or views)[0], views) if views else ()))
    paragraphs["Check first"] = line(*(_doubts(finalists, views) if finalists else ()), *_on_the_sources(inputs))
    return Verdict(priced, [(label, text) for label, text in paragraphs.items() if text])


def _fit(pick: CandidateView) -> Text:
    reasons = []
    if met := _met(pick):
        proven = all_of([line(f"“{need}”", pick.evidence(need)) for need in met])
        reasons.append(line(f"meets your need{'s' * (len(met) > 1)} for", proven))
    reasons += (line(f"seems to meet “{need}”", pick.evidence(need)) for need in _suggested(pick))
    if _fits_budget(pick):
        budget = pick.needs["budget"]
        proof = pick.price_proof() or line("as it is listed under" if budget.quote else None, pick.quote(budget.quote))
        reasons.append(line("seems to fit" if budget.leaning else "fits", "your budget", proof))
    return full_stop(line(pick.name, joined(", and ", *reasons) or "comes first"))


def _support(pick: CandidateView) -> Text:
    listings, sites = [mention for mention in pick.mentions if not mention.own_site], pick.entry.sites
    if not sites:
        return _rated("It is rated", pick) if pick.stars and pick.stars >= 4 else ()
    verb = "recommended" if all(mention.editorial for mention in listings) else "listed"
    by = sites[0] if len(sites) == 1 else f"{len(sites)} independent sites"
    return full_stop(line(f"It is {verb} by {by}", pick.cite_all(mention.source_id for mention in listings[:5])))


def _praise(pick: CandidateView) -> Text:
    if (use := max(pick.reviews.uses, key=lambda each: each.strength, default=None)) and use.strength > 0:
        return line("It should suit you, as", _saying(pick, "writes", use.quote))
    if award := next(_awards(pick), None):
        site = pick.citations.site(award.source_id)
        return full_stop(line("That site" if pick.entry.sites == [site] else site, "calls it", pick.quote(award)))
    return line(*(_remark(pick, quote, "writes", "among its strengths") for quote in pick.reviews.pros[:1]))


def _lead(pick: CandidateView, second: CandidateView) -> Text:
    if (reason := next(_advantages(pick, second), None)) is None:
        return line(f"Little in the sources sets it apart from {second.name}.")
    verb = "narrowly beats" if pick.inputs.ranking.close_call else "beats"
    return full_stop(line(f"It {verb} {second.name} because", reason))


def _advantages(pick: CandidateView, second: CandidateView) -> Iterator[Text]:
    """The differences that put the pick first, the weightiest first."""
    if only := _met(pick, but_not=second):
        yield line("only it is shown to meet", _named(only))
    if only := [need for need in _suggested(pick) if need not in (*_suggested(second), *_met(second))]:
        yield line("only it seems to meet", _named(only))
    budget = second.needs.get("budget")
    if budget and _fits_budget(pick) and shortfall(budget) > shortfall(pick.needs["budget"]):
        doubt = "has no known price" if second.prices.current is None else "may exceed your budget"
        yield line(second.name, doubt, second.price_proof())
    points = {part.name: part.value * part.weight for part in second.entry.parts}
    gaps = {part.name: part.value * part.weight - points.get(part.name, 0) for part in pick.entry.parts}
    for name in sorted((name for name in gaps if gaps[name] > 0), key=lambda name: -gaps[name]):
        yield from _differences(name, pick, second)
    yield from (line("it costs", saving) for saving in _saving(pick, second))


def _differences(part: str, ours: CandidateView, theirs: CandidateView) -> Iterator[Text]:
    """What makes that part of a score higher, where a reader could see it."""
    if part == "agreement":
        if (tests := len(ours.entry.tested_by)) > len(theirs.entry.tested_by):
            proof = ours.cite_all(each.source_id for each in ours.mentions if each.tested and not each.own_site)
            who = f"more sites chose it after testing ({tests} against {len(theirs.entry.tested_by)})"
            yield line(who if tests > 1 else f"{ours.entry.tested_by[0]} chose it after testing", proof)
        if len(ours.entry.sites) > len(theirs.entry.sites):
            yield line(f"more sites list it ({len(ours.entry.sites)} against {len(theirs.entry.sites)})")
        places = {mention.source_id: mention.position for mention in theirs.mentions}
        for each in ours.mentions:
            if each.ranked and not each.own_site and each.position < places.get(each.source_id, 0):
                place = f"(no. {each.position} against no. {places[each.source_id]})"
                yield line(f"{ours.citations.site(each.source_id)} ranks it higher {place}", ours.cite(each.source_id))
    elif part == "rating":
        yield from (line("it has", rating) for rating in _higher_rating(ours, theirs))
    elif part == "use":
        yield from (line("only it is recommended for your use") for _ in _only_for(ours, theirs))
    elif part == "sentiment" and (said := ours.reviews.sentiment).positive > theirs.reviews.sentiment.positive:
        yield line(f"its reviews hold more praise ({said.positive} of {said.positive + said.negative} opinions)")


def _catch(pick: CandidateView, others: list[CandidateView]) -> Text:
    if catch := next(_own_complaints(pick, others), None):
        return _remark(pick, catch, "warns", "as a drawback")
    if pick.stars and pick.stars < 3.5:
        return _rated("It is rated only", pick)
    return line("The sources name no drawback" + (" that its rivals do not share." if pick.reviews.cons else "."))


def _own_complaints(view: CandidateView, rivals: list[CandidateView]) -> Iterator[Quote]:
    """Those that no rival shares, the most serious first."""
    names = set(terms_of(" ".join(each.name for each in (view, *rivals))))
    theirs = [set(terms_of(quote.text)) - names for rival in rivals for quote in rival.reviews.cons]
    for quote in (*(each.quote for each in view.reviews.uses if each.strength < 0), *view.reviews.cons):
        own = set(terms_of(quote.text)) - names
        if not any(len(own & other) >= MIN_SHARED_TERMS * min(len(own), len(other)) > 0 for other in theirs):
            yield quote


def _alternatives(pick: CandidateView, others: list[CandidateView]) -> Iterator[Text]:
    """Who should take each of the others. A reason that was given for one is not repeated for the next."""
    given: set[str] = set()
    for other in others:
        if gain := next((each for each in _gains(other, pick) if each[0].text not in given), None):
            given.add("" if gain[0].text == _TO_SAVE else gain[0].text)
            unproven = _met(pick, but_not=other)
            warning = line("but check it for", _named(unproven), "first") if unproven else None
            yield full_stop(joined(", ", line(f"Take {other.name} if", gain), warning))
        elif other.role:
            yield line(f"The sources give no clear reason to prefer {other.name}.")


def _gains(other: CandidateView, pick: CandidateView) -> Iterator[Text]:
    yield from (line(_TO_SAVE, saving) for saving in _saving(other, pick))
    for need in _met(other, but_not=pick):
        yield line(f"you must be sure of “{need}”", other.evidence(need))
    for each in _only_for(other, pick):
        site = other.citations.site(each.quote.source_id)
        yield line(f"you want the one that {site} recommends for “{each.use}”", other.proof(each.quote))
    theirs = {each.name: each for each in pick.reviews.specifications}
    for own in other.reviews.specifications:
        more, rival = MORE_IS_BETTER.get(own.name), theirs.get(own.name)
        is_comparable = rival and own.unit == rival.unit and own.number != rival.number
        if rival and is_comparable and own.number and rival.number and (own.number > rival.number) == more:
            gain = f"you want {'more' if more else 'less'} {own.name.lower()}, at {own.value}"
            yield line(gain, other.proof(own.quote), f"against {rival.value}", pick.proof(rival.quote))
    yield from (line("you want", rating) for rating in _higher_rating(other, pick))
    shared = {each.text for each in (*_awards(pick), *pick.reviews.pros)}
    points = [each for each in other.reviews.pros if not each.text.endswith(_ENDINGS)]  # From a list, not prose.
    for quote in (*_awards(other), *points) if other.role else ():
        if quote.text not in shared and len(quote.text) <= MAX_LABEL_CHARS and not _PLACING.search(quote.text):
            verb = "praises for" if quote in points else "calls"
            yield line(f"you prefer the one that {other.citations.site(quote.source_id)} {verb}", other.quote(quote))


def _higher_rating(ours: CandidateView, theirs: CandidateView) -> Iterator[Text]:
    if ours.stars and theirs.stars and ours.stars - theirs.stars >= MIN_STARS_APART:
        own = line(stars(ours.stars), ours.rating_proof())
        yield line("a higher rating, at", own, f"against {stars(theirs.stars)}", theirs.rating_proof())


def _saving(cheaper: CandidateView, dearer: CandidateView) -> Iterator[Text]:
    (low, per), (high, their_per) = cheaper.outlay, dearer.outlay
    if low is not None and high and low < high * 0.95 and per == their_per:
        is_rough = cheaper.is_indicative or dearer.is_indicative
        saving = money(round(high - low, 0 if is_rough and high - low > 5 else 2), cheaper.inputs.prices.currency)
        yield line("about" if is_rough else None, saving, "less", per, cheaper.price_proof())


def _usual_cost(views: list[CandidateView]) -> Text:
    per = mode([view.prices.per for view in views if view.prices.current] or ["item"])
    priced = [(view.prices.current, view) for view in views if view.prices.current and view.prices.per == per]
    priced.sort(key=lambda pair: pair[0])
    if len(priced) < MIN_PRICES or priced[0][0] == priced[-1][0]:
        return ()
    currency = views[0].inputs.prices.currency
    low, high = (line(money(amount, currency), view.price_proof()) for amount, view in (priced[0], priced[-1]))
    usual = money(priced[len(priced) // 2][0], currency, per)
    return full_stop(line(f"A typical price among those compared is {usual}, in a range from", low, "to", high))


def _good_to_know(first: CandidateView, views: list[CandidateView]) -> Iterator[Text]:
    reviews = first.inputs.reviews
    if found := _usual_cost(views):
        yield found
    elif reviews.usual_cost:
        yield _saying(first, "gives the usual cost", reviews.usual_cost, is_general=True)
    for thing, quotes in reviews.also_needed.items():
        proof = line(*(first.citations.cite("", quote.source_id, quote.text) for quote in quotes))
        article = "an" if thing[0] in "aeiou" else "a"
        yield full_stop(line(f"You will probably have to buy {article} {thing} too", proof))
    complaints = {each.text for each in first.reviews.cons}
    if quote := next((each for each in (*first.reviews.extras, *reviews.extras) if each.text not in complaints), None):
        yield line("Allow for extras, as", _saying(first, "notes", quote, is_general=quote not in first.reviews.extras))


def _doubts(finalists: list[CandidateView], views: list[CandidateView]) -> Iterator[Text]:
    first = finalists[0]
    settled = {v.constraint for view in views for v in view.entry.verdicts if v.status != "unknown" or v.quote}
    unknown = [need for need, verdict in first.needs.items() if verdict.status == "unknown" and need != "budget"]
    for need in (need for need in unknown if first.needs[need].conflict):
        yield full_stop(line(f"The sources disagree on “{need}” for {first.name}", first.evidence(need)))
    if for_all := [need for need in unknown if need not in settled]:
        yield line("No source settles", _named(for_all), "for any candidate.")
    if for_it := [need for need in unknown if need in settled and not first.needs[need].conflict]:
        yield line("No source confirms", _named(for_it), f"for {first.name}.")
    has_budget = "budget" in first.needs
    if unpriced := [view for view in finalists[: FINALISTS if has_budget else 1] if view.prices.current is None]:
        *others, last = (view.name for view in unpriced)
        names, them = (f"{', '.join(others)} or {last}", "them") if others else (last, "it")
        names += " as you need it" * any(view.entry.cost for view in unpriced)
        yield line(f"No source gives a price for {names}{f', so check {them} against your budget' * has_budget}.")
    if has_budget and first.prices.current is not None and not _fits_budget(first):
        reason = first.needs["budget"].reason
        yield full_stop(line(f"{first.name} may not fit your budget: {reason}", first.price_proof()))
    if first.inputs.ranking.provisional and len(first.entry.sites) < 2 and not for_it:
        yield line(f"Few sources speak of {first.name}, so look for a second opinion.")


def _on_the_sources(inputs: ReportInputs) -> Iterator[Text]:
    found = inputs.candidates
    if found.broadened_to:
        yield line(f"Your words found nothing, so the search was broadened to “{found.broadened_to}”.")
    if unread := [link(source.site, source.url) for source in found.unread[:2]]:
        yield line("The picks of", all_of(unread), "could not be read, and are not counted.")
    dates = filter(None, (source.published_at for source in found.sources))
    years = [day.year for day in dates if inputs.today - day > OLD]
    if len(years) > len(found.sources) / 2:
        which = "All" if len(years) == len(found.sources) else "Most"
        yield line(f"{which} of the lists are from {max(years)} or earlier, so much may have changed.")


def _saying(view: CandidateView, verb: str, quote: Quote, *, is_general: bool = False) -> Text:
    """As in: guide.example warns: “It is loud.” [2]"""
    said = view.citations.quote("" if is_general else view.id, quote)
    said = line(f"{view.citations.site(quote.source_id)} {verb}:", said)
    return said if quote.text.endswith(_ENDINGS) else full_stop(said)


def _remark(view: CandidateView, quote: Quote, verb: str, role: str) -> Text:
    """A sentence is quoted whole, and a phrase from a list of pros or cons becomes part of ours."""
    if quote.text.endswith(_ENDINGS):
        return _saying(view, verb, quote)
    return full_stop(line(view.citations.site(quote.source_id), "lists", view.quote(quote), role))


def _rated(lead: str, view: CandidateView) -> Text:
    return full_stop(line(f"{lead} {stars(view.stars or 0)} out of 5", view.rating_proof()))


def _awards(view: CandidateView) -> Iterator[Quote]:
    return (Quote(text=m.award, source_id=m.source_id) for m in view.mentions if m.award and not m.own_site)


def _only_for(ours: CandidateView, theirs: CandidateView) -> list[Suitability]:
    shared = {each.use for each in theirs.reviews.uses if each.strength > 0}
    return [each for each in ours.reviews.uses if each.strength > 0 and each.use not in shared]


def _met(view: CandidateView, but_not: CandidateView | None = None) -> list[str]:
    """The must-haves that it is shown to meet."""
    left_out = ["budget", *(_met(but_not) if but_not else ())]
    return [need for need, verdict in view.needs.items() if verdict.status == "met" and need not in left_out]


def _suggested(view: CandidateView) -> list[str]:
    return [need for need, verdict in view.needs.items() if verdict.leaning == "likely" and need != "budget"]


def _fits_budget(view: CandidateView) -> bool:
    budget = view.needs.get("budget")
    return budget is not None and (budget.status == "met" or budget.leaning == "likely")


def _named(needs: Sequence[str]) -> Text:
    return all_of([line(f"“{need}”") for need in needs])
