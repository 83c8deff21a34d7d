import pytest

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


@pytest.mark.parametrize(("mug", "heading"), [("", "note"), ("Blue Mug,3,Cups\n", "category")])
def test_a_row_is_left_out_only_if_it_is_of_another_kind(research, mug, heading):
    filed = "Kettles" if mug else ""
    rows = f"Orla Kettle,30,{filed}\nPico Kettle,25,{filed}\nVell TK3 with display,12,\nPico Toaster,9,\n{mug}"
    (research.home / "list.csv").write_text(f"name,price,{heading}\n{rows}")
    mission = research.run("cheapest kettle", "--in", "list.csv")

    assert mission.ranked == ["Vell TK3 with display", "Pico Kettle", "Orla Kettle"]
    assert "The kind of Vell TK3" in mission.report


def test_a_catalogues_names_leave_the_machine_only_on_request(research, web):
    YouTube(web.proxy)
    (research.home / "list.csv").write_text("name,price\nZorblat Kettle,20\nQuenby Kettle,30\n")

    def hosts_told():
        return {request.host for request in web.proxy.requests if "zorblat" in str(vars(request)).lower()}

    with Server() as server:
        model = CompatibleModel(server, {})
        # Ollama passes the prompts of such a model on.
        research.environment |= model.environment | {"RESEARCH_LLM_MODEL": "big:cloud", "RESEARCH_YOUTUBE": "true"}
        mission = research.run("kettle", "--in", "list.csv")
        assert (hosts_told(), model.asked) == (set(), [])
        assert "share_local=true" in mission.report
        assert "partial" not in mission.states.values()

        research("resume", mission.id, "--set", "share_local=true")
        assert "www.youtube.com" in hosts_told()
        assert len(hosts_told()) > 1
        assert model.asked
