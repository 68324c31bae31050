"""A request goes in and an answer comes out, the same for a command and for an MCP tool."""
