import re


def top_level_name(declared: str, path: str) -> str:
    """The class of a compact source file is named after the file."""
    return declared or re.sub(r"[^\w$]", "_", path.rpartition("/")[2].removesuffix(".java")) or "_"
