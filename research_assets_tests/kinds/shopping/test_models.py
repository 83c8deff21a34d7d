from datetime import date

import pytest
from pydantic import ValidationError

from research_assets import schema
from research_assets.engine.contracts import json_schema
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.kind import KIND
from research_assets_tests.support import artifacts as a


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: a.snapshot(10, quote=None), "must both be set"),
        (lambda: a.snapshot(-1), "greater than or equal to 0"),
        (lambda: a.snapshot("10"), "valid number"),
        (lambda: a.snapshot(float("nan")), "finite"),
        (lambda: a.snapshot(10, currency="eur"), "pattern"),
        (lambda: a.prices(partial=True), "gaps must say"),
        (lambda: a.task(start_date=date(2027, 7, 2), end_date=date(2027, 7, 1)), "before start_date"),
        (lambda: schema.SiteRating(site="guests.example", value=6, scale=5), "above scale"),
        (lambda: schema.Weights(agreement=0, rating=0, sentiment=0, fit=0), "at least one weight"),
    ],
)
def test_data_that_makes_no_sense_is_refused(build, words):
    with pytest.raises(ValidationError, match=words):
        build()


def test_times_are_kept_in_utc():
    text = '{"mission_id": "m", "created_at": "2027-03-10T10:00:00+01:00"}'
    assert schema.Edits.model_validate_json(text).created_at.isoformat() == "2027-03-10T09:00:00+00:00"


@pytest.mark.parametrize(("model", "required"), [("Candidate", ["name"]), ("PriceSnapshot", ["amount", "currency"])])
def test_what_a_user_adds_by_hand_needs_few_fields(model, required):
    assert json_schema(KIND, model)["required"] == required


def test_a_contract_is_found_by_its_file_and_an_unknown_name_lists_the_models():
    assert json_schema(KIND, "youtube_search.json")["title"] == "VideoResults"
    with pytest.raises(BadInputError, match="CandidateList"):
        json_schema(KIND, "nothing")
