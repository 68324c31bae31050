"""Reduce each declaration's text to numbers that change with its tokens, and not with comments or layout."""

from collections import defaultdict
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import FIELD, TYPE_KINDS, Node
from kg_action.graph.references import USES
from kg_action.store.code_text import tokens_by_line

_Line = tuple[int, int]  # This is a line's hash, and the factor by which it shifts the hash of what comes before it.
_PRIME = 2**61 - 1
_BASE = 0x9E3779B97F4A7C15

# These annotations only describe code, to a reader or a checker. A wildcard import leaves just the simple name.
_DOCUMENTING = ("io.swagger.", "org.eclipse.microprofile.openapi.", "springfox.", "java.lang.SuppressWarnings")
_DOCUMENTING_NAMES = (
    *("Api", "ApiOperation", "ApiParam", "ApiModel", "ApiModelProperty", "ApiResponse", "ApiResponses"),
    *("ApiImplicitParam", "ApiImplicitParams", "Operation", "Schema"),
)
# One of these only adds a field, and changes nothing for the other members.
LOGGERS = ("lombok.extern.slf4j.", "lombok.extern.log4j.", "lombok.extern.java.", "lombok.extern.apachecommons.")


class Fingerprint(NamedTuple):
    """A type's text is what stands outside its members and fields."""

    text: int
    code: int  # This leaves out the annotations that only document.
    header: int  # This is the code up to the line of the name, which holds the annotations.


def fingerprints_in(view: View, path: str, nodes: list[Node]) -> dict[str, Fingerprint]:
    """The index knows lines and not columns, so declarations that share a line share its tokens."""
    tokens = _without(view, path, tokens_by_line(view.require_sources().text(path)), LOGGERS, ())
    code_tokens = without_documentation(view, path, tokens)
    text = list(map(_line, tokens))
    code = text if code_tokens is tokens else list(map(_line, code_tokens))
    written = sorted((node for node in nodes if not node.implicit), key=lambda node: node.first_line)
    inner = defaultdict(list)
    for node in written:
        inner[ids.declaring_type(node.id)].append(node)
    return {
        node.id: Fingerprint(
            _joined(_own_lines(node, inner[node.id], text)),
            _joined(_own_lines(node, inner[node.id], code)),
            _joined(code[node.first_line - 1 : node.line]),
        )
        for node in written
    }


def without_documentation(view: View, path: str, lines: list[list[str]]) -> list[list[str]]:
    """Drop the annotations that only document, with their arguments."""
    return _without(view, path, lines, _DOCUMENTING, _DOCUMENTING_NAMES)


def _without(
    view: View, path: str, lines: list[list[str]], prefixes: tuple[str, ...], simple_names: tuple[str, ...]
) -> list[list[str]]:
    table = view.index.files.reference_tables([path])[0]
    targets = (each for each in table.by_target if each.startswith(prefixes) or each in simple_names)
    names = {ids.type_name(each) for each in targets if any(binding.use == USES for binding, _ in table.to(each))}
    if not names:
        return lines
    placed = [(number, token) for number, line in enumerate(lines) for token in line]
    tokens = [token for _, token in placed] + ["", ""]
    kept: list[list[str]] = [[] for _ in lines]
    position = 0
    while position < len(placed):
        if (end := _end_of_annotation(tokens, position, names)) is not None:
            position = end
        else:
            kept[placed[position][0]].append(tokens[position])
            position += 1
    return kept


def _end_of_annotation(tokens: list[str], start: int, names: set[str]) -> int | None:
    if tokens[start] != "@":
        return None
    position = start + 2
    while tokens[position] == "." and tokens[position + 1]:
        position += 2
    if tokens[position - 1] not in names:
        return None
    depth = 0
    while tokens[position] and (depth or (tokens[position] == "(" and tokens[position - 1] != ")")):
        depth += (tokens[position] == "(") - (tokens[position] == ")")
        position += 1
    return position


def _own_lines(node: Node, parts: list[Node], lines: list[_Line]) -> list[_Line]:
    if node.kind not in TYPE_KINDS:
        return lines[node.first_line - 1 : node.last_line]
    # An anonymous class has no header of its own, and its line belongs to the member around it.
    position = node.first_line if node.name.startswith("new ") else node.line + 1
    own = lines[node.first_line - 1 : position - 1]
    for part in parts:
        own += lines[position - 1 : part.first_line - 1]
        position = max(position, part.last_line + 1)
    # An enum's constants and their order are what `values()` returns.
    constants = [part.name for part in parts if part.kind == FIELD and part.is_static] if node.kind == "enum" else []
    return [*own, *lines[position - 1 : node.last_line], _line(constants)]


def _joined(lines: list[_Line]) -> int:
    """Join lines into a number that depends on their tokens alone, and not on where the lines break."""
    whole = 0
    for value, scale in lines:
        whole = (whole * scale + value) % _PRIME
    return whole


def _line(tokens: list[str]) -> _Line:
    """Reduce a line to a polynomial hash, so that one long line is read once however many declarations share it."""
    return _joined([(hash(token), _BASE) for token in tokens]), pow(_BASE, len(tokens), _PRIME)
