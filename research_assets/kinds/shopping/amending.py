"""A change of mind in one line, such as `refine` or `drop`, made as an edit to the mission's files."""

import json
import re

from research_assets.engine.kind import Amended, HeldMission
from research_assets.engine.results import Results
from research_assets.engine.stored import ledger_of, revision_as
from research_assets.errors import BadInputError, InexactNameError
from research_assets.kinds.shopping.controls import VERDICTS
from research_assets.kinds.shopping.models import (
    Candidate,
    CandidateList,
    Finding,
    Prices,
    PriceSnapshot,
    Ranking,
    Reviews,
    Task,
)
from research_assets.kinds.shopping.phases.candidates import as_listed
from research_assets.kinds.shopping.phases.cost import as_needed
from research_assets.kinds.shopping.phases.dossier import names_of
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.task import as_searched
from research_assets.kinds.shopping.phases.verdicts import cost_against_budget
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.reading.query.refinement import refined
from research_assets.kinds.shopping.report.descriptions import describe_query
from research_assets.rendering.wording import money
from research_assets.store.rounds import all_rounds, round_covering
from research_assets.store.run_dir import RunDir
from research_assets.text.folding import fold

_MAX_CHARS = 300


def refine(mission: HeldMission, words: str) -> Amended:
    return refined_task(mission.results(), words)


def refined_task(results: Results, words: str) -> Amended:
    task, first = results[Task], round_covering(all_rounds(results.run_dir), "task")
    today = first.today if first else task.created_at.date()
    parsed, notes = refined(task.parsed, _checked(words), today, _price_of_pick(results))
    changed = task.model_copy(update={"parsed": parsed})
    before, after = dict(describe_query(task)), dict(describe_query(changed))
    labels = [label for label in after | before if before.get(label) != after.get(label) and label != "Assumed"]
    if not labels:
        raise BadInputError(
            f"{' '.join([f'“{words}” changes nothing.', *notes])} Say a budget, a must-have or a use, such as "
            "'under $300, no subscription', or take one back with 'forget the budget'."
        )
    changed.refinements = [*task.refinements, words.strip()]
    understood = (f"{label}: {after.get(label, 'none')}." for label in labels)
    return Amended(changed, " ".join(["Understood.", *understood, *notes]))


def _price_of_pick(results: Results) -> float | None:
    ranking, prices = results.get(Ranking), results.get(Prices)
    if not (prices and ranking and ranking.picked):
        return None
    series = as_needed(prices.of(ranking.pick), ranking.picked.cost, prices.currency)
    return cost_against_budget(results[Task], prices, series)


def add(mission: HeldMission, name_or_url: str) -> Amended:
    results, name = mission.results(), _checked(name_or_url, longest=2000)
    listing = results[CandidateList].model_copy(deep=True)
    fetcher = PageFetcher(as_searched(results[Task], listing.broadened_to), mission.step_for("reviews"))
    urls = [name] if re.fullmatch(r"(?i)https?://\S+", name) else []
    name = _subject_of(fetcher, name) if urls else _checked(name)
    dropped = dropped_in(mission.run_dir, listing)
    known = _called(name, listing.candidates) or _called(name, dropped)
    if not (known or results[Task].config.sources):  # A catalogue's rows may differ by a word alone.
        known = [c for c in listing.candidates if any(same_item(name, each) for each in names_of(c))]
    if len(known) > 1:
        raise BadInputError(f"“{name}” fits {_with_ids(known)}. Give an id, or put a page in that candidate's `urls`.")
    candidate = known[0] if known else as_listed(fetcher, name, listing)
    is_new = candidate not in listing.candidates
    if not is_new and candidate.researched and set(urls) <= set(candidate.urls):
        raise BadInputError(f"This is already listed, as {candidate.name}.")
    if is_new:
        listing.candidates.append(candidate)
    candidate.urls, candidate.researched = list(dict.fromkeys([*candidate.urls, *urls])), True
    is_only_a_page = urls and not is_new
    return Amended(listing, f"Added that page to {candidate.name}." if is_only_a_page else f"Added {candidate.name}.")


def drop(mission: HeldMission, name: str) -> Amended:
    listing = mission.results()[CandidateList].model_copy(deep=True)
    dropped = _chosen(mission, name, listing)
    listing.candidates.remove(dropped)
    return Amended(listing, f"Dropped {dropped.name}. `research add` brings it back.")


def correct(mission: HeldMission, form: str) -> Amended:
    results, given = mission.results(), _filled_in(form)
    candidate, constraint = _chosen(mission, given["candidate"], results[CandidateList]), given["constraint"]
    reviews = results[Reviews].model_copy(deep=True)
    summary = next((summary for summary in reviews.summaries if summary.candidate_id == candidate.id), None)
    if summary is None or constraint not in results[Task].parsed.constraints or given["status"] not in VERDICTS:
        raise BadInputError(f"{candidate.name} has no such verdict now. Resume the mission, and try again.")
    own = Finding(constraint=constraint, status=VERDICTS[given["status"]])
    findings = {finding.constraint: finding for finding in summary.findings}
    if constraint in findings and findings[constraint].status == own.status:
        raise BadInputError(f"That is already the verdict on {candidate.name}.")
    summary.findings = list((findings | {constraint: own}).values())
    return Amended(reviews, f"Noted your verdict on {candidate.name}. {constraint}: {given['status']}.")


def correct_price(mission: HeldMission, form: str) -> Amended:
    """The amount replaces that of the price with the given id, and is otherwise a new one."""
    results, given = mission.results(), _filled_in(form)
    candidate = _chosen(mission, given["candidate"], results[CandidateList])
    prices = results[Prices].model_copy(deep=True)
    if not re.fullmatch(r"\d{1,12}(?:\.\d+)?", given["amount"]):
        raise BadInputError("Give the price as a number, such as 249.99.")
    if (series := prices.of(candidate.id)) not in prices.series:
        prices.series.append(series)
    amount = float(given["amount"])
    if (price := next((each for each in series.snapshots if each.id == given["price"]), None)) is None:
        series.snapshots.append(price := PriceSnapshot(amount=amount, currency=prices.currency, per=series.per))
    elif price.amount_in(prices.currency) == amount:
        raise BadInputError(f"That is already the price of {candidate.name}.")
    price.amount, price.currency, price.converted = amount, prices.currency, None
    said = f"Noted your price for {candidate.name}: {money(amount, prices.currency, price.per)}."
    return Amended(prices, said + " A lower offer elsewhere still counts." * (len(series.offers) > 1))


def _filled_in(form: str) -> dict[str, str]:
    return {name: after for name, (_, after) in json.loads(form).items()}


def _checked(text: str, longest: int = _MAX_CHARS) -> str:
    text = " ".join(text.encode("utf-8", "replace").decode().split())
    if not any(map(str.isalnum, text)) or len(text) > longest:
        raise BadInputError(f"Give some words, at most {longest:,} characters.")
    return text


def _subject_of(fetcher: PageFetcher, url: str) -> str:
    reading = fetcher.visit(url)
    if reading and reading.page.subject:
        return reading.page.subject.name[:_MAX_CHARS]
    gaps = fetcher.step.completeness()["gaps"]
    reason = gaps[0].reason if gaps else "it is excluded"
    cause = "is not about one thing" if reading else f"could not be read ({reason})"
    raise BadInputError(f"That page {cause}. Add the candidate by its name instead.")


def _chosen(mission: HeldMission, typed: str, listing: CandidateList) -> Candidate:
    """The one candidate with that id or whole name. A likeness is only ever offered."""
    name, listed = _checked(typed), listing.candidates
    if len(exact := _called(name, listed)) == 1:
        return exact[0]
    if not exact and (gone := _called(name, dropped_in(mission.run_dir, listing))):
        raise BadInputError(f"{gone[0].name} has been dropped already. Nothing was changed.")
    alike = exact or [c for c in listed if any(fold(name) in fold(n) or same_item(name, n) for n in names_of(c))]
    if not alike:
        raise BadInputError(f"“{name}” fits no candidate now. Name one of: {_with_ids(listed)}.")
    error = InexactNameError(f"Which is “{name}”? Nothing was changed. Give its whole name or id: {_with_ids(alike)}.")
    error.choices = {candidate.id: candidate.name for candidate in alike}
    raise error


def _called(name: str, candidates: list[Candidate]) -> list[Candidate]:
    by_id = [c for c in candidates if name == c.id]
    return by_id or [c for c in candidates if fold(name).split() == fold(c.name).split()]


def dropped_in(run_dir: RunDir, listing: CandidateList) -> list[Candidate]:
    """Those that the search found, and the user left out."""
    found = revision_as(run_dir, ledger_of(run_dir).phases["candidates"].generated, CandidateList)
    listed = {candidate.id for candidate in listing.candidates}
    return [candidate for candidate in found.candidates if candidate.id not in listed] if found else []


def _with_ids(candidates: list[Candidate]) -> str:
    return ", ".join(f"{candidate.name} ({candidate.id})" for candidate in candidates)
