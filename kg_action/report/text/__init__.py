"""Turn a report into Markdown."""
