import pytest

from research_assets.text.sites import is_within, owner_of, site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://WWW.Beanlab.co.uk./best?x=1", "beanlab.co.uk"),
        ("https://me:pw@shop.beanlab.com:8443/", "beanlab.com"),
        ("https://anna.github.io/kettles", "anna.github.io"),
        ("https://www.beanlab.example/", "beanlab.example"),
        ("http://127.0.0.1:8000/", "127.0.0.1"),
        ("http://[::1]/", "::1"),
        ("http://[broken", ""),
        ("", ""),
    ],
)
def test_a_urls_site_is_its_registered_domain(url, site):
    assert site_of(url) == site


def test_national_sites_share_an_owner_but_addresses_do_not():
    assert owner_of("beanlab.co.uk") == owner_of("beanlab.de")
    assert owner_of("127.0.0.1") != owner_of("127.0.0.2")


@pytest.mark.parametrize("written", ["beanlab.com", " BeanLab.com ", "www.beanlab.com", "https://www.beanlab.com/a"])
def test_a_site_covers_its_subdomains_and_no_lookalike(written):
    hosts = ("beanlab.com", "shop.beanlab.com", "mybeanlab.com", "beanlab.com.example")
    assert [is_within(f"https://{host}/", [written]) for host in hosts] == [True, True, False, False]
