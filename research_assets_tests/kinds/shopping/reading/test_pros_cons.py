import pytest

from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons

PROS, CONS = "<ul><li>Light</li><li>Very <b>quiet</b></li></ul>", "<ul><li>Short cord</li></ul>"
AFTER = "<p>We boiled forty litres with it.</p>"


def read(html):
    document = parse_document(html.encode(), "https://example.org/")
    return pros_and_cons(document.blocks)


@pytest.mark.parametrize(
    "html",
    [
        *(
            f"<h4>{pro}</h4>{PROS}<h4>{con}</h4>{CONS}{AFTER}"
            for pro, con in [
                ("Pros", "Cons"),
                ("Reasons to buy", "Reasons to avoid"),
                ("👍 What We Like:", "👎 What We Don’t Like:"),
                ("For", "Against"),
                ("Alto 3 pros", "Alto 3 cons"),
                ("Pros of the Alto 3", "Cons of the Alto 3"),
                ("What I like about Alto", "What I don't like about Alto"),
                ("Vorteile", "Nachteile"),
                ("Pro", "Contra"),
                ("Lo mejor", "Lo peor"),
                ("Les +", "Les -"),
                ("Points forts", "Points faibles"),
            ]
        ),
        f"<h3>Pros and cons</h3><p><b>Cons</b></p>{CONS}<p><b>Pros</b></p>{PROS}{AFTER}",
        f"<p><b>Pros:</b> Light, Very quiet</p><p><b>Cons:</b> Short cord</p>{AFTER}",
        f"<p>Pros: Light; Very quiet. Cons: Short cord</p>{AFTER}",
        f"<p><b>Pros</b><br>Light<br>Very quiet</p><p><b>Cons</b><br>Short cord</p>{AFTER}",
        f"<p>Pros</p><p>✅ Light</p><p>✅ Very quiet</p><p>Cons</p><p>❌ Short cord</p>{AFTER}",
        f"<div><h5>Pros</h5><p>Light</p><p>Very quiet</p></div><div><h5>Cons</h5><p>Short cord</p></div>{AFTER}",
        f"<ul><li>Pros{PROS}</li><li>Cons{CONS}</li><li>Weight: 1 kg</li></ul>",
        "<ul><li>Pros</li><li>Light</li><li>Very quiet</li></ul><ul><li>Cons</li><li>Short cord</li></ul>" + AFTER,
        f"<div><div>Pros</div><div>Cons</div></div><div>{PROS}{CONS}</div>{AFTER}",
        "<table><tr><th>Pros<th>Cons<tr><td>Light<td>Short cord<tr><td>Very quiet<td></table>",
        f"<table><tr><td>Pros<td>Cons<tr><td>{PROS}<td>{CONS}</table>",
        f"<table><tr><th>Pros<td>{PROS}<tr><th>Cons<td>{CONS}<tr><th>Weight<td>1 kg</table>",
        "<dl><dt>Pros<dd>Light<dd>Very quiet<dt>Cons<dd>Short cord</dl>" + AFTER,
        f'<div><div class="pros-cons__pros">{PROS}</div><div class="pros-cons__cons">{CONS}</div></div>',
        f"<p>+ Light</p><p>+ Very quiet</p><p>– Short cord</p>{AFTER}",
        "<h4>Pros</h4><ul><li><p>+</p>Light<li><p>+</p>Very quiet</ul><h4>Cons</h4><ul><li><p>-</p>Short cord</ul>",
        f"<h2>Pros</h2>{AFTER}<h3>1. Light</h3>{AFTER}<h3>2. Very quiet</h3>{AFTER}<h2>Cons</h2>{CONS}<h2>Verdict</h2>",
    ],
)
def test_both_sides_are_read(html):
    assert read(html) == (["Light", "Very quiet"], ["Short cord"])


def test_a_word_with_other_uses_needs_its_opposite():
    assert read(f"<h4>Highlights</h4>{PROS}") == ([], [])
    assert read(f"<h4>Pros</h4>{PROS}") == (["Light", "Very quiet"], [])


def test_none_is_not_a_drawback():
    assert read(f"<h4>Pros</h4>{PROS}<h4>Cons</h4><ul><li>None</li></ul>") == (["Light", "Very quiet"], [])


def test_a_dashed_list_is_not_a_list_of_cons():
    assert read("<p>- Kettle</p><p>- Base</p><ul class='icons'><li>Manual</li></ul>") == ([], [])


def test_a_minus_sign_stays_on_its_number():
    assert read("<h4>Pros</h4><ul><li>-18 °C in an hour</li></ul>") == (["-18 °C in an hour"], [])


def test_a_sentence_is_not_cut_at_its_commas():
    sentence = "It is light, and although the base wobbles a little on a stone worktop it never tips"
    assert read(f"<p>Pros: {sentence}</p>") == ([sentence], [])
