"""How many users a flat price or a free plan is for."""

import re
from collections.abc import Iterable
from functools import cache

from research_assets.kinds.shopping.models.base import Seats
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money.wording import mentions, phrases

FREE_PLAN = "Free"


@cache
def _seats() -> re.Pattern[str]:
    count = rf"(?<![\d.,])(\d{{1,3}}(?:,?\d{{3}})?)|\b{phrases('unlimited')}"
    return re.compile(rf"(?:{count}) (?:active |team )?{phrases('seat')}(?:s|n|es)?\b(?! min)", re.IGNORECASE)


@cache
def _lead() -> re.Pattern[str]:
    return re.compile(rf"(?:[\s,/(]|{phrases('seats_before')}\b){{0,12}}", re.IGNORECASE)


def seats_after(after: str) -> tuple[Seats | None, int]:
    """The users of "/ 25 users" or "for up to 100 users" where the text begins so, and how many characters say so."""
    lead = _lead().match(after)
    found = _seats().match(after, lead.end()) if lead else None
    return (_count(found), found.end()) if found else (None, 0)


def free_plan(statements: Iterable[str], name: str) -> Price | None:
    """The first free plan whose users are stated, as in "free for unlimited users". A trial or a rival's is none."""
    for text in statements:
        is_free = mentions(text.replace("-free", ""), "free") and not mentions(text, "not_free")
        if is_free and (found := _seats().search(text)):
            owners = re.findall(r"\b([A-Z]\w+)['’]s (?:\w+ )?free", text)
            if not re.search(r"[$€£] ?[1-9]|[1-9] ?€", text) and all(owner in name for owner in owners):
                return Price(amount=0, currency=None, per="month", quote=text, plan=FREE_PLAN, seats=_count(found))
    return None


def _count(found: re.Match[str]) -> Seats:
    return int(found[1].replace(",", "")) if found[1] else "unlimited"
