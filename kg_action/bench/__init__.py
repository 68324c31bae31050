"""The mechanical benchmark: what the graph's answers cost in tokens, beside what grep's cost."""
