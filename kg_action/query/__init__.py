"""Questions about a graph: symbol look-up, traversals and the text of answers. Knows nothing of the MCP SDK."""
