"""Write JSON and TOML for files that people also edit."""

import json
import re
from collections.abc import Mapping, Sequence


def json_like(old_text: str, document: object) -> str:
    """The document, indented as the old text was."""
    indent = re.search(r"^[ \t]+", old_text, re.MULTILINE)
    return json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def toml_table(keys: Sequence[str], values: Mapping[str, object]) -> str:
    """For plain keys. TOML spells strings, booleans and lists of them as JSON does."""
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in values.items())
    return f"[{'.'.join(keys)}]\n{''.join(lines)}"
