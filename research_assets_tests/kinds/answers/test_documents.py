import json

import pytest

from research_assets import api
from research_assets.engine.claims import verify
from research_assets.engine.watches import alerts_of
from research_assets.reading.chunks import chunks_of
from research_assets.reading.formats import MARKDOWN, PLAIN, read_document
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets.service.watching import watch
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask
from research_assets_tests.support.documents import pdf_writer
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.services import CompatibleModel

QUESTION = "How do I keep my backups for longer?"
CODE = "[retention]\n    keep_days = 365\n\n# <b>not bold</b>"
PAGE = f"""<title>Manual</title><nav><a href=/docs/>Home</a></nav><main><h1>Manual</h1>
<section id=keeping><h2>Retention<a class=headerlink href=#keeping>¶</a></h2>
<p>Backups are kept for <em>30 days</em>. To keep them longer, set this:</p>
<pre>{CODE.replace("<", "&lt;")}</pre></section></main>"""


def links(*hrefs):
    return Response(body="<p>Welcome to the manual.</p>" + "".join(f"<a href='{href}'>more</a>" for href in hrefs))


def pdf(text):
    return pdf_writer([(9, 90, text)] if text else [])


@pytest.fixture
def site():
    with Server({"/docs/": links("keep.html"), "/docs/keep.html": Response(body=PAGE)}) as server:
        yield server


def test_a_site_on_this_machine_answers_with_its_anchor_and_its_code_intact(settings, site):
    ending = ask(QUESTION, settings, f"{site.url}/docs/")
    mission = Mission(ending.run_dir.path)

    answer = mission.read("answer")
    assert (ending.status, answer["answered"]) == ("done", True)
    assert (answer["passages"][0]["url"], answer["passages"][0]["code"]) == (
        f"{site.url}/docs/keep.html#keeping",
        [CODE],
    )
    assert f"```\n{CODE}\n```" in mission.report
    assert "<b>" not in (mission.path / "report.html").read_text()
    assert not verify(results_of(ending.run_dir)).failed

    asked = len(site.requests)
    other = Mission(ask("How do I bake sourdough bread?", settings, f"{site.url}/docs/").run_dir.path)
    assert not other.read("answer")["answered"]
    assert "do not seem to answer" in other.report
    assert len(site.requests) == asked


def test_a_crawl_stays_in_its_folder_and_version_and_survives_endless_links(settings, site):
    def calendar(request):
        day = request.path.removeprefix("/docs/day/")
        return links(int(day) + 1) if day.isdecimal() else Response(404)

    with Server({"*": Response(body=PAGE)}) as elsewhere:
        others = ["/blog/", "v1.2/keep.html", "private.html", "away.html", "logo.png", f"{elsewhere.url}/docs/"]
        site.routes |= {
            "/docs/": links("day/1", "keep.html?sort=1", "keep.html?sort=2", *others),
            "/docs/away.html": Response.redirect(f"{elsewhere.url}/docs/"),
            "/robots.txt": Response(body="User-agent: *\nDisallow: /docs/private", content_type="text/plain"),
            "*": calendar,
        }
        ask(QUESTION, settings, f"{site.url}/docs/")
    pages = [path for path in site.paths if not path.endswith((".txt", ".xml", ".gz"))]
    assert sorted(path for path in pages if "/day/" not in path) == ["/docs/", "/docs/away.html", "/docs/keep.html"]
    assert len(pages) < 30
    assert not elsewhere.requests


@pytest.mark.parametrize(
    ("name", "listing"), [("llms.txt", "- [Backups](/docs/{})\n"), ("sitemap.xml", "<url><loc>/docs/{}</loc></url>")]
)
def test_listed_pages_are_read_the_most_promising_first_and_the_rest_are_a_gap(settings, site, name, listing):
    text = listing.replace("Backups", "").format("about.html") + listing.format("keep.html")
    site.routes |= {"/docs/": links(), f"/{name}": Response(body=text, content_type="text/plain")}
    found = Mission(ask(QUESTION, settings, f"{site.url}/docs/", also=["max_pages=2"]).run_dir.path).read("sites")

    assert [document["url"].rpartition("/")[2] for document in found["documents"]] == ["", "keep.html"]
    assert found["gaps"][0]["reason"] == "the limit is 2 pages"


def test_a_watch_asks_conditionally_and_alerts_when_the_passages_change(settings, site):
    def page(request):
        unchanged = request.headers.get("if-none-match") == days
        return Response(304) if unchanged else Response(body=PAGE.replace("30", days), headers={"ETag": days})

    days, site.routes["/docs/keep.html"] = "30", page
    run_dir = ask(QUESTION, settings, f"{site.url}/docs/").run_dir
    watch(run_dir, settings, "1d", None)
    run(RunOptions(run_dir, refresh="refresh"), settings)
    assert (site.requests[-1].headers["if-none-match"], alerts_of(run_dir)) == ("30", [])

    days = "45"
    run(RunOptions(run_dir, refresh="refresh"), settings)
    assert ["45 days" in alert.text for alert in alerts_of(run_dir)] == [True]


def test_a_folder_gives_a_pdfs_page_and_names_the_files_that_it_cannot_read(settings, tmp_path):
    (folder := tmp_path / "contracts").mkdir()
    pdf("The 2024 lease was signed by Odile Marsh.").write(folder / "lease.pdf")
    pdf("").write(folder / "scan.pdf")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 cut")
    (folder / "notes.txt").write_text("Under the lease, the café closes at six.", "cp1252")
    ending = ask("Who signed the 2024 lease?", settings, folder)
    mission = Mission(ending.run_dir.path)

    answer = mission.read("answer")
    assert answer["passages"][0]["url"] == f"{folder.as_uri()}/lease.pdf#page=1"
    assert answer["short_answer"]["text"] == "Odile Marsh"
    assert [gap["reason"][:19] for gap in mission.read("files")["gaps"]] == [
        "it is a damaged PDF",
        "it is a PDF without",
    ]
    again = Mission(ask("When does the café close?", settings, mission.id).run_dir.path)
    assert again.read("answer")["passages"][0]["text"] == "Under the lease, the café closes at six."


def test_a_name_in_one_passage_leads_to_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    facts = {"Pale Harbour": "Pale Harbour is a film directed by Ines Varro.", "Ines Varro": "She was born in Lowick."}
    facts |= {f"Film {n}": f"This film about a harbour came out in {1900 + n}." for n in range(40)}
    for title, text in facts.items():
        (tmp_path / f"{title}.md").write_text(f"# {title}\n\n{text}")
    answer = api.find_answer("Where was the director of Pale Harbour born?", [tmp_path])

    assert [passage.title for passage in answer.passages[:2]] == ["Pale Harbour", "Ines Varro"]
    hop = answer.hops[0]
    assert (hop.led_by, hop.name, hop.found) == (answer.passages[0].id, "Ines Varro", answer.passages[1].id)
    with pytest.raises(ValueError, match="no file, folder or mission"):
        api.find_answer("Why?", [tmp_path / "missing"])


def test_on_the_web_a_hop_is_another_search(settings, site):
    def results(request):
        page = "varro" if "Varro" in request.query["q"] else "film"
        return Response.of_json({"results": [{"url": f"{site.url}/{page}", "title": page}]})

    site.routes |= {
        "/search": results,
        "/film": Response(body="<h1>Pale Harbour</h1><p>Pale Harbour is a film directed by Ines Varro.</p>"),
        "/varro": Response(body="<h1>Ines Varro</h1><p>Ines Varro was born in Lowick.</p>"),
    }
    settings = settings.model_copy(update={"searxng_url": site.url, "allow_private_hosts": True})
    mission = Mission(ask("Where was the director of Pale Harbour born?", settings).run_dir.path)

    assert mission.read("hops")["hops"][0]["search"] == "Ines Varro director born"
    assert "Passage 1 names **Ines Varro**" in mission.report


def test_a_language_models_sentence_needs_its_passage(settings, site):
    def write(data):
        said = ("Backups are kept for 30 days.", "Backups are kept for 90 days.")
        first = next(iter(json.loads(data)["passages"]))
        return {"sentences": [*({"text": text, "passage": first} for text in said), {"text": said[0], "passage": "x"}]}

    model = CompatibleModel(site, write)
    settings = settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL})
    answer = Mission(ask(QUESTION, settings, f"{site.url}/docs/").run_dir.path).read("answer")

    assert [sentence["text"] for sentence in answer["prose"]] == ["Backups are kept for 30 days."]
    assert answer["partial"]


@pytest.mark.parametrize(
    ("content_type", "text"),
    [
        (MARKDOWN, "---\na: b\n---\n# Setup\n\nRun this::\n\n```sh\nmake\n\n  all\n```\n"),
        (PLAIN, "Setup\r\n=====\r\n\r\nRun\r\nthis::\r\n\r\n    make\r\n\r\n      all\r\n"),
    ],
)
def test_text_formats_keep_headings_and_code(content_type, text):
    (chunk,) = list(chunks_of(read_document(text.encode(), content_type).blocks))

    assert (chunk.headings, chunk.text, chunk.code) == (["Setup"], "Run this::\n\nmake\n\n  all", ["make\n\n  all"])


@pytest.mark.parametrize("text", ["A short one. " * 300, "word " * 900, "```\n" + "  x = 1\n" * 300 + "```"])
def test_a_long_block_is_cut_without_losing_a_word(text):
    chunks = list(chunks_of(read_document(text.encode(), MARKDOWN).blocks))

    assert max(len(chunk.text.split()) for chunk in chunks) <= 200
    assert [word for chunk in chunks for word in chunk.text.split()] == text.strip("`").split()


def test_the_demo_runs_offline_and_replays_without_the_cache(research, web, tmp_path):
    assert research.json("demo", "--kind", "answers")["status"] == "done"
    assert "keep_days = 365" in research.mission("demo-answers").report
    assert not web.proxy.requests
    (research.home / ".cache/documents.sqlite").unlink()
    assert research.json("replay", "demo-answers", "--out", tmp_path / "again")["different"] == []
