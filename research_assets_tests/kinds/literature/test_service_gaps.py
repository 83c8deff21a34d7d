"""What a scan tells its reader of what the services left out or warned of."""

import json

from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import start
from research_assets_tests.support.library import QUESTION, SENSORS
from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import CompatibleModel


def test_papers_that_the_model_leaves_out_are_counted_as_a_gap(settings, library):
    batches = []

    def all_but_the_first(text):
        ids = [paper["paper_id"] for paper in json.loads(text).get("papers", ())]
        batches.append(ids)
        scores = [{"paper_id": each, "score": 3, "reason": "It fits.", "criteria": []} for each in ids[1:]]
        return {"scores": scores, "papers": [], "queries": [{"text": "street trees"}]}

    model = CompatibleModel(library.server, all_but_the_first)
    small = settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL, "llm_context_tokens": 1500})
    screen = Mission(start("literature", QUESTION, small).run_dir.path).read("screen")

    left_out = sum(entry["by"] == "builtin" for entry in screen["scores"])
    assert 1 < max(map(len, batches)) < len(screen["scores"])
    assert left_out > 1
    assert [f"for {left_out} of {len(screen['scores'])}," in gap["reason"] for gap in screen["gaps"]] == [True]


def test_an_expression_of_concern_stands_beside_the_paper(settings, library):
    def crossref(request):
        if "crossref" not in request.path:
            return None
        concern = {"title": [SENSORS], "updated-by": [{"type": "expression_of_concern"}]}
        dois = [each.removeprefix("doi:") for each in request.query["filter"].split(",")]
        return Response.of_json({"message": {"items": [concern | {"DOI": doi} for doi in dois]}})

    library.fault = crossref
    mission = Mission(start("literature", QUESTION, settings).run_dir.path)

    check = mission.read("evidence")[0]["verification"]
    assert (check["notices"], check["retracted"]) == (["Expression of concern"], False)
    assert "EXPRESSION OF CONCERN" in (mission.path / "evidence.md").read_text()
