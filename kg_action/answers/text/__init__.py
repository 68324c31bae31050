"""Turn an answer into text."""
