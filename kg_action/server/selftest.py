"""Start the server as a client would, and ask it a question over MCP."""

import asyncio
import os
import sys
from collections.abc import Sequence

from mcp import Client, StdioServerParameters, types

from kg_action.analysis.names import unique_name
from kg_action.analysis.view import View
from kg_action.answers.tools import TOOLS
from kg_action.bench.questions import by_callers
from kg_action.errors import UserError
from kg_action.server.replies import Reply

_MINUTES = 10


async def selftest(options: Sequence[str], view: View) -> list[str]:
    """What was checked, a line each. `view` only supplies a symbol to ask about."""
    store = view.store
    declared = (node.id for path in store.paths for node in store.file(path).outline.nodes)
    chosen = next(by_callers(store), None) or next(declared, None)
    if chosen is None:
        raise UserError("the graph is empty, so there is nothing to ask", "check --repo, --graph and the settings")
    symbol = unique_name(store, chosen)

    arguments = ["-P", "-m", "kg_action", "serve", *options]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    try:
        async with asyncio.timeout(_MINUTES * 60), Client(server) as client:
            offered = [tool.name for tool in (await client.list_tools()).tools]
            results = {name: await _ask(client, name, tool.arguments_about(symbol)) for name, tool in TOOLS.items()}
    except TimeoutError:
        raise UserError(
            f"the server did not answer in {_MINUTES} minutes", "see what `kg-action extract` says"
        ) from None
    if offered != list(TOOLS):
        raise RuntimeError(f"the server offers the tools {offered}")

    report = [f"handshake: ok, {len(offered)} tools"]
    for tool, (text, is_error) in results.items():
        if is_error or not text:
            raise RuntimeError(f"{tool} failed for {symbol}: {text}")
        report.append(f"{tool}: ok, {text.splitlines()[0]}")
    return report


async def _ask(client: Client, tool: str, arguments: dict[str, str]) -> Reply:
    """Ask again for as long as the server says to."""
    while True:
        result = await client.call_tool(tool, arguments)
        text = "".join(part.text for part in result.content if isinstance(part, types.TextContent))
        if not (reply := Reply(text, result.is_error)).asks_to_wait:
            return reply
