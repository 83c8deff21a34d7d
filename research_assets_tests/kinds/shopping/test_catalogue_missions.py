import pytest

from research_assets.kinds.shopping.phases.screening import rows_of_another_kind
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets_tests.support.local_models import real_model
from research_assets_tests.support.servers import Server
from research_assets_tests.support.services import CompatibleModel, YouTube


def test_every_row_is_compared_as_its_own_item(research):
    rows = "".join(f"Orla Kettle T{n},{90 - n / 4}\n" for n in range(150))
    sizes = "Pico Kettle 2-pack,31\nPico Kettle,18\nPico Kettle Red,19\nPico Toaster,9\nDescaler for kettles,3\n"
    (research.home / "list.csv").write_text(f"name,price\n{rows}{sizes}")
    mission = research.run("cheapest kettle", "--in", "list.csv", "--id", "kettles")

    assert mission.read("task")["config"]["sources"] == [str(research.home / "list.csv")]
    assert mission.pick == "Pico Kettle"
    assert [(name, mission.series(name)["current"]) for name in mission.ranked[:4]] == [
        ("Pico Kettle", 18),
        ("Pico Kettle Red", 19),
        ("Pico Kettle 2-pack", 31),
        ("Orla Kettle T149", 52.75),
    ]
    assert not mission.read("candidates")["partial"]
    assert "Prices without a currency in list.csv are taken to be in USD" in mission.report


@pytest.mark.parametrize(("heading", "kettles", "cups"), [("note", "", "for kettles"), ("category", "Kettles", "Cups")])
def test_no_row_is_picked_over_one_that_is_shown_to_be_of_the_kind(research, heading, kettles, cups):
    rows = f"Orla Kettle,30,{kettles}\nPico Kettle Steel,25,{kettles}\nKettle Descaler,2,{kettles}\nBlue Mug,3,{cups}\n"
    others = "Vell TK3 with display,12,\nPico Toaster,9,\nKettle Chips,1,\nKettlebell,8,\n"
    (research.home / "list.csv").write_text(f"name,price,{heading}\n{rows}{others}")
    mission = research.run("cheapest kettle", "--in", "list.csv")

    assert mission.ranked == ["Pico Kettle Steel", "Orla Kettle"]
    assert "Vell TK3" in mission.report.partition("The kind of")[2]


def test_a_row_of_no_known_kind_is_compared_if_no_other_fits(research):
    (research.home / "list.csv").write_text("name,price\nOrla Kettle,30\nVell TK3,12\n")

    assert research.run("kettle under $20", "--in", "list.csv").pick == "Vell TK3"


def test_a_row_that_names_another_thing_is_not_compared_though_no_row_shows_the_kind():
    real_model(JUDGE)
    things = ["Blue Mug", "Tea Towel", "Chopping Board", "Pico Toaster", "Steel Spoon"]
    names = [*things, "Vell TK3", "Orla One"]

    assert rows_of_another_kind(names, parse_query("cheapest kettle"), 3, LocalModels()) == set(things)


@pytest.mark.parametrize(("query", "name"), [("laptop", "Surface Go"), ("office chair", "Steelcase Leap")])
def test_a_models_name_is_not_taken_for_another_thing(query, name):
    real_model(JUDGE)

    assert rows_of_another_kind([name, "Desk Lamp"], parse_query(query), 3, LocalModels()) == {"Desk Lamp"}


def test_a_pick_from_a_catalogue_in_which_no_row_shows_the_kind_says_so(research):
    (research.home / "list.csv").write_text("name,price\nOrla One,30\nVell TK3,12\n")

    assert "does not say whether these are" in research.run("cheapest kettle", "--in", "list.csv").report


def test_a_catalogues_names_leave_the_machine_only_on_request(research, web):
    YouTube(web.proxy)
    (research.home / "list.csv").write_text("name,price\nZorblat Kettle,20\nQuenby Kettle,30\n")

    def hosts_told():
        return {request.host for request in web.proxy.requests if "zorblat" in str(vars(request)).lower()}

    with Server() as server:
        model = CompatibleModel(server, {})
        # Ollama passes the prompts of such a model on.
        model.MODEL = "big:cloud"
        research.environment |= model.environment | {"RESEARCH_LLM_MODEL": "big:cloud", "RESEARCH_YOUTUBE": "true"}
        mission = research.run("kettle", "--in", "list.csv")
        assert (hosts_told(), model.asked) == (set(), [])
        assert "share_local=true" in mission.report
        assert "partial" not in mission.states.values()

        research("resume", mission.id, "--set", "share_local=true")
        assert "www.youtube.com" in hosts_told()
        assert len(hosts_told()) > 1
        assert model.asked
