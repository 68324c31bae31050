"""Read and edit JSON that may have comments and trailing commas, as VS Code's files do.

Invariant: an edit drops no comment. One that would raises ValueError.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kg_action.adopt.yaml_text import Keys

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_REST_OF_LINE = re.compile(rf"(?:[ \t]|{_COMMENT})*+\r?\n")
_SPACE = re.compile(r"\s*")


class _Member(NamedTuple):
    key: str | None  # None stands for the whole document.
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    plain = _as_json(text)
    return json.loads(plain) if plain.strip() else {}


def with_value(text: str, keys: Keys, value: Any) -> str:
    """A new member goes first in its object, so that no other line needs a comma."""
    plain = _as_json(text)
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    step = indented[1] if indented else "  "
    if not plain.strip():
        return text + json.dumps({keys[0]: value}, indent=step, ensure_ascii=False) + "\n"
    parent = _find(plain, keys[:-1])
    siblings = {member.key: member for member in _members(plain, parent)}
    if old := siblings.get(str(keys[-1])):
        return _replace(text, old.value_start, old.end, json.dumps(value, ensure_ascii=False))
    inside, comma = parent.value_start + 1, "," * bool(siblings)
    line_end = _REST_OF_LINE.match(text, inside)
    if siblings and not line_end:
        return _replace(text, inside, inside, json.dumps({keys[-1]: value}, ensure_ascii=False)[1:-1] + ", ")
    margin = _margin(text, parent.start)
    member = json.dumps({keys[-1]: value}, indent=step, ensure_ascii=False)[2:-2]
    lines = margin + member.replace("\n", f"\n{margin}") + f"{comma}\n"
    if line_end:
        return _replace(text, line_end.end(), line_end.end(), lines)
    return _replace(text, inside, inside, f"\n{lines}{margin}")


def without(text: str, keys: Keys) -> str:
    plain, bare = _as_json(text), _without_comments(text)
    parent, member = _find(plain, keys[:-1]), _find(plain, keys)
    after, before = _skip_space(bare, member.end), len(bare[: member.start].rstrip()) - 1
    start, end = member.start, member.end
    if bare[after] == ",":
        text = _replace(text, after, after + 1, "")
    elif bare[before] == ",":
        text, start, end = _replace(text, before, before + 1, ""), start - 1, end - 1
    inside, closing = parent.value_start + 1, parent.end - 1 - (len(bare) - len(text))
    if not (text[inside:start] + text[end:closing]).strip():
        return _replace(text, inside, closing, "")
    line_start = text.rfind("\n", 0, start) + 1
    rest = text[end : text.index("\n", end) + 1]
    if not (text[line_start:start] + rest).strip():
        return _replace(text, line_start, end + len(rest), "")
    return _replace(text, start, end + rest.startswith(" "), "")


def _replace(text: str, start: int, end: int, new: str) -> str:
    if _without_comments(old := text[start:end]) != old:
        raise ValueError(old)
    return text[:start] + new + text[end:]


def _find(plain: str, keys: Keys) -> _Member:
    start = _skip_space(plain, 0)
    found = _Member(None, start, start, len(plain.rstrip()))
    for key in keys:
        found = {member.key: member for member in _members(plain, found)}[str(key)]
    return found


def _members(plain: str, parent: _Member) -> Iterator[_Member]:
    decoder = json.JSONDecoder()
    start = _skip_space(plain, parent.value_start + 1)
    while start < parent.end - 1:
        key, key_end = decoder.raw_decode(plain, start)
        value_start = _skip_space(plain, plain.index(":", key_end) + 1)
        _, end = decoder.raw_decode(plain, value_start)
        yield _Member(key, start, value_start, end)
        start = _skip_space(plain, _skip_space(plain, end) + 1)


def _as_json(text: str) -> str:
    """Plain JSON in which every value is where it was, so that positions hold for both."""
    return _blanked(_without_comments(text), r",(?=\s*[\]}])")


def _without_comments(text: str) -> str:
    return _blanked(text, _COMMENT)


def _blanked(text: str, pattern: str) -> str:
    """Put spaces for each match that is outside strings."""
    return re.sub(f"({_STRING})|{pattern}", lambda match: match[1] or re.sub(".", " ", match[0]), text)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
