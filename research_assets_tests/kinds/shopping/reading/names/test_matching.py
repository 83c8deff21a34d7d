import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.names import is_bundle, name_key, same_item


def pairs(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


SAME = pairs("""
Base.Camp | BaseCamp
Chatterly by ACME.com | Chatterly
monday.com | Monday
Harbour Light Movers, LLC | Harbour Light Movers
Möbel Lindqvist GmbH & Co. KG | Mobel Lindqvist
Fern & Finch | Fern and Finch
Tolliver Moving & Storage Co. | Tolliver Moving
L'Atelier Vert | L’ATELIER VERT
Hôtel du Cèdre | Hotel du Cedre
Hotel Miralago | Miralago Hotel
The Larkspur | Larkspur Hotel & Spa
St. Aubin Inn | Saint Aubin Inn
Ristorante Da Fulvio | Da Fulvio
Brindle (Chicago) | Brindle
Café Zéphyr | Cafe Zephyr
Brindle Restaurant & Bar | Brindle
Sony α7 III | Sony a7 III
Nikon Z6 III | Nikon Z 6III
Nikon Z6 III | Nikon Z6III Mirrorless Camera (Body Only)
Fujifilm X-T5 | Fujifilm XT5
Fujifilm X-T5 | Fuji X-T5
Sony A7 IV | Sony a7IV
Panasonic Lumix GH5 Mark II | Panasonic Lumix GH5 II
Samsung Galaxy S24+ | Samsung Galaxy S24 Plus
Samsung Galaxy S24 Ultra | Galaxy S24 Ultra 256GB, Titanium Black
Apple iPhone 15 | iPhone 15 (128 GB) - Blue
Amazon Echo Dot (5th Gen) | Echo Dot 5th generation
Amazon Kindle Paperwhite | Kindle Paperwhite (2024)
Dell Latitude 14-inch | Dell Latitude 14"
Dyson V15 Detect | Dyson V15 Detect Cordless Vacuum Cleaner
Dyson V15 Detect™ | V15 Detect
iRobot Roomba j7+ | Roomba j7 Plus
Ninja AF101 | Ninja AF101 Air Fryer that Crisps, Roasts and Reheats, 4 Quart, Grey
Logitech MX Master 3S | Logitech MX Master 3S Wireless Mouse
Logitech MX Master 3S | MX Master 3 S
Garmin Forerunner 265 | Garmin Forerunner® 265 GPS Running Smartwatch
Jabra Elite 85t | Jabra Elite 85t True Wireless Earbuds with Charging Case
Sennheiser HD 650 | Sennheiser HD650
Bosch WGG244 | Bosch Serie 6 WGG244 Waschmaschine, 9 kg
Jura E8 | JURA E8 Kaffeevollautomat
Herman Miller Aeron | Aeron Chair by Herman Miller
Herman Miller Aeron | Herman Miller Aeron Office Chair
PlayStation 5 | Sony PlayStation 5 Console
Atlassian Confluence | Confluence
MS Project | Microsoft Project
Pipedrive | Pipedrive CRM
Microsoft Teams | Microsoft Teams Chat
Kelvo Café Pro | Kelvo Café Pro – Versatile Espresso Machine for Beginners
NordVPN | Nord VPN
1Password | 1 Password
Instant Pot Duo 7-in-1 | Instant Pot Duo 7 in 1
Weber Spirit II E-310 | Weber Spirit 2 E310 Gas Grill
Technivorm Moccamaster KBGV | Moccamaster KBGV
Müller Umzüge GmbH | Mueller Umzuege
Müller Umzüge | Muller Umzuge
OnePlus 12R | One Plus 12R
Bose QuietComfort Ultra | Bose QC Ultra
Sennheiser Momentum 4 | Sennheiser Momentum 4 Wireless
Canon EOS R50 | Canon R50
Sony Alpha 6700 | Sony a6700
Sigma 18-50mm F2.8 DC DN | Sigma 18-50mm f/2.8 DC DN
Dell UltraSharp U2723QE | Dell U2723QE
Cecotec Conga 2290 | Robot aspirador Cecotec Conga 2290
Roborock S8 | Roborock Saugroboter S8
Stihl MS 170 | STIHL MS170
Canyon Endurace CF 7 | Canyon Endurace CF7 Road Bike
Mercedes-Benz EQB | Mercedes EQB
Bitwarden | Bitwarden Password Manager
Berlin Marriott Hotel | Marriott Berlin
Hampton by Hilton Bristol Airport | Hampton Bristol Airport
Hotel Alfonso XIII, a Luxury Collection Hotel | Hotel Alfonso XIII
""")

DIFFERENT = pairs("""
Nikon Z6 II | Nikon Z6 III
Nikon Z6 | Nikon Z6 II
Nikon Z6 | Nikon Z7
Fujifilm X100V | Fujifilm X100VI
Fujifilm X-T30 | Fujifilm X-T30 II
Fujifilm X-T3 | Fujifilm X-T30
Sony A7 IV | Sony A7R IV
Sony WH-CH720N | Sony WF-CH720N
Sony DSC-RX100 | Sony DSC-RX100 VII
Sony DSC-RX100 Digital Compact Camera, Black | Sony DSC-RX100 VII Digital Compact Camera, Black
Samsung Galaxy S24 | Samsung Galaxy S24+
Samsung Galaxy S24 | Samsung Galaxy S24 FE
Samsung Galaxy S24 | Samsung Galaxy Tab S24
Samsung Galaxy Watch 6 | Samsung Galaxy Watch 6 Classic
Samsung 990 Pro 1TB | Samsung 990 Pro 2TB
Google Pixel 8 | Google Pixel 8a
Google Pixel 8 | Google Pixel 8 Case
Google Pixel | Google Pixel Tablet
Apple iPhone 15 Pro | Apple iPhone 15 Pro Max
Apple iPad | Apple iPad Air
Apple iPad (9th generation) | Apple iPad (10th generation)
Apple iPad (2021) | Apple iPad (2022)
Apple iPad Pro 11-inch | Apple iPad Pro 13-inch
Apple iPad Pro | Apple iPad Pro Keyboard
Apple | Apple Watch
Apple Watch Series 9 | Apple Watch Series 9 Sport Band
Amazon Echo | Amazon Echo Dot
Xbox Series X | Xbox Series S
Xbox One | Xbox One S
PlayStation 5 | PlayStation 5 Controller
PlayStation 5 | PlayStation 5 Digital Edition
Nintendo Switch | Nintendo Switch OLED
Nintendo Switch | Nintendo Switch 2
Steam Deck | Steam Deck Dock
GeForce RTX 4060 | GeForce RTX 4060 Ti
Ryzen 7 7800X | Ryzen 7 7800X3D
Asus Vega RTX4060 Laptop | Asus Lyra RTX4060 Laptop
iRobot Roomba j7 | iRobot Roomba j7+
Dyson V15 Detect | Dyson V12 Detect
Dyson V15 Detect | Battery for Dyson V15 Detect
Dyson V15 Detect | Dyson V15 Detect Filter
Garmin Forerunner 265 | Garmin Forerunner 265S
Garmin Fenix 7 | Garmin Fenix 7X
Logitech MX Master 3 | Logitech MX Master 3S
Logitech MX Keys | Logitech MX Keys Mini
Sennheiser HD 450 | Sennheiser HD 450BT
Sennheiser Momentum 4 | Sennheiser Momentum True Wireless 4
Audio-Technica ATH-M20x | Audio-Technica ATH-M20xBT
Bose QuietComfort Ultra Headphones | Bose QuietComfort Ultra Earbuds
Kestrel Ear | Kestrel Ear (a)
Ninja Foodi Blender | Ninja Foodi Air Fryer
Ninja AF101 | Silicone Mat for Ninja AF101 Air Fryer
Ninja AF101 | Ninja AF101 Air Fryer Liners
Ninja AF101 | Ninja Air Fryer Crisper Insert for AF101
Sony ZV-E10 | Sony ZV-E10 Schutzhülle
LG C3 55" OLED TV | LG C3 65" OLED TV
LG OLED55C3 | LG OLED65C3
Tesla Model 3 | Tesla Model Y
Microsoft Office 2019 | Microsoft Office 2021
Microsoft Word | Microsoft Excel
Microsoft | Microsoft Planner
Zoho CRM | Zoho Desk
Zoho | Zoho CRM
Google | Google Chat
Google Meet | Google Chat
Kelvo Uno | Kelvo Uno – Replacement Filter for Espresso Machine
Kelvo Uno | Kelvo Uno – Pro Espresso Machine
Adobe Photoshop | Adobe Photoshop Elements
Notion | Notion Calendar
Chatterly by Acme | Chatterly by Brightside
Proton VPN | Proton Mail
Proton | Proton Mail
Visual Studio | Visual Studio Code
GitHub | GitLab
C | C++
C++ | C#
Holiday Inn Leeds | Holiday Inn Express Leeds
Ibis Lille Centre | Ibis Styles Lille Centre
Ibis Lille Centre | Ibis Budget Lille Centre
Marriott Denver | JW Marriott Denver
Marriott Denver | Marriott Denver Airport
Motel One Graz | Motel One Linz
Novotel Paris 13 | Novotel Paris 17
Hotel Miralago | Hostal Miralago
Hotel Miralago | Gran Hotel Miralago
Hotel Miralago | Hotel Miralago II
Hotel Miralago | Restaurante Miralago
Hotel Mario | Hotel Maria
Brindle (Chicago) | Brindle (Denver)
Brindle | Brindle Kitchen Annex
Red Lantern | Blue Lantern
Lantern | Red Lantern
Pacific Movers | South Pacific Movers
Two Guys Moving | Three Guys Moving
A1 Movers | A2 Movers
Hotel | Hotel Miralago
Sonos One | Sonos One SL
GoPro Hero 7 Black | GoPro Hero 7 Silver
Kestrel Buds 4 | Kestrel Buds 4 with Active Noise Cancellation
Kestrel KH-2000 | Kestrel KH-2000 Headband Hinge Repair
Kestrel KM-502 Hero Gaming Mouse | Kestrel KM-502 Lightspeed Gaming Mouse
Canon EOS R8 | Canon EOS R8 Lens
Atlas Moving | Atlas Storage
Redmi Note 13 | Galaxy Note 13
Roku Streaming Stick | Roku Streaming Stick 4K
Amazon Prime | Amazon Prime Video
The Larkspur | Larkspur Bar
PlayStation 5 | PlayStation 5 Headset
Surface Go 3 | Surface Laptop Go 3
Pioneer Valley Movers | Valley Movers
Kestrel Nova | Kestrel Nova Wireless
Sage Oracle Espresso Machine | Sage Oracle Coffee Grinder
Nobu | Nobu Hotel
Hotel Adlon | Hotel Adlon Restaurant
Chez Panisse | Chez Panisse Café
Google Cloud | Google Cloud Storage
Hotel Central Park | Park Central Hotel
Hotel Sol y Mar | Hotel Mar y Sol
Canva | Canvas
Tesla | Tesla Model Y
Toyota Camry | Toyota Camry LE
Subaru Outback | Subaru Outback Limited
Fiat 500 | Fiat 500 Electric
Brompton C Line | Brompton Electric C Line
Honda CRF1100L Africa Twin | Honda CRF1100L Africa Twin Adventure Sports
Herman Miller Embody | Herman Miller Embody Gaming Chair
HyperX Cloud III | HyperX Cloud III Wireless
KEF LS50 | KEF LS50 Wireless
Bose QuietComfort | Bose QuietComfort Earbuds
Nothing Ear | Nothing Ear (stick)
Amazon Fire TV | Amazon Fire TV Stick
Nikon Z 50 | Nikon Z 50mm
Vitamix E310 | Vitamix E310 Blender Container
Dyson V11 | Dyson V11 Outsize Cordless Vacuum
""")


@pytest.mark.parametrize(("a", "b"), SAME)
def test_spellings_of_one_item_match(a, b):
    assert same_item(a, b)
    assert same_item(b, a)


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_near_misses_stay_apart(a, b):
    assert not same_item(a, b)
    assert not same_item(b, a)


@pytest.mark.parametrize(
    ("a", "b", "context"),
    [
        ("Hotel Miralago", "Hotel Miralago Stresa", "hotel Stresa"),
        ("Nobu", "Nobu Hotel", "hotel Ibiza"),
        ("Tolliver", "Tolliver Dehumidifier", "dehumidifiers"),
    ],
)
def test_words_of_the_context_are_generic(a, b, context):
    assert same_item(a, b, context=context)
    assert not same_item(a, b)


@pytest.mark.parametrize(
    ("a", "b", "context"),
    [
        ("Hotel Stresa", "Hotel Miralago Stresa", "hotel Stresa"),
        ("Kestrel 5", "Kestrel 5 Pro", "pro cameras"),
        ("Kestrel Air Fryer", "Kestrel Duo Air Fryer", "air fryer"),
        ("Ibis Lille", "Ibis Budget Lille", "budget hotel Lille"),
    ],
)
def test_the_context_never_hides_a_real_difference(a, b, context):
    assert not same_item(a, b, context=context)


def test_a_hotel_is_not_the_restaurant_that_was_asked_for():
    assert not same_item("Nobu Malibu", "Nobu Hotel Malibu", context="restaurants Malibu")


@pytest.mark.parametrize(
    ("bundle", "part"),
    [
        ("Gaggia Classic and Eureka Mignon", "Gaggia Classic"),
        ("Gaggia Classic + Eureka Mignon", "Eureka Mignon"),
        ("Kelvo KX-685 Espresso Machine and Molina C2 Grinder", "Kelvo KX-685"),
    ],
)
def test_a_bundle_is_none_of_its_parts(bundle, part):
    assert is_bundle(bundle)
    assert not same_item(bundle, part, context="espresso machine")


@pytest.mark.parametrize("name", ["Bang & Olufsen A1", "Dustra R9 Robot Vacuum and Mop", "Fern Moving and Storage"])
def test_an_and_within_one_name_makes_no_bundle(name):
    assert not is_bundle(name)


def test_the_key_ignores_case_accents_punctuation_and_legal_form():
    assert name_key("The Fern & Finch Café, Ltd.") == name_key("fern and finch cafe") == "fernfinchcafe"


def test_a_name_without_words_matches_nothing():
    assert not same_item("", "")
    assert not same_item("***", "***")


WORDS = sorted({word for pair in SAME + DIFFERENT for word in " ".join(pair).split()})
NAMES = st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(NAMES, NAMES, NAMES)
def test_the_order_of_two_names_never_matters(stem, a, b):
    assert same_item(f"{stem} {a}", f"{stem} {b}") == same_item(f"{stem} {b}", f"{stem} {a}")
