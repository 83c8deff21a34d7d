import pytest

from research_assets_tests.mcp.test_server import agent_for

pytestmark = [pytest.mark.anyio, pytest.mark.slow]
KEPT = "How long are backups kept?"


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def test_an_agent_adds_corrects_and_removes_a_column(research):
    async with agent_for(research) as agent:
        mission = (await agent("start", kind="answers", demo=True))["mission"]

        async def after(tool, **arguments):
            await agent(tool, mission=mission, **arguments)
            assert (await agent.finished(mission))["quoted"]["error"] == ""
            return (await agent("result", mission=mission))["quoted"]

        await agent.finished(mission)
        added = await after("add_column", question=KEPT)
        assert added["columns"][:3] == ["document", "url", KEPT]
        cell = {"column": KEPT, "row": added["rows"][0][0]}
        assert (await after("correct_cell", **cell, value="a year"))["rows"][0][2] == "a year"
        assert (await after("correct_cell", **cell, value=None))["rows"] == added["rows"]
        assert "fits no column" in await agent.refusal("remove_column", mission=mission, column="colour")
        assert KEPT not in (await after("remove_column", column=KEPT))["columns"]
