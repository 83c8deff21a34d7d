import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.names import mentions


def pairs(table):
    return [tuple(line.split(" = ")) for line in table.strip().splitlines()]


NAMED = pairs("""
Dyson V15 Detect review: worth it? = Dyson V15 Detect Cordless Vacuum
so the v15 detect picks up more dust = Dyson V15 Detect
Kestrel KH-2000ZM7 vs KH-2000ZM6 = Kestrel KH-2000ZM6
i think the zm 7 sounds warmer = Kestrel KH-2000ZM7
the z m seven folds flat = Kestrel KH-2000ZM7
the zm7s are lighter = Kestrel KH-2000ZM7
the kh 2000 zm7 battery lasts longer = Kestrel KH-2000ZM7
Garmin Fenix 7 - 6 Months Later = Garmin Fenix 7
garmin fenix 7 one year later = Garmin Fenix 7
Nikon Z6III hands-on = Nikon Z6 Mark III
Galaxy S24+ unboxing = Samsung Galaxy S24 Plus
Sage Oracle Jet | Pro barista tries it = Sage Oracle Jet
We stayed at the Miralago in May = Hotel Miralago
Our move with Tolliver Moving = Tolliver Moving & Storage Inc.
Fern and Finch tasting menu = Fern & Finch
Is Notion worth it? = Notion
Best settings for the Fujifilm XT5 = Fujifilm X-T5
Fenix 7 Pro vs Fenix 7 = Garmin Fenix 7
the aeron's mesh is firm = Herman Miller Aeron
Jura E8 2025 review = Jura E8
Canon ZR-50 Mark II tested = Canon ZR-50 II
""")

NOT_NAMED = pairs("""
Garmin Fenix 7 Pro review = Garmin Fenix 7
Garmin Fenix 7 review = Garmin Fenix 7 Pro
Garmin Fenix 7S review = Garmin Fenix 7
Garmin Forerunner 265S review = Garmin Forerunner 265
Kestrel KH-2000ZM6 review = Kestrel KH-2000ZM7
Kestrel KF-2000ZM7 review = Kestrel KH-2000ZM7
the kf 2000 zm7 is tiny = Kestrel KH-2000ZM7
Nikon Z6 Mark II review = Nikon Z6
Nikon Z6 II review = Nikon Z6 III
Galaxy S24+ unboxing = Samsung Galaxy S24
Best case for the Pixel 8 = Google Pixel 8
Google Pixel 8 screen protector = Google Pixel 8
Pixel 8a review = Google Pixel 8
South Pacific Movers reviewed = Pacific Movers
DoubleTree by Hilton Leeds tour = Hilton Leeds
I had no notion of it = Notion
a classic espresso recipe = Gaggia Classic
it costs 800 dollars = Bose 800
Best hotel in town = Hotel Miralago
Samsung Q90 review = Sony Q90
Steam Deck OLED review = Steam Deck
Sage Barista Express review = Sage Barista
Holiday Inn Express Leeds = Holiday Inn Leeds
""")


@pytest.mark.parametrize(("text", "name"), NAMED)
def test_a_text_that_names_the_item_mentions_it(text, name):
    assert mentions(text, name)


@pytest.mark.parametrize(("text", "name"), NOT_NAMED)
def test_a_sibling_an_accessory_or_an_ordinary_word_is_no_mention(text, name):
    assert not mentions(text, name)


def test_words_of_the_context_may_be_left_out():
    assert mentions("Miralago room tour", "Hotel Miralago Stresa", context="hotel Stresa")
    assert not mentions("Miralago room tour", "Hotel Miralago Stresa")


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.text(max_size=40))
def test_no_name_is_mentioned_in_an_empty_text_and_no_text_mentions_an_empty_name(text):
    assert not mentions("", text)
    assert not mentions(text, "")
