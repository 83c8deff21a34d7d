"""The ECB's reference rates, as CurrencyConverter bundles them. Nothing is downloaded."""

import json
from datetime import date
from typing import TYPE_CHECKING

from research_assets.kinds.shopping.models import Conversion
from research_assets.kinds.shopping.reading.money.amounts import MAX_AMOUNT
from research_assets.providers.access import Access
from research_assets.store.evidence import Reply, Request
from research_assets.text.caching import once

if TYPE_CHECKING:
    from currency_converter import CurrencyConverter  # type: ignore[import-untyped]


def conversion(access: Access, amount: float, source: str, target: str) -> Conversion | None:
    """None for a currency that the ECB does not quote, or no longer does, and for an absurd amount."""
    # Recorded, so that a replay agrees after the library is upgraded. It makes no request, so it has no deadline.
    entry = access.evidence.recorded(Request("rate", "ecb", f"{source}/{target}"), lambda: _look_up(source, target))
    if entry.status != "ok":
        return None
    stored = json.loads(access.evidence.body(entry))
    rate, day = stored["rate"], date.fromisoformat(stored["date"])
    if amount * rate > MAX_AMOUNT:
        return None
    return Conversion(amount=round(amount * rate, 2), currency=target, rate=rate, rate_date=day)


def converted(amount: float, source: str, target: str) -> float | None:
    """At the installed rate, for what no artifact holds. None if there is no rate."""
    if source == target:
        return amount
    rates = _latest_rates()
    return round(rates.convert(amount, source, target), 2) if {source, target} <= rates.currencies else None


def rates_date() -> date:
    """The day of the installed rates."""
    day: date = _latest_rates().bounds["EUR"].last_date
    return day


def _look_up(source: str, target: str) -> Reply:
    rates = _latest_rates()
    if unknown := sorted({source, target} - rates.currencies):
        return Reply("empty", reason=f"the ECB has no rate for {' or '.join(unknown)}")
    rate = float(f"{rates.convert(1, source, target):.8g}")
    return Reply("ok", json.dumps({"rate": rate, "date": rates_date().isoformat()}).encode(), "application/json")


@once
def _latest_rates() -> "CurrencyConverter":
    """The last day alone: it loads at once, and holds no discontinued currency."""
    from currency_converter import SINGLE_DAY_CURRENCY_FILE, CurrencyConverter

    return CurrencyConverter(SINGLE_DAY_CURRENCY_FILE)
