"""How many users a flat price or a free plan is for."""

import re
from collections.abc import Iterable

from research_assets.kinds.shopping.models.base import Seats
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money.wording import mentions, pattern

FREE_PLAN = "Free"
_SEATS = r"(?i:(?:(?<![\d.,])(\d{1,3}(?:,?\d{3})?)|\b<unlimited>) (?:active |team )?<seat>(?:s|n|es)?\b(?! min))"


def seats_after(after: str) -> tuple[Seats | None, int]:
    """The users of "/ 25 users" or "for up to 100 users" where the text begins so, and how many characters say so."""
    if not (found := pattern(r"(?i:[\s,/(]|<seats_before>\b){0,12}+" + _SEATS).match(after)):
        return None, 0
    return int(found[1].replace(",", "")) if found[1] else "unlimited", found.end()


def free_plan(statements: Iterable[str], name: str) -> Price | None:
    """The first free plan whose users are stated, as in "free for unlimited users". A trial or a rival's is none."""
    for text in statements:
        is_free = mentions(text.replace("-free", ""), "free") and not mentions(text, "not_free")
        if is_free and (found := pattern(_SEATS).search(text)):
            owners = re.findall(r"\b([A-Z]\w+)['’]s (?:\w+ )?free", text)
            if not re.search(r"[$€£] ?[1-9]|[1-9] ?€", text) and all(owner in name for owner in owners):
                seats = seats_after(found[0])[0]
                return Price(amount=0, currency=None, per="month", quote=text, plan=FREE_PLAN, seats=seats)
    return None
