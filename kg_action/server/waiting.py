"""Wait for a reply on a client's behalf: report progress, pass on a cancellation, and reply before it gives up."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count

from kg_action.server.replies import Reply
from kg_action.server.session import Session, ToolCall

_REPORT_SECONDS = 1.0

Report = Callable[[float, float | None, str], Awaitable[None]]  # It takes the progress, the total and a message.


async def wait_for_reply(session: Session, call: ToolCall, deadline: float, report: Report) -> Reply:
    """`deadline` is a time on the event loop's clock."""
    reply, now = asyncio.wrap_future(call), asyncio.get_running_loop().time
    # The protocol wants a number that only rises, and each phase counts its files anew. So the message has those.
    reports = count(1)
    try:
        while not call.done() and now() < deadline:
            await asyncio.wait([reply], timeout=min(_REPORT_SECONDS, deadline - now()))
            if not call.done():
                await report(next(reports), None, session.progress.describe(call.question))
        return call.result() if call.done() else session.put_off(call)
    finally:
        call.cancel()  # This does nothing to a call that has its reply.
