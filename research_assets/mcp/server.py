"""Serves the tools on stdio."""

import inspect
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from research_assets import __version__
from research_assets.errors import ResearchError
from research_assets.mcp.remedies import with_tools
from research_assets.mcp.replies import QUOTED
from research_assets.mcp.tools import Tools
from research_assets.service.background import Runner

_INSTRUCTIONS = (
    "Researches what to buy, scans the literature, and answers from documents and databases, with a stored source "
    f"for every figure. Call `start`, then `status` until it ends, then `result`. `ask` goes on from there. "
    f"{QUOTED}"
)
_RUNS = {"start", "ask", "resume", "refine"}
_UNREPEATABLE = {*_RUNS, "write_artifact"}
_REPLACING = {*_UNREPEATABLE, "correct_cell", "remove_column"}
_WRITING = {*_REPLACING, "add_column", "cancel"}
# A change of columns is a run too, and checking a sentence may download the judge.
_ONLINE = {*_RUNS, "add_column", "correct_cell", "remove_column", "check_sentence"}


class _Server(MCPServer[Any]):
    async def call_tool(self, *arguments: Any, **named: Any) -> Any:
        """The SDK hides the message of any error but its own."""
        try:
            return await super().call_tool(*arguments, **named)
        except ToolError as error:
            if isinstance(error.__cause__, ResearchError):
                raise ToolError(f"{error}: {with_tools(str(error.__cause__))}") from None
            raise


def serve(runner: Runner) -> None:
    server = _Server("research-assets", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(runner)
    for name in (name for name in vars(Tools) if not name.startswith("_")):
        hints = ToolAnnotations(
            read_only_hint=name not in _WRITING,
            destructive_hint=name in _REPLACING,
            idempotent_hint=name not in _UNREPEATABLE,
            open_world_hint=name in _ONLINE,
        )
        tool = getattr(tools, name)
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=hints)
    server.run("stdio")
