import pytest

from research_assets.providers.http import Response
from research_assets.providers.pages.error_pages import ResponseCheck

PROSE = "<p>This kettle boils a litre in three minutes and pours well.</p>" * 40


def verdict(markup):
    appearance = ResponseCheck(Response(200, {}, markup.encode()))
    return appearance.challenge or next(filter(appearance.is_error, ("missing", "denied", "broken")), None)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<title>Just a moment...</title>", "a browser check"),
        ("<p>Please verify you are human to go on.", "a captcha"),
        ('<script src="https://geo.captcha-delivery.com/c.js"></script>', "DataDome"),
        (f"<title>404 – Seite nicht gefunden</title>{PROSE}", "missing"),
        ("<title>Norvik</title><h1><b>Oops!</b> That page can’t be found.</h1>", "missing"),
        ("<title>502 Bad Gateway</title>", "broken"),
    ],
)
def test_a_stand_in_for_a_page_is_recognised(markup, expected):
    assert verdict(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>How captcha-delivery.com asks you to verify you are human</title>{PROSE}",
        f"<title>Just a Moment: a camera review</title>{PROSE}",
        f"<title>Kettles</title><h1>Something went wrong</h1>{PROSE}",
        "<title>Norvik SP-404 sampler</title><p>$299 <div class='g-recaptcha'></div>",
        "<title>Bistro | 404</title><p>Open daily.",
    ],
)
def test_a_real_page_with_the_same_words_is_kept(markup):
    assert verdict(markup) is None


@pytest.mark.parametrize("piece", ["<script>", "<h1>", "<title ", "<", "&#1111", "<svg></sv", "1"])
def test_unclosed_markup_is_judged_like_any_other(piece):
    assert verdict("&#" + piece * (290_000 // len(piece))) is None
