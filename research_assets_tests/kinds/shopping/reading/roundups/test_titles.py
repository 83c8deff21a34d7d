import pytest

from research_assets_tests.kinds.shopping.reading.roundups.pages import PROSE, each, names, page

INTRODUCTION = (
    "<p>We took the Norvane, a light tent with a roomy porch and good ventilation, to small teams and families.</p>"
)
BEFORE = ["Fjellby Ridge X2", "Orsk Tunnel 3", "Kestrova Trail Lite"]
AFTER = ["Brisko Family 6", "Altavia Cabin 4", "Tundrik Base 8"]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("#3 Norvane Dome X3", "Norvane Dome X3"),
        ("No. 12 Osteria Velluto – NEW ENTRY", "Osteria Velluto"),
        ("Platz 2: Norvane Dome X3 im Test", "Norvane Dome X3"),
        ("Testsieger: Norvane Dome X3", "Norvane Dome X3"),
        ("La mejor calidad-precio: Norvane Dome X3", "Norvane Dome X3"),
        ("Norvane Dome X3 : le meilleur rapport qualité-prix", "Norvane Dome X3"),
        ("🏆 Budget Pick | Norvane Dome X3", "Norvane Dome X3"),
        ("Norvane Dome X3 (Best for Families)", "Norvane Dome X3"),
        ("Norvane Dome X3 (2nd Gen) – $349", "Norvane Dome X3 (2nd Gen)"),
        ("Norvane Dome X3, from $349", "Norvane Dome X3"),
        ("Norvane Dome X3 Review", "Norvane Dome X3"),
        ("Norvane Dome X3 4.5/5", "Norvane Dome X3"),
        ("4. Hotel Miravent, Sóller", "Hotel Miravent"),
        ("Best Western Miravent", "Best Western Miravent"),
        ("7Pines Lodge", "7Pines Lodge"),
        ("2. taskwell.io — best for agencies", "taskwell.io"),
        ("Sleekest Silhouette: Norvane Dome X3", "Norvane Dome X3"),
        ("Best Overall Norvane Dome X3", "Norvane Dome X3"),
        ("2.1 Norvane Dome X3", "Norvane Dome X3"),
        ("Norvane - DX-300 Dome", "Norvane - DX-300 Dome"),
        ("Taskwell for small teams", "Taskwell"),
        ("Norvane Café Pro – Versatile Dome Tent for Beginners", "Norvane Café Pro"),
        ("Our Hearth Skillet", "Our Hearth Skillet"),
        ("Best Budget 4K Projector", ""),
        ("Best Overall", ""),
        ("Frequently Asked Questions", ""),
        ("Pros & Cons", ""),
        ("Which tent should I buy?", ""),
    ],
)
def test_a_title_is_reduced_to_its_name(title, name):
    before, after = (each("<h2>{name}</h2><p>{prose}</p>", three) for three in (BEFORE, AFTER))
    found = names(page(f"{INTRODUCTION}{before}<h2>{title}</h2><p>{PROSE}</p>{after}"))
    assert found == [*BEFORE, *filter(None, [name]), *AFTER]
