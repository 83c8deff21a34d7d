"""Prices, ratings and verdicts in words, each with its caveats and its source."""

from copy import copy
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from research_assets.kinds.shopping.models import PriceSnapshot, SiteRating, Verdict
from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.citations import Citations
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.models.findings import credit
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, line, link, note, strong, styled
from research_assets.text.sites import site_of

RECENT_DAYS = 365
BILLING_REMARKS = {"monthly": "billed monthly", "annual": "billed annually"}
STATUS_WORDS = {"met": "met", "not_met": "not met", "unknown": "unknown"}
UNKNOWN = line("unknown")


@dataclass(frozen=True)
class ShownValue:
    """A value, and what must be said beside it."""

    value: Text
    remark: Text = ()

    @property
    def text(self) -> Text:
        return line(self.value, self.remark)


def is_indicative(snapshot: PriceSnapshot) -> bool:
    return snapshot.kind in ("from", "mention")


def last_seen(snapshot: PriceSnapshot) -> date:
    return (snapshot.last_seen_at or snapshot.observed_at).date()


def status_words(verdict: Verdict) -> str:
    if verdict.conflict:
        return "conflict"
    return f"{verdict.leaning}, unconfirmed" if verdict.leaning else STATUS_WORDS[verdict.status]


def status(verdict: Verdict) -> Text:
    return styled(
        f"{wording.capitalized(verdict.constraint)}: {verdict.leaning or status_words(verdict)}", verdict.status
    )


def check_price_link(dossier: CandidateView) -> Text:
    url = dossier.entry.check_price_url
    return link("Check the price for your dates", url) if url else ()


def buy_link(dossier: CandidateView, inputs: ReportInputs) -> Text:
    """Where no source links to a seller, a search for one."""
    query = inputs.task.parsed
    url = descriptions.where_to_buy(dossier.entry, dossier.prices, dossier.reviews)
    if url:
        return check_price_link(dossier) or link(f"See it at {site_of(url)}", url)
    words = urlencode({"q": f"{dossier.entry.name} {query.location or ''}".strip()})
    return link("Search for where to " + ("book" if query.location else "buy"), f"https://duckduckgo.com/?{words}")


def _out_of(value: float, scale: float) -> str:
    return f"{round(value, 2):g}/{scale:g}"


class Figures:
    """Words the figures of one report, citing as it goes."""

    def __init__(self, inputs: ReportInputs, citations: Citations) -> None:
        self.citations = citations
        self._currency = inputs.prices.currency
        self._country = inputs.task.config.region[-2:]
        self._today = inputs.today

    def about(self, dossier: CandidateView) -> "Figures":
        view = copy(self)
        view.citations = self.citations.about(dossier.entry.candidate_id)
        return view

    def current_price(self, dossier: CandidateView) -> ShownValue:
        snapshot = dossier.prices.current_snapshot
        cost = dossier.entry.cost
        if snapshot is None:
            return ShownValue(UNKNOWN, note(f"needs the {cost.plan} plan" if cost and cost.plan else None))
        total = f"{wording.money(cost.total, self._currency)} for {cost.total_for}" if cost and cost.total else None
        return self.about(dossier).price(snapshot, total)

    def price(self, snapshot: PriceSnapshot, total: str | None = None) -> ShownValue:
        shown = snapshot.converted or snapshot
        amount = wording.money(shown.amount, shown.currency)
        value = line(
            "from" if snapshot.kind == "from" else None,
            strong(f"≈ {amount}" if snapshot.converted else amount),
            wording.unit(snapshot.per),
            self.citations.cite(snapshot.source_id, snapshot.quote),
        )
        return ShownValue(value, note(total, *self._terms(snapshot), *self._doubts(snapshot)))

    def average_rating(self, dossier: CandidateView) -> ShownValue:
        ratings = dossier.reviews.ratings
        if dossier.stars is None:
            return ShownValue(UNKNOWN)
        votes = sum(rating.count or 0 for rating in ratings)
        rescaled = len(ratings) == 1 and ratings[0].scale != 5
        return ShownValue(
            line(
                strong(f"{descriptions.stars(dossier.stars)}/5"),
                self.about(dossier).citations.ratings(ratings),
            ),
            note(
                f"given as {_out_of(ratings[0].value, ratings[0].scale)}" if rescaled else None,
                wording.counted(votes, "vote") if votes else None,
                "with your entry" if any(rating.source_id is None for rating in ratings) else None,
            ),
        )

    def rating(self, rating: SiteRating) -> Text:
        return line(
            strong(_out_of(rating.value, rating.scale)),
            f"on {rating.site}",
            self.citations.cite(rating.source_id, rating.quote),
            note(
                wording.counted(rating.count, "vote") if rating.count else None,
                "your entry" if rating.source_id is None else None,
            ),
        )

    def reason(self, verdict: Verdict) -> Text:
        """A budget's reason states the price already, and its quote is often markup: it is only cited."""
        quote = verdict.quote
        if verdict.conflict:
            yes, no = self.citations.quote(quote), self.citations.quote(verdict.conflict)
            return line(wording.sentence(verdict.reason), yes, "But:", no)
        if quote and (verdict.constraint == "budget" or quote.text in verdict.reason):
            return line(wording.sentence(verdict.reason), self.citations.cite(quote.source_id, quote.text))
        return line(wording.sentence(verdict.reason), self.citations.quote(quote))

    def verdict(self, verdict: Verdict) -> Text:
        return line(status(verdict), "–", self.reason(verdict), note(credit(verdict.by)))

    def _origin(self, snapshot: PriceSnapshot) -> str | None:
        if snapshot.source_id is None or snapshot.kind == "user":
            return "your entry"
        source = self.citations.source(snapshot.source_id)
        written = source.published_at if source else None
        if snapshot.kind == "mention":
            return f"indicative, article of {wording.month(written)}" if written else "indicative, from an article"
        if written and snapshot.kind == "from" and (self._today - written).days > RECENT_DAYS:
            return f"indicative, page of {wording.month(written)}"
        return "indicative" if snapshot.kind == "from" else None

    def _terms(self, snapshot: PriceSnapshot) -> list[str | None]:
        terms = [
            self._origin(snapshot),
            f"plan: {snapshot.plan}" if snapshot.plan else None,
            BILLING_REMARKS.get(snapshot.billing or ""),
        ]
        if snapshot.check_in and snapshot.check_out:
            terms.append(f"for {wording.days(snapshot.check_in, snapshot.check_out)}")
        if snapshot.converted:
            original = wording.money(snapshot.amount, snapshot.currency)
            terms.append(f"{original} at the rate of {wording.day(snapshot.converted.rate_date)}")
        return terms

    def _doubts(self, snapshot: PriceSnapshot) -> list[str | None]:
        return [
            f"last seen {wording.age(last_seen(snapshot), self._today)}" if snapshot.state != "live" else None,
            "an implausible move, not yet seen twice" if snapshot.unconfirmed else None,
            "out of stock" if snapshot.in_stock is False else None,
            f"sold in {snapshot.country}" if snapshot.country not in (None, self._country) else None,
            f"no exchange rate to {self._currency}" if snapshot.amount_in(self._currency) is None else None,
        ]
