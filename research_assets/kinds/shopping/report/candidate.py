"""Joins the artifacts by candidate, and words its figures, each with its caveats and its source."""

from collections.abc import Iterable
from datetime import date
from urllib.parse import urlencode

from research_assets.kinds.shopping import models
from research_assets.kinds.shopping.phases.cost import as_needed, plan_label
from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.citations import Citations
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.models.sources import Quote
from research_assets.rendering import wording
from research_assets.rendering.escaping import safe_url
from research_assets.rendering.spans import Text, line, link, note, strong
from research_assets.text.sites import site_of

RECENT_DAYS = 365
BILLING_REMARKS = {"monthly": "billed monthly", "annual": "billed annually"}


class CandidateView:
    """All that is known of one ranked candidate. Any other artifact may lack a candidate that the ranking has."""

    def __init__(self, entry: models.RankingEntry, inputs: ReportInputs, citations: Citations) -> None:
        self.entry, self.inputs, self.citations = entry, inputs, citations
        self.id, self.name = entry.candidate_id, entry.name
        self.listing = next((each for each in inputs.candidates.candidates if each.id == self.id), None)
        self.mentions = self.listing.mentions if self.listing else []
        self.reviews = inputs.reviews.of(self.id)
        self.prices = as_needed(inputs.prices.of(self.id), entry.cost, inputs.prices.currency)
        self.snapshot = self.prices.current_snapshot
        self.needs = {verdict.constraint: verdict for verdict in entry.verdicts}
        self.is_pick = self.id == inputs.ranking.pick
        self.is_indicative = self.snapshot is not None and self.snapshot.kind in ("from", "mention")
        self.points = round(entry.score * 100)
        self.stars = descriptions.out_of_five(self.reviews)
        self.votes = sum(rating.count or 0 for rating in self.reviews.ratings)

    @property
    def role(self) -> str:
        """Such as "Runner-up". Empty for most."""
        ranking = self.inputs.ranking
        roles = {ranking.budget_choice: "Budget choice", ranking.runner_up: "Runner-up"}
        roles[ranking.pick] = "Provisional pick" if ranking.provisional else "The pick"
        return "Ruled out" if self.entry.ruled_out else roles.get(self.id, "")

    @property
    def outlay(self) -> tuple[float | None, str]:
        """What the buyer pays, and for what, such as "for 12 seats a month"."""
        if (cost := self.entry.cost) and cost.total is not None:
            return cost.total, f"for {cost.total_for}"
        return self.prices.current, wording.unit(self.prices.per)

    @property
    def shop_url(self) -> str | None:
        seller = self.prices.source_of(self.snapshot) if self.snapshot and self.snapshot.kind == "offer" else None
        return safe_url(self.entry.check_price_url or (seller.url if seller else self.reviews.link))

    def buy_link(self) -> Text:
        """Where no source links to a seller, a search for one."""
        if url := self.shop_url:
            is_dated = self.entry.check_price_url
            return link("Check the price for your dates" if is_dated else f"See it at {site_of(url)}", url)
        place = self.inputs.task.parsed.location
        words = urlencode({"q": f"{self.name} {place or ''}".strip()})
        return link(f"Search for where to {'book' if place else 'buy'}", f"https://duckduckgo.com/?{words}")

    def cite(self, source_id: str | None, words: str | None = None) -> Text:
        return self.citations.cite(self.id, source_id, words)

    def cite_all(self, source_ids: Iterable[str | None]) -> Text:
        cited = {span.text: (span,) for source_id in source_ids for span in self.cite(source_id)}
        return line(*(cited[label] for label in sorted(cited, key=lambda label: label.zfill(3))))

    def proof(self, quote: Quote | None) -> Text:
        return self.cite(quote.source_id, quote.text) if quote else ()

    def quote(self, quote: Quote | None) -> Text:
        return self.citations.quote(self.id, quote) if quote else ()

    def evidence(self, need: str) -> Text:
        """The citations for its verdict on that need."""
        verdict = self.needs[need]
        video = link(f"(video at {wording.clock(said.start_s)})", said.url) if (said := verdict.video) else None
        return line(self.proof(verdict.quote), self.proof(verdict.conflict), video)

    def price_proof(self) -> Text:
        return self.cite(self.snapshot.source_id, self.snapshot.quote) if self.snapshot else ()

    def rating_proof(self) -> Text:
        return line(*(self.cite(rating.source_id, rating.quote) for rating in self.reviews.ratings))

    def price(self) -> Text:
        """What it costs for this need."""
        cost = self.entry.cost or models.Cost()
        if self.snapshot is None:
            return line("No price found", note(cost.plan and f"needs {plan_label(cost.plan)}"))
        total = None if cost.total is None else wording.money(cost.total, self.inputs.prices.currency)
        return self.offer(self.snapshot, total and f"{total} for {cost.total_for}")

    def offer(self, snapshot: models.PriceSnapshot, remark: str | None) -> Text:
        shown, converted = snapshot.converted or snapshot, snapshot.converted
        amount, original = (wording.money(each.amount, each.currency) for each in (shown, snapshot))
        currency, country = self.inputs.prices.currency, self.inputs.task.config.region[-2:]
        arrival, departure = snapshot.check_in, snapshot.check_out
        remarks = note(
            remark,
            self._origin(snapshot),
            snapshot.plan and plan_label(snapshot.plan),
            BILLING_REMARKS.get(snapshot.billing or ""),
            f"for {wording.days(arrival, departure)}" if arrival and departure else None,
            f"{original} at the rate of {wording.day(converted.rate_date)}" if converted else None,
            f"last seen {wording.age(last_seen(snapshot), self.inputs.today)}" if snapshot.state != "live" else None,
            "an implausible move, not yet seen twice" if snapshot.unconfirmed else None,
            "out of stock" if snapshot.in_stock is False else None,
            f"sold in {snapshot.country}" if snapshot.country not in (None, country) else None,
            f"no exchange rate to {currency}" if snapshot.amount_in(currency) is None else None,
        )
        figure = line("from" if snapshot.kind == "from" else None, strong(f"≈ {amount}" if converted else amount))
        return line(figure, wording.unit(snapshot.per), self.cite(snapshot.source_id, snapshot.quote), remarks)

    def rating(self) -> Text:
        if self.stars is None:
            return ()
        own = "with your entry" if any(rating.source_id is None for rating in self.reviews.ratings) else None
        remarks = note(wording.counted(self.votes, "vote") if self.votes else None, own)
        return line(strong(f"{descriptions.stars(self.stars)}/5"), self.rating_proof(), remarks)

    def _origin(self, snapshot: models.PriceSnapshot) -> str | None:
        if snapshot.source_id is None or snapshot.kind == "user":
            return "your entry"
        source = self.citations.sources.get(snapshot.source_id)
        written = source.published_at if source else None
        if snapshot.kind == "mention":
            return f"from an article of {wording.month(written)}" if written else "from an article"
        is_old = written and snapshot.kind == "from" and (self.inputs.today - written).days > RECENT_DAYS
        return f"on a page of {wording.month(written)}" if written and is_old else None


def candidate_views(inputs: ReportInputs, citations: Citations | None = None) -> list[CandidateView]:
    """In rank order. They share one numbering of the sources."""
    citations = citations or Citations(inputs)
    return [CandidateView(entry, inputs, citations) for entry in inputs.ranking.entries]


def last_seen(snapshot: models.PriceSnapshot) -> date:
    return (snapshot.last_seen_at or snapshot.observed_at).date()
