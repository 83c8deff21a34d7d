"""Whether a plan's price is billed by the month or by the year, where the words beside the price do not say."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.base import Billing
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money.wording import billing_terms
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.layout import text_of

_TERMS: tuple[Billing, ...] = ("monthly", "annual")
_LARGEST_CONTROL = 10
_CHOSEN = '[aria-pressed="true"], [aria-selected="true"], [aria-checked="true"], [data-state="active"], .active, '
_CHOSEN += ".is-active, .selected, input[type=radio][checked]"


def term_named(label: str) -> Billing | None:
    """The term of a label such as "Yearly (save 20%)", unless it names both."""
    named = [term for term in _TERMS if word_pattern("plans", term).search(label)]
    return named[0] if len(named) == 1 else None


def term_in_markup(path: list[LexborNode]) -> Billing | None:
    """A page with a switch holds both prices, each in an element named for its term."""
    for node in path:
        hooks = (value for key, value in node.attributes.items() if key in ("class", "id") or key.startswith("data-"))
        if term := term_named(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", " ".join(filter(None, hooks))[:300])):
            return term
    return None


def term_of_switch(document: ParsedPage) -> Billing | None:
    for control in document.tree.css(_CHOSEN)[:30]:
        if next(islice(control.traverse(), _LARGEST_CONTROL, None), None):
            continue
        label = (control.attrs.get("value") or "") if control.tag == "input" else text_of(control)
        if len(label) <= 40 and (term := term_named(label)):
            return term
    return None


def only_term_of_page(document: ParsedPage) -> Billing | None:
    """The term that the page says it bills by, unless a short line, such as a switch's label, names the other."""
    labels = "\n".join(line for _, line in document.layout.lines if len(line) <= 40)
    spoken = billing_terms(document.text)
    others = [term for term in _TERMS if term not in spoken and word_pattern("plans", term).search(labels)]
    return spoken[0] if len(spoken) == 1 and not others else None
