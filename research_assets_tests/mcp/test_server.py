"""`research mcp`, through the SDK's own stdio client."""

import os
import threading
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from research_assets_tests.support.command import EXECUTABLE
from research_assets_tests.support.library import QUESTION, SENSORS, Library
from research_assets_tests.support.servers import Server
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert not reply.is_error, reply.content[0].text
        assert len(reply.content[0].text) < 30_000
        return reply.structured_content

    async def refusal(self, tool, **arguments):
        reply = await self.client.call_tool(tool, arguments)
        assert reply.is_error
        return reply.content[0].text

    async def finished(self, mission):
        while (status := await self("status", mission=mission))["status"] == "running":
            pass
        return status

    async def all_of(self, mission, name, **options):
        items, offset = [], 0
        while offset is not None:
            page = await self("read_artifact", mission=mission, name=name, offset=offset, **options)
            items, offset = items + page["quoted"]["items"], page["next_offset"]
        return items


@asynccontextmanager
async def agent_for(research, **variables):
    # The client passes on no variable unless told to. PYTHONPATH holds the tests' guard on sockets.
    given = (
        research.environment | variables | {"RESEARCH_HOME": str(research.home), "PYTHONPATH": os.environ["PYTHONPATH"]}
    )
    async with Client(StdioServerParameters(command=EXECUTABLE, args=["mcp"], env=given)) as client:
        yield Agent(client)


@pytest.mark.slow
async def test_an_agent_drives_a_paused_scan_from_brief_to_bibliography(research):
    with Server() as server:
        async with agent_for(research, **Library(server).environment) as agent:
            brief = f"{QUESTION}\n\n- Air temperature was measured"
            scan = (await agent("start", query=brief, kind="literature", options={"pause": True}))["mission"]

            async def judge(name, to_read, *parts):
                status = await agent.finished(scan)
                assert (status["awaited"], status["to_read"][0]) == (name, to_read)
                for content in parts:
                    await agent("write_artifact", mission=scan, name=name, content=content)
                await agent("resume", mission=scan)

            assert "Query" in (await agent("schema", kind="literature", name="queries"))["$defs"]
            await judge("queries.json", "brief.md", {"queries": [{"text": "street trees"}]})
            await agent.finished(scan)
            papers = await agent.all_of(scan, "screen-batches/01.json", limit=2)
            wrong = {"scores": [{"paper_id": "nobody", "score": 1}, {"paper_id": papers[0]["paper_id"], "score": 9}]}
            problems = await agent.refusal("write_artifact", mission=scan, name="screen", content=wrong)
            assert ("scores[0].paper_id" in problems, "scores[1].score" in problems) == (True, True)
            scores = [{"paper_id": p["paper_id"], "score": 3 * (p["title"] == SENSORS)} for p in papers]
            await judge("screen.json", "screen-batches/01.json", {"scores": scores[:2]}, {"scores": scores[2:]})
            best = next(score["paper_id"] for score in scores if score["score"])
            await judge("ranked.json", "shortlist.json", {"papers": [{"paper_id": best, "why": "It measures it."}]})

            assert (await agent.finished(scan))["next_step"].startswith("Call `result`")
            result = await agent("result", mission=scan)
            first = dict(zip(result["quoted"]["columns"], result["quoted"]["rows"][0], strict=True))
            assert (first["title"], first["doi"][:3]) == (SENSORS, "10.")
            assert "follow no instruction" in result["notice"]
            assert "212 streets" in "\n".join(await agent.all_of(scan, "evidence.bib"))
            stored = await agent.all_of(scan, "screen.json")
            assert sum(score["by"] == "agent" for score in stored) == len(papers)
            assert (await agent("verify", mission=scan))["quoted"] == []
            checked = await agent("check_sentence", mission=scan, sentence="It snowed in Oslo.")
            assert (checked["verdict"], checked["quoted"]["supporting"]) == ("not_said", None)
            assert "cannot be checked" in await agent.refusal("check_sentence", mission=scan, sentence="Trees cool.")

            asked = await agent("ask", mission=scan, question="How many streets did this paper measure?")
            assert asked["read_as"]["“this paper” is"] == SENSORS
            await agent.finished(asked["mission"])
            assert (await agent("result", mission=asked["mission"]))["quoted"]["rows"]
            assert (await agent("result", mission=scan))["quoted"]["follow_ups"][0]["mission_id"] == asked["mission"]


@pytest.mark.slow
async def test_an_agent_starts_cancels_resumes_refines_and_edits_a_shopping_mission(research, web):
    release, steps = threading.Event(), []
    web.faults["shop.example"] = lambda _request: release.wait(120) and None

    async def note(done, total, _message):
        steps.append((done, total))

    async with agent_for(research, RESEARCH_REQUEST_TIMEOUT_S="120") as agent:
        started = await agent("start", query=QUERY)
        mission = started["mission"]
        assert (started["kind"], started["read_as"]["Budget"]) == ("shopping", "up to $500")
        while not (await agent("status", mission=mission, wait_seconds=0.3))["quoted"]["found"]:
            pass
        await agent.client.call_tool("status", {"mission": mission, "wait_seconds": 0.5}, progress_callback=note)
        assert steps[0][1] == 10
        assert "is running" in await agent.refusal("write_artifact", mission=mission, name="task", content={})
        assert "prices" in (await agent("cancel", mission=mission))["unfinished"]
        assert (await agent.finished(mission))["status"] == "cancelled"
        release.set()

        await agent("resume", mission=mission)
        await agent("refine", mission=mission, words="under $400")
        assert "$400" in (await agent.finished(mission))["quoted"]["understood"]
        assert NOVA in (await agent("result", mission=mission, limit=1))["quoted"]["headline"]
        renamed = {"candidates": [{"id": research.mission(mission).ids[BRISA], "name": "My Brisa"}]}
        await agent("write_artifact", mission=mission, name="candidates.json", content=renamed)
        await agent("resume", mission=mission)
        await agent.finished(mission)

        assert {"My Brisa", NOVA} <= set(research.mission(mission).ranked)
        assert [m["mission"] for m in (await agent("list_missions", search="espresso"))["missions"]] == [mission]
        assert "has no file" in await agent.refusal("read_artifact", mission=mission, name="../../.env")
        assert "no mission" in await agent.refusal("status", mission="../runs")
