"""Java: reading its syntax, and resolving its names."""

# Rises whenever the same sources would give another graph. tests/test_revision.py holds us to it.
EXTRACTOR_REVISION = 1
