"""Snapshot -> graph: workers, the cache, and what an edit invalidates."""
