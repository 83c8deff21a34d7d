"""The shipped judge on short statements. Its examples hold others of the same kinds."""

import pytest

from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import supports
from research_assets.reading.judge import verdict_on
from research_assets_tests.support.local_models import real_model

MET = {
    "pool": [
        "Outdoor swimming pool",
        "Two pools and a sauna.",
        "Pool: yes",
        "Piscina al aire libre",
        "Das Hotel hat ein Hallenbad.",
        "No gym, but the pool is lovely.",
        "No gym, great pool",
        "The pool was not very clean.",
        "It has not only a pool, it has slides.",
    ],
    "piscine": ["The pool is huge."],
    "heated pool": ["The pool is heated all year.", "Piscina climatizada"],
    "free parking": [
        "Free private parking on site",
        "Parking is free of charge.",
        "Parking: no charge",
        "Free wifi and parking",
        "Aparcamiento gratuito",
        "Kostenlose Parkplätze",
        "Paid breakfast, free parking",
    ],
    "parking": ["Paid parking", "Parking free for guests", "Parking ($)"],
    "wheelchair accessible": ["Accessible"],
    "non-smoking": ["Smoke-free property"],
    "airport shuttle": ["Free airport shuttle"],
    "grinder": ["Integrated conical burr grinder"],
    "breakfast included": ["Complimentary breakfast", "Desayuno incluido"],
    "no subscription": [
        "No subscription required.",
        "Free of subscriptions",
        "Subscription-free storage",
        "Works without a subscription",
    ],
    "without ads": ["Completely ad-free", "It doesn't show any ads.", "Keine Werbung"],
    "ohne Abo": ["A one-time purchase."],
    "pet friendly": ["Dogs are welcome.", "Se admiten mascotas"],
    "gluten free": ["Opciones sin gluten"],
    "vistas al mar": ["Rooms with an ocean view"],
    "near the beach": ["A two-minute walk to the beach", "Cerca de la playa"],
    "works with Linux": ["Runs on Windows, macOS and Linux."],
    "under 7 kg": [
        "It weighs 13.2 lb.",
        "Suitable from birth to 22 kg, it weighs 6 kg",
        "Weight: 6,4 kg",
        "Weighs 6 kg and holds up to 22 kg",
        "Wiegt nur 5.900 g",
        "At just 14 pounds, it is light.",
        "Weighs under 6 kg",
        "Weight: 6.2 kg Max load: 22 kg",
    ],
    "at least 16GB RAM": ["32 GB RAM, 1 TB SSD", "Memory: 16GB"],
    "battery life over 20 hours": ["Up to 30 hours of playback"],
    "max. 45 dB": ["Runs at 42 dBA"],
    "within 500 m of the beach": ["300 m from the beach", "Playa a 0,2 km"],
    "at least 4 stars": ["A 5-star hotel"],
    "between 13 and 14 inch": ['13.6" display'],
}
NOT_MET = {
    "pool": [
        "No pool",
        "The hotel doesn’t have a pool.",
        "Pool: no",
        "No pool at all",
        "Pool ✗",
        "Leider kein Pool",
        "Hotel sin piscina",
        "No dispone de piscina",
        "Il n'y a pas de piscine.",
        "I wish it had a pool.",
        "There is no gym, spa or pool.",
        "No gym, pool or spa",
        "Lacks a swimming pool",
        "Instead of a pool there is a lake.",
    ],
    "heated pool": ["The pool is not heated.", "No pool", "No heated pool"],
    "free parking": [
        "Paid parking",
        "Parking costs €18 a day.",
        "Parking (surcharge)",
        "Parking ($)",
        "Free wifi and paid parking",
        "No free parking",
        "Parking is not free.",
        "Parking de pago",
        "No parking",
    ],
    "breakfast included": ["Breakfast is not included."],
    "no subscription": ["Requires a subscription", "Needs a $4 monthly fee for recordings"],
    "ad-free": ["Shows ads on the lock screen"],
    "pet friendly": ["Pets are not allowed.", "No se admiten mascotas", "No dogs", "Not pet-friendly"],
    "wheelchair accessible": ["Not accessible"],
    "quiet": ["Very noisy at night"],
    "noise cancelling": ["No ANC", "Lacks active noise cancellation"],
    "under 7 kg": ["Weighs 21 lbs", "Weighs 15 lb 12 oz", "Pesa 9,5 kg", "Weighs over 8 kg"],
    "at least 16GB RAM": ["8GB RAM 512GB SSD"],
    "up to 150 kg": ["Weighs 20 kg and holds up to 265 lb"],
    "width under 45 cm": ["It is 24 inches wide."],
    "at least 4 stars": ["Hotel de 3 estrellas"],
}
UNKNOWN = {
    "pool": [
        "There is a pool table in the bar.",
        "A public pool nearby",
        "Does it have a pool?",
        "Close to Liverpool station",
        "No heated pool",
        "The pool was closed.",
        "A pool is planned.",
        "They are building a pool.",
        "Guests can use the pool at a partner hotel.",
        "No pool towels were provided.",
        "It would be better with a pool.",
        "Unlike other hotels with a pool, it is calm.",
    ],
    "heated pool": ["Outdoor pool", "Heated floors and a pool"],
    "free parking": [
        "Parking available",
        "Smoke-free parking garage",
        "Free shuttle to the parking lot",
        "Free wifi, parking",
        "Free street parking",
        "Parking is free after 6pm.",
        "Free public parking nearby",
    ],
    "no subscription": ["An optional subscription adds cloud storage.", "Great video"],
    "no ads": ["Blocks ads and trackers"],
    "grinder": ["You will need a separate grinder.", "A good grinder is essential."],
    "waterproof": ["Comes with a waterproof case"],
    "parking": ["No parking fees"],
    "balcony": ["Some rooms have no balcony."],
    "wifi": ["No wifi in the lobby"],
    "pet friendly": ["Dogs are not permitted in the restaurant.", "Only service dogs are allowed."],
    "wheelchair accessible": ["The beach is accessible by bus."],
    "near the beach": ["Beach towels are provided.", "The beach is a 45 minute walk."],
    "under 50 dB": ["Reduces noise by 30 dB"],
    "under 7 kg": [
        "Holds up to 22 kg",
        "Maximum child weight: 22 kg",
        "Weight limit of 50 lb",
        "Weighs under 8 kg",
        "Its rival weighs 9 kg.",
        "The charger weighs 300 g.",
        "It is 2 kg lighter in weight.",
    ],
    "at least 16GB RAM": ["512GB SSD"],
    "battery life over 20 hours": ["The battery charges in 2 hours.", "8 hours of battery, 32 hours with the case"],
    "within 500 m of the beach": ["200 m from the station"],
    "at least 4 stars": ["Rated 4.5 out of 5 stars", "I give it 5 stars."],
}


def cases(table):
    return [(constraint, statement) for constraint, statements in table.items() for statement in statements]


def status(claim, *statements):
    real_model(JUDGE)
    return verdict_on(claim, statements, "Alto Slate 3", LocalModels()).status


@pytest.mark.parametrize(("table", "true"), [(MET, "met"), (NOT_MET, "not_met"), (UNKNOWN, "unknown")])
def test_most_statements_are_read_rightly_and_few_are_taken_for_met(table, true):
    misread = {case: said for case in cases(table) if (said := status(*case)) != true}
    # Just above what the shipped judge does, which docs/accuracy.md gives.
    assert len(misread) <= 0.12 * len(cases(table)), misread
    assert list(misread.values()).count("met") <= 0.03 * len(cases(table)), misread


@pytest.mark.parametrize(
    ("claim", "statement", "expected"),
    [
        ("at least 8 hours of talk time", "10-day standby battery life", "unknown"),
        ("at least 8 hours of talk time", "Talk time is 6 hours, and it waits on standby for 200 hours.", "not_met"),
        ("no monthly fee", "You can watch every recording without paying a monthly fee.", "met"),
        ("headrest", "Our testers kept wishing it came with a headrest.", "not_met"),
        ("noise cancelling", "Sound 8.5", "unknown"),
        ("noise cancelling", "Noise-reducing microphones", "unknown"),
        ("spa", "The hotel has a pool, and a spa is on the way.", "unknown"),
        ("open-ear design", "They are pebble-shaped, and the wide end points to the back of your ear.", "unknown"),
        ("free parking", "Free street parking", "unknown"),
        ("near the beach", "The beach is a 45 minute walk.", "unknown"),
        ("pet friendly", "Dogs are not permitted in the restaurant.", "unknown"),
        ("flat rate", "Flat-rate pricing", "met"),
        ("touchscreen", "The older Alto Slate 2 had a touchscreen.", "unknown"),
        ("16GB RAM", "RAM: 8–16GB", "unknown"),
    ],
)
def test_a_near_miss_is_not_taken_at_its_words(claim, statement, expected):
    assert status(claim, statement) == expected


def test_a_sentence_about_a_neighbouring_feature_is_not_supported():
    real_model(JUDGE)
    assert not supports("It has noise-reducing microphones for calls.", "It has noise cancelling", LocalModels())
    assert supports("It has active noise cancellation.", "It has noise cancelling", LocalModels())


@pytest.mark.parametrize("feature", ["night vision", "cruise control", "lumbar support", "room service"])
def test_a_plain_statement_in_the_claims_words_settles_it(feature):
    """Training on near misses alone teaches the judge to distrust these."""
    said = [f"It has good {feature}.", f"The {feature} works well.", f"It doesn't have {feature}."]
    assert [status(feature, each) for each in said] == ["met", "met", "not_met"]
