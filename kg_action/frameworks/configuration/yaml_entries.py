"""Flatten YAML into dotted keys, as Spring does. Aliases share what they name, so only the flattening needs a bound."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from kg_action.frameworks.configuration.files import Entry, Malformed

# Maven replaces `@project.version@` before anything reads the file, and no plain scalar may start like that.
_FILTERED = re.compile(r"(?<![^\s\[,])@(?=[\w.-]+@)")
_DEEPEST = 100
_STEPS_FOR_ALIASES = 20_000  # This many are allowed beyond one for each character.
_LONGEST_KEY = 1000
_MERGE = "<<"


class _Node(NamedTuple):
    line: int
    value: str = ""
    items: "list[_Node] | None" = None  # A mapping has its keys and values in turn.
    is_mapping: bool = False


def yaml_documents(text: str) -> list[list[Entry]]:
    try:
        roots = _roots(_FILTERED.sub("_", text))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Malformed(f"malformed YAML at line {mark.line + 1}" if mark else "not YAML text") from None
    flattening = _Flattening(len(text) + _STEPS_FOR_ALIASES)
    return [list(flattening.entries(root, "", root.line, 0)) for root in roots if root.is_mapping]


def _roots(text: str) -> list[_Node]:
    """The library's own composer recurses without a limit."""
    roots: list[_Node] = []
    around, anchors = [roots], dict[str | None, _Node]()
    for event in yaml.parse(text, yaml.CSafeLoader):
        line = event.start_mark.line + 1 if event.start_mark else 0
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Malformed(f"malformed YAML at line {line}")
            around[-1].append(anchors[event.anchor])
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = _Node(line, event.value)
            around[-1].append(anchors[event.anchor])
        elif isinstance(event, yaml.CollectionStartEvent):
            items: list[_Node] = []
            anchors[event.anchor] = _Node(line, "", items, isinstance(event, yaml.MappingStartEvent))
            around[-1].append(anchors[event.anchor])
            around.append(items)
        elif isinstance(event, yaml.CollectionEndEvent):
            around.pop()
        if len(around) > _DEEPEST:
            raise Malformed(f"nested more than {_DEEPEST} levels deep")
    return roots


class _Flattening:
    def __init__(self, steps: int) -> None:
        self._steps = steps

    def entries(self, node: _Node, key: str, line: int, depth: int) -> Iterator[Entry]:
        self._step(depth, len(node.value) // _LONGEST_KEY + len(key) // _LONGEST_KEY * _LONGEST_KEY)
        if not node.items:
            yield Entry(key, line, node.value)
        elif node.is_mapping:
            for name, (at, value) in self._pairs(node, depth).items():
                yield from self.entries(
                    value, f"{key}.{name}" if key and name[:1] != "[" else key + name, at, depth + 1
                )
        else:
            for position, item in enumerate(node.items):
                yield from self.entries(item, f"{key}[{position}]", line, depth + 1)

    def _pairs(self, mapping: _Node, depth: int) -> dict[str, tuple[int, _Node]]:
        """A mapping's own keys win over merged ones, and an earlier merged mapping over a later one."""
        items = mapping.items or []
        self._step(depth, len(items) // 2)
        pairs = [(name, value) for name, value in zip(items[::2], items[1::2], strict=False) if name.items is None]
        found: dict[str, tuple[int, _Node]] = {}
        for merged in (value for name, value in pairs if name.value == _MERGE):
            for each in [merged] if merged.is_mapping else merged.items or ():
                found = self._pairs(each, depth + 1) | found
                self._step(depth, len(found))
        return found | {name.value: (name.line, value) for name, value in pairs if name.value != _MERGE}

    def _step(self, depth: int, further: int) -> None:
        self._steps -= 1 + further
        if self._steps < 0 or depth > _DEEPEST:
            raise Malformed("YAML whose aliases expand too far")
