import pytest

from research_assets.text.quantities import limits_in, quantities_in


@pytest.mark.parametrize(
    ("need", "stated", "is_within"),
    [
        ("under 7 kg", "13.2 lb", True),
        ("under 7 kg", "15 lb 12 oz", False),
        ("bis 7 kg", "5.900 g", True),
        ("under 2 kg", "1.250 kg", True),
        ("under 7 kg", "under 8 kg", None),
        ("3 lbs or less", "over 2 kg", False),
        ("16GB RAM", "1 TB", True),
        ("16GB RAM", "8–16GB", None),
        ("16GB RAM", "8/16 GB", None),
        ("8+ hours", "up to 30 hours", True),
        ("8+ hours", "just under an hour", False),
        ("55 inch", '54.6"', True),
        ("55 inch", "65-inch", False),
        ("between 13 and 14 inch", "13.6 in.", True),
        ("holds up to 150 kg", "265 lb", False),
        ("40 mile range", "100 km", True),
        ("10 min walk to the beach", "a two-minute stroll", True),
        ("sleeps 6", "sleeps eight", True),
        ("at least 2 years", "twenty-four months", True),
        ("IPX5", "IP54", False),
        ("at least 20000 mAh", "20,000mAh", True),
    ],
)
def test_a_figure_is_compared_with_a_need_in_any_unit(need, stated, is_within):
    [limit], [figure] = limits_in(need), quantities_in(stated)
    assert (figure.dimension, figure.is_within(limit)) == (limit.dimension, is_within)


@pytest.mark.parametrize("text", ["$45", "20 €", "4K", "5G", "24/7", "A315-24", "12:30", "one of the best"])
def test_prices_codes_and_times_of_day_are_no_quantities(text):
    assert quantities_in(text) == ()
