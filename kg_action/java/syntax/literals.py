"""Work out the value of a string literal or a text block (JLS 3.10.5 to 3.10.7)."""

import re

_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))", re.DOTALL)
_ESCAPED = {"b": "\b", "s": " ", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "\n": ""}


def string_value(written: str) -> str:
    is_block = written.startswith('"""')
    content = _without_indentation(written.removesuffix('"""')) if is_block else written[1:].removesuffix('"')
    return _ESCAPE.sub(_unescape, content) if "\\" in content else content


def _without_indentation(block: str) -> str:
    lines = block.split("\n")[1:]
    # The line of the closing quotes counts even when it is blank.
    significant = [line for line in lines if line.strip()] + lines[-1:]
    margin = min((len(line) - len(line.lstrip()) for line in significant), default=0)
    return "\n".join(line[margin:].rstrip() for line in lines)


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 8)) if match[1] else _ESCAPED.get(match[2], match[2])
