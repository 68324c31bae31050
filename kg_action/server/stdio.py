"""Speak MCP on standard input and output."""

import asyncio
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from kg_action import __version__
from kg_action.query.tools import INSTRUCTIONS, tool_list
from kg_action.server.session import Session


async def serve(session: Session) -> None:
    # The SDK's low-level server, because generated schemas would double what the tools cost in every request.
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        # Clients ask this last in starting up. Any earlier, a build would compete with the handshake for the cores.
        session.warm_up()
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tool_list()])

    async def call_tool(_: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        reply = await asyncio.wrap_future(session.call(call.name, call.arguments or {}))
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.is_error)

    server = Server(
        "kg-action", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
