"""Change YAML in place. A parser finds the spot and the text is spliced, so comments and layout survive."""

import json
import re

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kg_action.errors import UserError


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
    if re.fullmatch(r"\w[\w./@+-]*|https://[\w./:-]+\w", value, re.ASCII) and yaml.safe_load(value) == value:
        return value
    return "'" + value.replace("'", "''") + "'" if value.isprintable() else json.dumps(value)


def replace(text: str, node: Node, value: str) -> str:
    old = text[node.start_mark.index : node.end_mark.index]
    anchor = re.match(r"&\S+\s+", old)
    line_ends = old[len(old.rstrip()) :]  # A block scalar ends after its last line.
    return _splice(text, node.start_mark.index, node.end_mark.index, (anchor[0] if anchor else "") + value + line_ends)


def add_key(text: str, mapping: MappingNode, key: str, value: str) -> str:
    """Add `key: value` after the mapping's first entry if that is a one-line scalar, and otherwise before it."""
    first_key, first_value = mapping.value[0]
    start, indent = first_key.start_mark.index, " " * first_key.start_mark.column
    if mapping.flow_style:
        return _splice(text, start, start, f"{key}: {value}, ")
    if isinstance(first_value, ScalarNode) and first_value.end_mark.line == first_key.start_mark.line:
        end = _end_of_line(text, first_value.end_mark.index)
        return _splice(text, end, end, f"\n{indent}{key}: {value}")
    return _splice(text, start, start, f"{key}: {value}\n{indent}")


def add_nested(text: str, keys: list[str], value: object) -> str:
    """Set a new value below these keys, adding those that are missing."""
    node = parse(text, "the file")
    while isinstance(inner := child(node, keys[0]), MappingNode) and inner.value:
        node, keys = inner, keys[1:]
    for key in reversed(keys):
        value = {key: value}
    block = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000).rstrip("\n")
    if not isinstance(node, MappingNode):
        return f"{text.rstrip()}\n{block}\n".lstrip("\n")
    if node.flow_style:
        end = node.value[-1][1].end_mark.index if node.value else node.end_mark.index - 1
        return _splice(text, end, end, (", " if node.value else "") + json.dumps(value)[1:-1])
    end, indent = _end_of_content(text, node), "\n" + " " * node.value[0][0].start_mark.column
    return _splice(text, end, end, indent + block.replace("\n", indent))


def append_item(text: str, sequence: SequenceNode, block: str) -> str:
    """Add the item written as `block`, a YAML mapping or scalar with no indentation."""
    if sequence.flow_style:
        end = sequence.value[-1].end_mark.index if sequence.value else sequence.end_mark.index - 1
        return _splice(text, end, end, (", " if sequence.value else "") + json.dumps(yaml.safe_load(block)))
    first = sequence.value[0].start_mark
    lead = text[first.index - first.column : first.index]
    if not re.fullmatch(r" *- +", lead):
        lead = " " * sequence.start_mark.column + "- "
    end = _end_of_content(text, sequence)
    return _splice(text, end, end, "\n" + lead + block.rstrip("\n").replace("\n", "\n" + " " * len(lead)))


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
