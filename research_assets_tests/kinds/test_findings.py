"""Each kind's findings have a quote and a reader."""

from types import SimpleNamespace

from research_assets.kinds.answers.models import AskTask, Passage
from research_assets.kinds.answers.steps.answering import _finding
from research_assets.kinds.literature.editing import BY_PAPER, RANKED
from research_assets.kinds.literature.models.evidence import Findings, Packet
from research_assets.kinds.literature.models.judgements import Ranked, RankedPaper
from research_assets.kinds.shopping.editing import REVIEWS
from research_assets.kinds.shopping.models import Finding
from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.phases.findings import finding_on
from research_assets.text.quotes import PageText
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.judges import Credulous


def sighting(site, feature, page=None):
    reading = SimpleNamespace(page=SimpleNamespace(items=[]), text=PageText((page or feature).encode(), "text/plain"))
    return SimpleNamespace(item=Item(name="Alba", features=[feature]), reading=reading, source=SimpleNamespace(id=site))


class Plain(Credulous):
    def inference(self, pairs):
        return [(1.0, 0.0) if statement.startswith("No ") else (0.0, 1.0) for statement, _ in pairs]


def must_have(constraint, *sightings):
    return finding_on(constraint, list(sightings), None, Plain())


def test_a_must_have_names_its_reader_and_prefers_the_quote_with_a_plan():
    found = must_have("SSO", sighting("one", "Includes SSO"), sighting("two", "The Scale plan includes SSO"))
    assert (found.status, found.plan, found.quote.source_id, found.by) == ("met", "Scale", "two", "local_model")


def test_pages_that_disagree_on_a_must_have_settle_neither_it_nor_a_plan():
    found = must_have("SSO", sighting("one", "No SSO"), sighting("two", "The Scale plan includes SSO"))
    assert (found.status, found.plan, found.quote.source_id, found.conflict.text) == ("unknown", None, "two", "No SSO")


def test_a_verdict_whose_quote_is_not_on_the_page_is_unknown():
    assert must_have("SSO", sighting("one", "Includes SSO", "Other words")) == Finding(
        constraint="SSO", status="unknown"
    )


def test_a_written_sentence_quotes_its_source_and_may_not_cut_a_figure():
    task = AskTask.model_construct(raw_query="How long is the cable?")
    passage = Passage(id="p", url="file:a", text="It is grey. The cable is 2.5 metres long.", source_id="s")
    found = _finding(task, passage, "It measures 2.5 metres.", Credulous())
    assert (found.quote.text, found.quote.source_id) == ("The cable is 2.5 metres long.", "s")
    assert _finding(task, passage, "It measures 5 metres.", Credulous()) is None


def test_a_written_sentence_falls_if_the_rest_of_its_passage_limits_it():
    class Wary(Credulous):
        def inference(self, pairs):
            return [(0.0, float("Guests" not in statement)) for statement, _ in pairs]

    task = AskTask.model_construct(raw_query="How many lockers do guests get?")
    passage = Passage(id="p", url="file:a", text="Members get 2 lockers. Guests are not covered.", source_id="s")
    assert _finding(task, passage, "They get 2 lockers.", Wary()) is None


def test_a_corrected_verdict_was_read_by_the_user():
    def reviews(status):
        pool = Finding(constraint="pool", status=status, quote=a.quote("A pool."), by="rules")
        return a.reviews(
            a.summary("alba", findings=[pool, pool.model_copy(update={"constraint": "spa", "status": "met"})])
        )

    [summary] = REVIEWS.complete(reviews("not_met"), reviews("met"), []).summaries
    assert [finding.by for finding in summary.findings] == ["user", "rules"]


def test_a_corrected_key_finding_was_chosen_by_the_user():
    def ranked(*sentences):
        papers = [RankedPaper(paper_id=str(n), key_finding=s, key_finding_by="rules") for n, s in enumerate(sentences)]
        return Ranked(mission_id="scan", papers=papers)

    edited = RANKED.complete(ranked("It cooled.", "It rained."), ranked("It cooled.", "It grew."), [])
    assert [paper.key_finding_by for paper in edited.papers] == ["rules", "user"]


def test_a_key_finding_corrected_in_the_reading_list_was_chosen_by_the_user():
    def findings(*sentences):
        packets = [
            Packet.model_construct(paper_id=str(n), key_finding=s, key_finding_by="rules", why="")
            for n, s in enumerate(sentences)
        ]
        return Findings.model_construct(packets=packets)

    edited = BY_PAPER.complete(findings("It cooled.", "It rained."), findings("It cooled.", "It grew."), [])
    assert [packet.key_finding_by for packet in edited.packets] == ["rules", "user"]
