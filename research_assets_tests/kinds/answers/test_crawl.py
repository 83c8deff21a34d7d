import gzip
import io

import pytest

from research_assets.engine.sources import fetched
from research_assets.kinds.answers.providers.cache import open_cache
from research_assets.kinds.answers.providers.crawler import Crawl
from research_assets.kinds.answers.providers.site import Site
from research_assets.providers.pages.urls import parse_url
from research_assets.store.blobs import read_blob
from research_assets_tests.kinds.answers.test_documents import pdf
from research_assets_tests.support.documents import saved, slides, word
from research_assets_tests.support.servers import Response, Server

KILN = "The kiln is fired at 900 degrees for six hours, and then left to cool overnight with its door shut."
OFFICE = "application/vnd.openxmlformats-officedocument"
SHELL = """<div id="root"></div><script>
fetch("OTHER/collect", {method: "POST", body: "a private word"}).catch(() => {});
fetch("/docs/text").then(reply => reply.text()).then(text => root.innerHTML = text)</script>"""


def page(*hrefs, title="Pottery", text="Welcome to the studio."):
    links = "".join("<a href='{}'>{}</a>".format(*href.partition(" ")[::2]) for href in hrefs)
    return Response(body=f"<title>{title}</title><h1>{title}</h1><p>{text}</p><nav>{links}</nav>")


def file(body, content_type="application/xml"):
    return Response(body=body, content_type=content_type)


def urlset(*urls, tag="urlset"):
    return f"<{tag}>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + f"</{tag}>"


@pytest.fixture
def site():
    with Server({"/docs/": page(), "/docs/kiln": page(title="Kiln", text=KILN)}) as server:
        yield server


@pytest.fixture
def crawl(site, new_access):
    def run(start="/docs/", max_pages=100, question="How hot?", **settings):
        access = new_access(**settings)
        with open_cache(access) as cache:
            named = Site.named(parse_url(site.url), access, cache, asks_again=True)
            (found := Crawl(named, question, max_pages, print)).run(site.url + start)
        return found

    return run


def paths(found):
    return {text.url.partition("/docs/")[2] for text in found.texts} - {""}


SITEMAPS = {
    "named in robots.txt": lambda url: {
        "/robots.txt": file(f"Sitemap: {url}/maps/all?page=1", "text/plain"),
        "/maps/all": lambda request: file(urlset(f"{url}/docs/kiln" * ("page" in request.query))),
    },
    "last of many": lambda url: {
        "/sitemap.xml": file(urlset(*(f"{url}/map/{n}" for n in range(40)), tag="sitemapindex")),
        **{f"/map/{n}": file(urlset()) for n in range(39)},
        "/map/39": file(urlset(f"{url}/docs/kiln")),
    },
    "gzipped": lambda url: {
        "/sitemap.xml.gz": file(gzip.compress(urlset(f"{url}/docs/kiln").encode()), "application/gzip")
    },
    "plain text": lambda url: {"/sitemap.txt": file(f"\ufeff{url}/docs/kiln\r\n{url}/shop\r\n", "text/plain")},
    "redirected": lambda url: {
        "/sitemap.xml": Response.redirect("/all.xml"),
        "/all.xml": file(urlset(f"<![CDATA[{url}/docs/kiln]]>")),
    },
    "with another scheme": lambda url: {"/docs/sitemap.xml": file(urlset(f"https{url[4:]}/docs/kiln"))},
    "RSS": lambda url: {"/sitemap.xml": file(f"<rss><item><link>{url}/docs/kiln</link></item></rss>")},
    "Atom": lambda url: {"/sitemap.xml": file(f'<feed><entry><link rel="alternate" href="{url}/docs/kiln"/></entry>')},
}


@pytest.mark.parametrize("form", SITEMAPS)
def test_a_page_that_only_a_sitemap_lists_is_read(site, crawl, form):
    site.routes |= SITEMAPS[form](site.url)
    assert (paths(found := crawl()), found.gaps) == ({"kiln"}, [])


def test_llms_txt_orders_a_crawl_and_does_not_bound_it(site, crawl):
    site.routes |= {
        "/docs/": page("clay", "glaze", "kiln"),
        "/llms.txt": file("- [Firing](/docs/kiln.md)\n- [Colour](/docs/glaze)", "text/plain"),
        "/docs/kiln.md": file(f"# Kiln\n\n{KILN}", "text/markdown"),
        "/docs/clay": page(),
        "/docs/glaze": page(),
    }
    assert paths(crawl(max_pages=2)) == {"kiln.md"}
    assert paths(crawl()) == {"clay", "glaze", "kiln"}


@pytest.mark.parametrize(
    "old", ["2.3", "v2_3_1", "version-2", "archive/2.3", "old", "en/2.x", "potter-2.3", "2019", "terracotta"]
)
def test_an_older_version_stays_out_unless_the_crawl_starts_in_it(site, crawl, old):
    site.routes |= {
        "/docs/": page("kiln", f"{old}/"),
        f"/docs/{old}/": page("kiln"),
        f"/docs/{old}/kiln": page(title="Kiln", text=KILN.replace("900", "750")),
    }
    found = crawl(question="How hot are 2 old kilns in 12.3?")
    assert (paths(found), found.older_versions, found.gaps) == ({"kiln"}, {f"{site.url}/docs/{old}/"}, [])
    assert paths(crawl(f"/docs/{old}/")) == {f"{old}/", f"{old}/kiln"}


@pytest.mark.parametrize(
    ("folders", "question"),
    [
        (["ubuntu-20.04", "ubuntu-18.04", "ubuntu-22.04"], "How hot on Ubuntu 20.04?"),
        (["v2_3_1", "v2_4", "v3"], "How hot in 2.3?"),
        (["v1", "v2", "v3"], "How hot in version 1?"),
        (["archive/1.x", "2.0", "stable"], "How hot in v1.4?"),
        (["en/Raku", "en/bisque", "en/stable"], "How hot for raku?"),
    ],
)
def test_a_version_that_the_question_names_is_read(site, crawl, folders, question):
    asked, other, current = folders
    site.routes |= {"/docs/": page(*(f"{folder}/kiln" for folder in folders)), "*": page()}
    assert paths(crawl()) == {f"{current}/kiln"}
    found = crawl(question=question)
    assert (paths(found), found.older_versions) == ({f"{asked}/kiln", f"{current}/kiln"}, {f"{site.url}/docs/{other}/"})


@pytest.mark.parametrize(
    "reply", [Response(404), Response(403), Response(500), file(b"\x1f\x8bcut"), Response(body="<html><p>Hello")]
)
def test_a_sitemap_that_cannot_be_read_is_a_gap_if_the_site_names_it(site, crawl, reply):
    site.routes |= {"/docs/": page("kiln", "all Sitemap"), "/docs/all": page(), "/sitemap.xml": reply}
    assert not crawl().gaps
    site.routes |= {"/sitemap.xml": file(urlset(f"{site.url}/map", tag="sitemapindex")), "/map": reply}
    assert [gap.what for gap in crawl().gaps] == [f"The sitemap {site.url}/map"]


def test_a_missing_sitemap_that_robots_txt_names_is_a_gap(site, crawl):
    site.routes["/robots.txt"] = file(f"Sitemap: {site.url}/map", "text/plain")
    assert [(gap.url, gap.reason) for gap in crawl().gaps] == [(f"{site.url}/map", "there is no such page")]


@pytest.mark.parametrize(
    ("links", "read"),
    [
        (["1.9/kiln", "1.10/kiln"], ["1.10/kiln"]),
        (["2.0/kiln current", "3.0/kiln", "dev/kiln"], ["2.0/kiln"]),
        (["en/1.0/kiln", "en/raku/kiln", "en/stable/kiln"], ["en/stable/kiln"]),
        (["api/v1/pots", "api/v2/pots"], ["api/v2/pots"]),
        (["releases/1.0/", "releases/2.0/", "dev/testing", "archive/zip", "unit/1/quiz", "unit/2/quiz"], None),
        (["kiln", "electric/kiln"], None),
    ],
)
def test_of_versions_side_by_side_the_current_is_read_and_other_folders_all_are(site, crawl, links, read):
    site.routes |= {"/docs/": page(*links), "*": page()}
    assert paths(crawl()) == set(read or links)


def test_a_crawl_passes_a_cookie_gate_and_asks_conditionally_behind_a_redirect(site, crawl):
    def gate(request):
        if "cookie" in request.headers:
            return Response.redirect("/docs/kiln/")
        return Response(302, headers={"Location": "/docs/kiln", "Set-Cookie": "seen=1"})

    def kiln(request):
        return Response(304) if "if-none-match" in request.headers else Response(body=KILN, headers={"ETag": "1"})

    site.routes |= {"/docs/": page("kiln"), "/docs/kiln": gate, "/docs/kiln/": kiln}
    assert paths(crawl()) == paths(crawl()) == {"kiln/"}
    assert [r.headers.get("if-none-match") for r in site.requests if r.path == "/docs/kiln/"] == [None, "1"]


def test_a_crawl_and_a_plug_ins_fetch_read_a_pdf(site, crawl, new_access):
    pdf(KILN[:33]).write(stream := io.BytesIO())
    site.routes |= {"/docs/": page("kiln.pdf"), "/docs/kiln.pdf": file(stream.getvalue(), "application/pdf")}
    assert paths(crawl()) == {"kiln.pdf"}

    access = new_access(allow_private_hosts=True)
    source, text = fetched(access, f"{site.url}/docs/kiln.pdf")
    assert text == KILN[:33].strip() == read_blob(access.evidence.lease.run_dir, source.evidence).decode()
    site.routes["/cut.pdf"] = file(b"%PDF-1.4 cut", "application/pdf")
    assert "damaged" in fetched(access, f"{site.url}/cut.pdf").reason


@pytest.mark.parametrize(
    "content_type", ["application/octet-stream", "application/zip", f"{OFFICE}.wordprocessingml.document"]
)
def test_a_crawl_and_a_plug_ins_fetch_read_office_files(site, crawl, new_access, content_type):
    site.routes |= {
        "/docs/": page("kiln.docx", "kiln.pptx"),
        "/docs/kiln.docx": file(saved(word("Kiln", KILN)), content_type),
        "/docs/kiln.pptx": file(saved(slides(("Kiln", KILN))), f"{OFFICE}.presentationml.presentation"),
    }
    assert [KILN in text.chunks[0].text for text in crawl().texts[1:]] == [True, True]
    assert [KILN in text.chunks[0].text for text in crawl("/docs/kiln.docx").texts] == [True]
    assert KILN in fetched(new_access(allow_private_hosts=True), f"{site.url}/docs/kiln.docx")[1]


def test_links_are_relative_to_a_pages_base(site, crawl):
    site.routes |= {"/docs/": page("a/b"), "/docs/a/b": Response(body="<base href=../><p>Next: <a href=kiln>it</a>")}
    assert paths(crawl()) == {"a/b", "kiln"}


def test_a_local_site_does_not_lead_to_another_host(site, crawl):
    with Server() as other:
        site.routes["/robots.txt"] = file(f"Sitemap: {other.url}/sitemap.xml", "text/plain")
        crawl()
        site.routes["/docs/"] = Response.redirect(f"{other.url}/docs/")
        assert "private address" in crawl().gaps[0].reason
    assert not other.requests


@pytest.mark.slow
def test_a_crawl_renders_a_page_that_needs_javascript_and_its_scripts_send_nothing_elsewhere(site, crawl):
    with Server() as other:
        site.routes |= {"/docs/": Response(body=SHELL.replace("OTHER", other.url)), "/docs/text": page("kiln")}
        assert crawl(browser=False).gaps[0].reason == "the page needs JavaScript"
        assert paths(crawl(browser_sandbox=False, allow_private_hosts=True)) == {"kiln"}
    assert not other.requests


def test_dead_links_do_not_use_up_the_limit_of_pages(site, crawl):
    site.routes |= {"/docs/": page("ash", "bisque", "kiln"), "/docs/kiln": page()}
    assert (paths(found := crawl(max_pages=3)), found.gaps) == ({"kiln"}, [])
