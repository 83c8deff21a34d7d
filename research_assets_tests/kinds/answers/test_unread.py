import os

import pytest

from research_assets.kinds.answers.previews import result_of
from research_assets.reading.chunks import chunks_of
from research_assets.reading.formats import MARKDOWN, read_document
from research_assets.service.reading import results_of
from research_assets_tests.kinds.answers.test_documents import pdf
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask


def test_all_that_a_folder_holds_and_was_not_read_is_named_beside_the_answer(settings, tmp_path, monkeypatch):
    (locked := tmp_path / "papers/locked").mkdir(parents=True)
    folder, letter, scandir = locked.parent, pdf("The lease is enclosed."), os.scandir
    for _ in range(3):
        letter.add_blank_page()
    letter.write(folder / "letter.pdf")
    for name in ("lease.wpd", *(f"photo-{n}.png" for n in range(30))):
        (folder / name).write_bytes(b"?")
    (folder / "shortcut").symlink_to(tmp_path)

    def refusing(path):
        """File modes do not stop root."""
        if str(path) == str(locked):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    for question in ("What is the rent?", "Who signed, by the cached files?"):
        run_dir = ask(question, settings, folder).run_dir
        headline = result_of(results_of(run_dir)).headline
        for unread in ("lease.wpd", "folder locked", "folder shortcut", "Pages 2–4 of letter.pdf"):
            assert unread in headline
            assert unread in Mission(run_dir.path).report.partition("##")[0]
    assert "10 more such files" in [gap["what"] for gap in Mission(run_dir.path).read("answer")["unread"]]


@pytest.mark.parametrize("title", ["{} supply contract", "Supply contract"])
def test_a_paragraph_that_two_files_share_belongs_to_both(settings, tmp_path, title):
    (folder := tmp_path / "contracts").mkdir()
    for name, days in (("Alder", 60), ("Marten", 14), ("Wexford", 60)):
        text = f"# {title.format(name)}\n\n## Payment\n\nInvoices are due within {days} days."
        (folder / f"{name}.md").write_text(text)
    answer = Mission(ask("When are Wexford's invoices due?", settings, folder).run_dir.path).read("answer")

    best, *others = answer["passages"]
    assert (best["url"], best["also_in"]) == (f"{folder.as_uri()}/Wexford.md#payment", [f"{folder.as_uri()}/Alder.md"])
    assert [passage["text"] for passage in others] == ["Invoices are due within 14 days."]


@pytest.mark.parametrize(
    "first", ["\n# June\n\nFees rose.\n", "# June\nNote: Fees rose.\n", "Date: June\n\nFees rose.\n", "Fees rose.\n"]
)
def test_a_section_between_two_rules_is_not_front_matter(first):
    chunks = list(chunks_of(read_document(f"---\n{first}\n---\n\n# May\n\nFees fell.".encode(), MARKDOWN).blocks))

    assert "Fees rose." in chunks[0].text
