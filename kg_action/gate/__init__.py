"""The freshness gate: judge a stored graph against its sources, say what differs, and rewrite it safely."""
