import json

from research_assets.engine.claims import verify
from research_assets.kinds.answers.previews import result_of
from research_assets.service.reading import results_of
from research_assets_tests.reading.test_formats import JATS
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask
from research_assets_tests.support.documents import pdf_writer, saved, slides, word
from research_assets_tests.support.servers import Response, Server


def tariff():
    writer = pdf_writer([(50, 700, "Welcome aboard.")], [(50, 700, "The mooring fee is 55 crowns a night.")])
    writer.add_metadata({"/Title": "Harbour tariff", "/CreationDate": "D:20240506"})
    return saved(writer)


def test_passages_of_every_format_are_cited_and_verified(settings, tmp_path):
    files = {
        "tariff.pdf": tariff(),
        "terms.docx": saved(word("Terms", "The mooring fee is due on arrival.")),
        "plan.pptx": saved(slides(("Plan", "Raise the mooring fee"))),
        "fees.csv": b"Pier,Mooring fee\nNorth,60\n",
        "fees.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "sum(mooring.fee)"}]}).encode(),
        "fees.go": b"// The mooring fee\nvar fee = map[string]int{}\n",
        "fees.mdx": b"<Note>Pay the <b>mooring</b> fee by card.</Note>",
        "fees.txt": b"The \x1b[31mmooring\x1b[0m fee rose.",
        "naps.xml": JATS.replace("help", "cut no mooring fee").encode(),
    }
    (folder := tmp_path / "harbour").mkdir()
    for name, content in (files | {"~$terms.docx": b"lock"}).items():
        (folder / name).write_bytes(content)
    run_dir = ask("What is the mooring fee?", settings, folder, also=["passages=20"]).run_dir
    answer, checked = Mission(run_dir.path).read("answer"), verify(results_of(run_dir))

    assert {source["url"].rpartition("/")[2] for source in answer["sources"]} == set(files)
    assert (answer["unread"], checked.failed, checked.confirmed >= len(files)) == ([], [], True)
    fee = next(passage for passage in answer["passages"] if "55 crowns" in passage["text"])
    assert (fee["title"], fee["date"], fee["page"]) == ("Harbour tariff", "2024-05-06", 2)
    assert "Harbour tariff, page 2" in Mission(run_dir.path).report


def test_a_pdf_on_a_site_is_verified(settings):
    index = Response(body="<p>Welcome to the harbour.</p><a href=tariff.pdf>Tariff</a>")
    with Server({"/docs/": index, "/docs/tariff.pdf": Response(body=tariff(), content_type="application/pdf")}) as site:
        run_dir = ask("What is the mooring fee?", settings, f"{site.url}/docs/").run_dir

    assert Mission(run_dir.path).read("answer")["passages"][0]["url"].endswith("tariff.pdf#page=2")
    assert not verify(results_of(run_dir)).failed


def test_the_report_names_the_older_versions_and_the_answer_is_from_the_one_asked_for(settings):
    fees = {"/docs/port-1.0/fees": 40, "/docs/port-2.0/fees": 55, "/docs/port-3.0/fees": 70}
    routes = {path: Response(body=f"<h1>Fees</h1><p>The mooring fee is {fee} crowns.") for path, fee in fees.items()}
    routes["/docs/"] = Response(body="<p>Welcome.</p>" + "".join(f"<a href={path}>Fees</a> " for path in fees))
    with Server(routes) as site:
        mission = Mission(ask("What is the mooring fee in 2.0?", settings, f"{site.url}/docs/").run_dir.path)

    assert (mission.read("sites")["older_versions"], mission.read("sites")["partial"]) == (
        [f"{site.url}/docs/port-1.0/"],
        False,
    )
    assert "/docs/port-1.0/" in mission.report.partition("Left out as older versions:")[2]
    assert "55 crowns" in mission.read("answer")["passages"][0]["text"]


def test_verify_checks_the_short_answer_and_its_quote(settings, tmp_path):
    (lease := tmp_path / "lease.md").write_text("The 2024 lease was signed by Odile Marsh.")
    run_dir = ask("Who signed the 2024 lease?", settings, lease).run_dir
    answer = Mission(run_dir.path).read("answer")

    def failed(**changes):
        (run_dir.path / "answer.json").write_text(
            json.dumps(answer | {"short_answer": answer["short_answer"] | changes})
        )
        found = verify(results_of(run_dir), support=True)
        return found.failed, found.unsupported

    assert failed() == ([], [])
    assert failed(text="Tom Reed") == ([], ["The short answer, “Tom Reed” (read by a local model)"])
    quote = answer["short_answer"]["quote"] | {"text": "It was torn up by Odile Marsh."}
    assert failed(quote=quote)[0] == [f"The short answer: the words are not on {lease.as_uri()}"]


def test_a_search_hit_may_be_a_pdf_and_a_damaged_one_gives_its_snippet(settings):
    files = {"/tariff.pdf": tariff(), "/cut.pdf": b"%PDF-1.4 cut"}
    with Server({path: Response(body=body, content_type="application/pdf") for path, body in files.items()}) as site:
        hits = [{"url": site.url + path, "title": path, "content": "Moorings for visitors"} for path in files]
        site.routes["/search"] = Response.of_json({"results": hits})
        settings = settings.model_copy(update={"searxng_url": site.url, "allow_private_hosts": True})
        run_dir = ask("What is the mooring fee?", settings).run_dir
    answer = Mission(run_dir.path).read("answer")

    assert (answer["passages"][0]["title"], answer["passages"][0]["page"]) == ("Harbour tariff", 2)
    assert [gap["reason"] for gap in answer["unread"]] == ["it is a damaged PDF, or has a password"]
    assert not verify(results_of(run_dir)).failed


def test_a_table_that_is_named_without_sql_is_searched(settings, tmp_path):
    (table := tmp_path / "fees.csv").write_text("Pier,Mooring fee\nNorth,60\n")
    result = result_of(results_of(ask("What is the mooring fee at the North pier?", settings, table).run_dir))

    assert result.table.rows[0][2] == "Pier: North | Mooring fee: 60"
