"""The live benchmark (experimental): run a headless coding agent with and without the graph, and compare."""
