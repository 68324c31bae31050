"""Speak MCP on standard input and output."""

import asyncio
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import ServerMessageMetadata

from kg_action import __version__
from kg_action.answers.tools import INSTRUCTIONS, tool_list
from kg_action.errors import UserError
from kg_action.server.replies import failure, not_ready
from kg_action.server.roots import Whereabouts
from kg_action.server.session import Session
from kg_action.server.waiting import wait_for_reply

_ROOTS = "roots"
_ROOTS_SECONDS = 10
_FIRST_WITHOUT_REQUESTS = "2026-07-28"  # From this version on, a server asks by having the client repeat its call.


async def serve(session: Session, whereabouts: Whereabouts, wait_seconds: float) -> None:
    """Serve until the client leaves. Each call gets a reply within `wait_seconds`, if only to ask again."""

    # The SDK's low-level server, because generated schemas would double what the tools cost in every request.
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        # Clients ask this last in starting up. Any earlier, a build would compete with the handshake for the cores.
        if not whereabouts.is_outside():
            session.warm_up()
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tool_list()])

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        deadline = asyncio.get_running_loop().time() + wait_seconds
        try:
            if whereabouts.is_outside():
                async with asyncio.timeout_at(deadline):
                    if (roots := await _roots_of_client(context, call)) is None:
                        return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()})
                    session.move_to(await asyncio.to_thread(whereabouts.folder_among, roots))
            asked = session.call(call.name, call.arguments or {})
            # The SDK cancels this task when the client cancels, and reports progress only to a client that asked.
            reply = await wait_for_reply(session, asked, deadline, context.session.report_progress)
        except TimeoutError:
            reply = not_ready("the server is still looking for the project")
        except UserError as error:
            reply = failure(error)
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.is_error)

    server = Server(
        "kg-action", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _roots_of_client(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> list[str] | None:
    """None means that the client has yet to be asked, and to repeat its call with the answer."""
    capabilities = context.session.client_capabilities
    if capabilities is None or capabilities.roots is None:
        return []
    if context.protocol_version >= _FIRST_WITHOUT_REQUESTS:
        answer: object = (call.input_responses or {}).get(_ROOTS)
    else:
        related = ServerMessageMetadata(related_request_id=context.request_id)
        try:
            answer = await context.session.send_request(
                types.ListRootsRequest(), types.ListRootsResult, _ROOTS_SECONDS, related
            )
        except MCPError:
            return []
    return [str(root.uri) for root in answer.roots] if isinstance(answer, types.ListRootsResult) else None
