"""A real MCP client, talking to the real command."""

import os
import sys

from mcp import Client, StdioServerParameters


def connect(*options, cwd=None):
    arguments = ["-P", "-m", "kg_action", "serve", *map(str, options)]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=cwd, env=dict(os.environ)))


async def call(client, tool, **arguments):
    """The text, once it is known to be all that the client received."""
    result = await client.call_tool(tool, arguments)
    assert result.structured_content is None
    [content] = result.content
    assert result.is_error == content.text.startswith("error: "), content.text
    return content.text
