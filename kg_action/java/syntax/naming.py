"""Name a top-level class."""

import re


def top_level_name(declared: str, path: str) -> str:
    """Return the declared name or, for the class of a compact source file, a name made from the path."""
    return declared or re.sub(r"[^\w$]", "_", path.rpartition("/")[2].removesuffix(".java")) or "_"
