import pytest

from research_assets.kinds.shopping.reading.offers import sells

MACHINE = "Kelvo Brisa Plus"
HEADPHONES = "Tonara QH-700XB4"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Kelvo Brisa Plus", MACHINE),
        ("Kelvo Brisa Plus Plum Red", MACHINE),
        ("Kelvo KBP500BSS Brisa Plus Espresso Machine", MACHINE),
        ("Kelvo the Brisa™ Plus Espresso Machine, Brushed Stainless Steel, KBP500BSS", MACHINE),
        ("Kelvo Brisa Plus Compact Espresso Machine with Milk Jug and Tamper", MACHINE),
        ("NEW Kelvo Brisa Plus Espresso Maker - 54mm Portafilter, 1.9L Water Tank", MACHINE),
        ("Kelvo Brisa Plus Siebträgermaschine mit Milchaufschäumer, Edelstahl", MACHINE),
        ("Tonara QH700XB4 Wireless Noise Cancelling Headphones, 30 Hour Battery, with Carry Case", HEADPHONES),
        ("Tonara QH-700XB4 Over-Ear Headphones for Travel (Black)", HEADPHONES),
        ("Tonara QH-700XB4 Premium Wireless Headphones", HEADPHONES),
        ("Stitcha KX-900 Sewing and Quilting Machine", "Stitcha KX-900"),
        ("Dustra R9 Combo Robot Vacuum", "Dustra R9 Combo"),
        ("Trekka Voyage Carry-On Bag, Navy", "Trekka Voyage Carry-On Bag"),
    ],
)
def test_a_long_title_sells_the_product(title, name):
    assert sells(title, name)


def test_a_plus_sign_before_the_kind_of_thing_that_is_sought_makes_no_bundle():
    assert sells("Orbix Pace 3 GPS + Cellular Smartwatch", "Orbix Pace 3", context="smartwatch")


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Kelvo Brisa Espresso Machine", MACHINE),
        ("Kelvo Brisa Plus Espresso Machine", "Kelvo Brisa"),
        ("Kelvo Brisa Express Impulse Espresso Machine", "Kelvo Brisa Express"),
        ("Tonara QH-700XB3 Wireless Headphones", HEADPHONES),
        ("Kelvo Brisa Plus Espresso Machine (Renewed)", MACHINE),
        ("Kelvo Brisa Plus reconditionné", MACHINE),
        ("Rent: Kelvo Brisa Plus", MACHINE),
        ("54mm Bottomless Portafilter for Kelvo Brisa Plus", MACHINE),
        ("Dosing Ring for Kelvo Brisa Plus Espresso Machine", MACHINE),
        ("Kelvo Brisa Plus Water Tank", MACHINE),
        ("Kelvo Brisa Plus Espresso Machine Drip Tray", MACHINE),
        ("Tonara QH-700XB4 Headphones Replacement Ear Pads", HEADPHONES),
        ("Hülle für Tonara QH-700XB4 Kopfhörer", HEADPHONES),
        ("Kelvo Brisa Plus Espresso Machine + Molina Grinder", MACHINE),
        ("Kelvo Brisa Plus Espresso Machine and Molina Grinder", MACHINE),
        ("Tonara QH-700XB4 Headphones Bundle with Stand", HEADPHONES),
        ("Tonara QH-700XB4 Headphones (2-Pack)", HEADPHONES),
        ("", MACHINE),
        ("Kelvo Brisa Plus", ""),
    ],
)
def test_another_model_a_used_one_an_accessory_or_a_bundle_is_not_the_product(title, name):
    assert not sells(title, name)
