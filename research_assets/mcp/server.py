"""Serves the tools on stdio."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from research_assets import __version__
from research_assets.errors import ResearchError
from research_assets.mcp.remedies import with_tools
from research_assets.mcp.replies import QUOTED
from research_assets.mcp.tools import HINTS, Tools
from research_assets.service.background import Runner

_INSTRUCTIONS = (
    "Researches what to buy, scans the literature, and answers from documents and databases, with a stored source "
    f"for every figure. Call `start`, then `status` until it ends, then `result`. `ask` goes on from there. "
    f"{QUOTED}"
)


def serve(runner: Runner) -> None:
    server = MCPServer("research-assets", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(runner)
    for name, hints in HINTS.items():
        function = getattr(tools, name)
        server.add_tool(_explained(function), description=inspect.getdoc(function), annotations=hints)
    server.run("stdio")


def _explained(tool: Callable[..., Any]) -> Callable[..., Any]:
    """The SDK hides the message of any error but its own."""

    @contextmanager
    def as_tool_error() -> Iterator[None]:
        try:
            yield
        except ResearchError as error:
            raise ToolError(with_tools(str(error))) from None

    @wraps(tool)
    async def awaited(*arguments: Any, **named: Any) -> Any:
        with as_tool_error():
            return await tool(*arguments, **named)

    return awaited if inspect.iscoroutinefunction(tool) else as_tool_error()(tool)
