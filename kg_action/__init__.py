"""A Java call graph with no build. Every module is private: docs/compatibility.md lists what is public."""

__version__ = "0.3.0"
