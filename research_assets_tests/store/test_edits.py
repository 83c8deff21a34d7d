from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.store.edits import applied, differences, merged

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def keyed(key, **fields):
    elements = st.dictionaries(st.sampled_from("abc"), st.fixed_dictionaries(fields))
    return elements.map(lambda by_key: [{key: name, **by_key[name]} for name in sorted(by_key)])


VALUES = st.sampled_from([None, 0, 7, "", "text", [], ["x"], {}, {"note": 2}, {"note": None}])
DOCUMENTS = st.fixed_dictionaries({"title": VALUES, "things": keyed("id", name=VALUES, votes=keyed("site", n=VALUES))})


def edits_between(before, after):
    return differences("things", before, after, identifying=["site"], ignored=["derived"])


def in_order(document):
    things = [thing | {"votes": sorted(thing["votes"], key=lambda v: v["site"])} for thing in document["things"]]
    return document | {"things": sorted(things, key=lambda thing: thing["id"])}


@SEEDED
@given(DOCUMENTS, DOCUMENTS)
def test_the_differences_turn_one_revision_into_the_other_however_often_they_apply(before, after):
    edits = edits_between(before, after)
    assert in_order(applied(before, edits)) == after
    assert in_order(applied(applied(before, edits), edits)) == after


def test_an_edit_finds_its_target_wherever_that_has_moved():
    edits = edits_between({"things": [{"id": "a", "name": "Old"}]}, {"things": [{"id": "a", "name": "New"}]})
    later = {"things": [{"id": "b", "name": "Other"}, {"id": "a", "name": "Found"}]}
    assert applied(later, edits) == {"things": [{"id": "b", "name": "Other"}, {"id": "a", "name": "New"}]}
    assert applied({"things": []}, edits) == {"things": []}


def test_a_later_edit_overrules_those_at_or_below_its_path():
    found, renamed = {"things": [{"id": "a", "name": "Old"}]}, {"things": [{"id": "a", "name": "New"}]}
    removal = edits_between(renamed, {"things": []})
    assert merged(edits_between(found, renamed), removal) == removal


def test_what_the_user_added_joins_what_the_phase_later_finds():
    edits = edits_between({"things": []}, {"things": [{"id": "a", "name": "Mine", "urls": []}]})
    later = {"things": [{"id": "a", "name": "Found", "urls": ["u"]}]}
    assert applied(later, edits) == {"things": [{"id": "a", "name": "Mine", "urls": ["u"]}]}


def test_a_derived_value_is_no_edit():
    assert edits_between({"derived": 1}, {"derived": 2}) == []
