import pytest

from research_assets.engine.doctor import outlook
from research_assets.models.diagnosis import Diagnosis
from research_assets.settings import Settings

SETTINGS = Settings(tavily_api_key="invented-key", serpapi_api_key="invented-key", paper_sources="openalex,arxiv")
SUBJECTS = ("tavily", "google", "duckduckgo", "pages", "openalex", "arxiv", "crossref", "narrative")


@pytest.mark.parametrize(
    ("down", "expected"),
    [
        ((), "Expect full reports."),
        (("duckduckgo",), "Expect full reports."),
        (("arxiv", "narrative"), "Expect reports with gaps, until these work: arxiv, narrative."),
        (("tavily", "google"), "Expect reports with gaps whenever the free engines block a search."),
        (
            ("openalex", "arxiv"),
            "Expect reports with gaps, until these work: openalex, arxiv. "
            "No paper source answers, so a literature scan will find no papers.",
        ),
    ],
)
def test_the_outlook_follows_what_works_and_not_what_is_configured(down, expected):
    diagnoses = [Diagnosis(subject, "warning" if subject in down else "ok", "") for subject in SUBJECTS]
    assert outlook(diagnoses, SETTINGS) == expected
