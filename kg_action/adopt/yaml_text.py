"""Change YAML in place. A parser finds the spot and the text is spliced, so comments and layout survive."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kg_action.errors import UserError

Keys = Sequence[str | int]  # The way from a document's top to one of its values.


def parse(text: str, name: str) -> Node | None:
    try:
        node: Node | None = yaml.compose(text, yaml.SafeLoader)
        yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise UserError(f"{name} is not valid YAML{place}: {problem}", "correct it, then run init again") from error
    return node


def child(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def items(node: Node | None) -> list[Node]:
    return list(node.value) if isinstance(node, SequenceNode) else []


def scalar(node: Node | None) -> str:
    return str(node.value) if isinstance(node, ScalarNode) else ""


def quoted(value: str) -> str:
    """The value as a scalar that reads back as the same string, in block and in flow style."""
    if re.fullmatch(r"\w[\w ./@+-]*|https://[\w./:-]+\w", value, re.ASCII) and yaml.safe_load(value) == value:
        return value
    return "'" + value.replace("'", "''") + "'" if value.isprintable() else json.dumps(value)


def replace(text: str, node: Node, value: str) -> str:
    old = text[node.start_mark.index : node.end_mark.index]
    anchor = re.match(r"&\S+\s+", old)
    line_ends = old[len(old.rstrip()) :]  # A block scalar ends after its last line.
    return _splice(text, node.start_mark.index, node.end_mark.index, (anchor[0] if anchor else "") + value + line_ends)


def node_at(text: str, keys: Keys) -> Node | None:
    node = parse(text, "the file")
    for key in keys:
        node = child(node, key) if isinstance(key, str) else items(node)[key]
    return node


def with_value(text: str, keys: Keys, value: Any) -> str:
    """Set one key of a mapping that exists, or of an empty document."""
    mapping, key = node_at(text, keys[:-1]), str(keys[-1])
    if not isinstance(mapping, MappingNode):
        return f"{text}{_block({key: value})}\n"
    indent = "\n" + " " * (mapping.value[0][0] if mapping.value else mapping).start_mark.column
    spelt = f" {json.dumps(value)}" if mapping.flow_style else _after_key(value).replace("\n", indent)
    if old := child(mapping, key):
        if old.start_mark.index < old.end_mark.index:
            return replace(text, old, spelt.removeprefix(" "))
        end = _end_of_line(text, old.start_mark.index) if spelt.startswith("\n") else old.start_mark.index
        return _splice(text, end, end, spelt)
    if mapping.flow_style:
        return _added_in_flow(text, mapping, f"{json.dumps(key)}:{spelt}")
    first_key, first_value = mapping.value[0]
    if "\n" in spelt:
        end = _end_of_content(text, mapping)
    elif isinstance(first_value, ScalarNode) and first_value.end_mark.line == first_key.start_mark.line:
        end = _end_of_line(text, first_value.end_mark.index)
    else:  # One line is easier to see above a long entry than below it.
        return _splice(text, first_key.start_mark.index, first_key.start_mark.index, f"{key}:{spelt}{indent}")
    return _splice(text, end, end, f"{indent}{key}:{spelt}")


def with_item(text: str, keys: Keys, item: Any) -> str:
    sequence = node_at(text, keys)
    if not isinstance(sequence, SequenceNode):
        raise TypeError(keys)
    if sequence.flow_style:
        return _added_in_flow(text, sequence, quoted(item) if isinstance(item, str) else json.dumps(item))
    first = sequence.value[0].start_mark
    lead = text[first.index - first.column : first.index]
    if not re.fullmatch(r" *- +", lead):
        lead = " " * sequence.start_mark.column + "- "
    end = _end_of_content(text, sequence)
    return _splice(text, end, end, "\n" + lead + _block(item).replace("\n", "\n" + " " * len(lead)))


def without(text: str, keys: Keys) -> str:
    """Remove one entry of a mapping or one item of a list."""
    parent = node_at(text, keys[:-1])
    entries = _entries(parent)
    place = keys[-1] if isinstance(keys[-1], int) else [scalar(first) for first, _ in entries].index(keys[-1])
    start, end = entries[place][0].start_mark.index, entries[place][1].end_mark.index
    if not isinstance(parent, MappingNode | SequenceNode):
        raise TypeError(keys)
    if parent.flow_style and place:
        return _splice(text, entries[place - 1][1].end_mark.index, end, "")
    if parent.flow_style:
        return _splice(text, start, entries[1][0].start_mark.index if entries[1:] else end, "")
    if isinstance(parent, SequenceNode):
        start = text.rindex("-", 0, start)
    line_start = text.rfind("\n", 0, start) + 1
    if text[line_start:start].strip() and entries[1:]:  # It shares its line with the dash of a list's item.
        return _splice(text, start, entries[1][0].start_mark.index, "")
    text = _splice(text, line_start, _end_of_content(text, entries[place][1]) + 1, "")
    if entries[1:] or not keys[:-1]:
        return text
    return with_value(text, keys[:-1], [] if isinstance(parent, SequenceNode) else {})


def _entries(node: Node | None) -> list[tuple[Node, Node]]:
    """Give the first and the last node of each entry."""
    return list(node.value) if isinstance(node, MappingNode) else [(item, item) for item in items(node)]


def _added_in_flow(text: str, collection: Node, entry: str) -> str:
    end = _entries(collection)[-1][1].end_mark.index if collection.value else collection.end_mark.index - 1
    return _splice(text, end, end, (", " if collection.value else "") + entry)


def _block(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "\n".join(f"{key}:{_after_key(each)}" for key, each in value.items())
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "\n".join("- " + _block(each).replace("\n", "\n  ") for each in value)
    if isinstance(value, list):
        return f"[{', '.join(map(_block, value))}]"
    return quoted(value) if isinstance(value, str) else json.dumps(value)


def _after_key(value: Any) -> str:
    if isinstance(value, str) and "\n" in value:
        return f" |-\n{value}".replace("\n", "\n  ")
    is_nested = value and isinstance(value[0] if isinstance(value, list) else value, dict)
    return f"\n{_block(value)}".replace("\n", "\n  ") if is_nested else f" {_block(value)}"


def _end_of_content(text: str, block: Node) -> int:
    """The end of the last line that holds data. A block's own end mark lies beyond any comments that follow."""
    tokens = (token for token in yaml.scan(text, yaml.SafeLoader) if not isinstance(token, yaml.BlockEndToken))
    end = max(token.end_mark.index for token in tokens if token.start_mark.index < block.end_mark.index)
    return _end_of_line(text, len(text[:end].rstrip()))


def _end_of_line(text: str, index: int) -> int:
    end = text.find("\n", index)
    return len(text) if end < 0 else end


def _splice(text: str, start: int, end: int, addition: str) -> str:
    return text[:start] + addition + text[end:]
