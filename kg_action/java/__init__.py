"""Java: reading its syntax, and resolving its names."""

# Rises whenever the same sources would give another graph. tests/graph/test_revision.py holds us to it.
EXTRACTOR_REVISION = 1

# The problem of a file that gives no nodes at all starts with these words.
NOT_READ = "not read: "
