"""The rate on a hotel's page. Without the guest's dates it is only a lower bound."""

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money.wording import unit_after
from research_assets.kinds.shopping.reading.subject.buy_box import BuyBox, find_phrase
from research_assets.kinds.shopping.reading.subject.offers import as_nightly_rate
from research_assets.kinds.shopping.reading.subject.price_marks import Mark
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag, price_tags

_UNDER_THE_HEADING = 600


def shown_rate(box: BuyBox, document: ParsedPage, *, is_declared_hotel: bool) -> list[Price]:
    """The lowest rate by the night that the page shows for its own rooms."""
    tags = [tag for tag in price_tags(document, box.heading) if _is_for_a_room(tag, box, document)]
    if not is_declared_hotel:
        # Sentences with rates are as likely to be an article's.
        tags = [tag for tag in tags if len(tag.mention.before) + len(tag.mention.after) <= 45]
    rates = [price for tag in tags if (price := _with_unit(tag, document)).per == "night"]
    if is_declared_hotel and not rates:
        leading = [_with_unit(tag, document) for tag in tags if 0 <= tag.offset - box.start <= _UNDER_THE_HEADING]
        rates = [price for price in leading if price.kind == "from"][:1]
    alike = [rate for rate in rates if rate.currency == rates[0].currency]
    return [as_nightly_rate(min(alike, key=lambda rate: rate.amount))] if alike else []


def _is_for_a_room(tag: PriceTag, box: BuyBox, document: ParsedPage) -> bool:
    if not tag.is_current or tag.marks & (Mark.ELSEWHERE | Mark.CHROME | Mark.SIDE_COST) or tag.offset > box.end:
        return False
    before = tag.mention.before or document.text[max(tag.offset - 30, 0) : tag.offset].rstrip().rpartition("\n")[2]
    return not find_phrase(f"{before} {tag.mention.after[:30]}", "hotel_extras")


def _with_unit(tag: PriceTag, document: ParsedPage) -> Price:
    """Cards put "per night" on the next line."""
    end = tag.mention.figure.end
    per, _ = unit_after(document.text[end : end + 60].replace("\n", " "))
    return tag.price.model_copy(update={"per": per}) if per else tag.price
