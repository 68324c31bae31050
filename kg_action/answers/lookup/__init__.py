"""Find what a request names: a symbol in any spelling, or a graph file."""
