"""The MCP server. It answers for the work tree as it is at each question."""
