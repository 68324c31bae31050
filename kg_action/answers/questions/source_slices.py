"""Cut out the source that an answer shows."""

import re
import textwrap
from collections.abc import Callable
from itertools import pairwise

from kg_action.analysis.documentation import is_documenting, written_annotations
from kg_action.analysis.view import View
from kg_action.answers.answer import Slice
from kg_action.graph import ids
from kg_action.graph.description import Annotation, fields_in
from kg_action.graph.model import FIELD, Node
from kg_action.graph.references import PROJECT, READS
from kg_action.wording import listed

SLICE_LINES = 40
_LONGEST_LINE = 200
_CONSTANTS_SHOWN = 5
_LONGEST_VALUE = 80
_KEY = re.compile(r"\$\{([\w.-]+)[:}]")
_NAMING = ("PathVariable", "RequestParam", "PathParam", "QueryParam")


def read_declaration(view: View, node: Node, most_lines: int = SLICE_LINES) -> tuple[Slice | None, str | None]:
    if view.sources is None or not node.line:
        return None, None
    lines = view.sources.lines(node.file)
    if node.implicit:
        return Slice(node.line, tidied(lines[node.line - 1 : node.line]), 0), None
    # Many annotations must not push the name out of the slice.
    first = node.first_line if node.line - node.first_line < SLICE_LINES // 2 else node.line
    declaration = lines[first - 1 : node.last_line]
    described = view.store.described(node.id)
    skipped = lines_of_annotations(node, described.annotations, only_documents)
    source = Slice(first, tidied(declaration[:most_lines]), len(declaration[most_lines:]), skipped)
    return source, described.signature or None


def lines_of_annotations(
    node: Node, annotations: list[Annotation], is_wanted: Callable[[Annotation], bool]
) -> frozenset[int]:
    """An annotation is taken to run up to the line of the next one, or of the name."""
    starts = sorted({node.line, *(each.line for each in annotations)})
    others = {node.line, *(each.line for each in annotations if not is_wanted(each))}
    return frozenset(line for start, end in pairwise(starts) if start not in others for line in range(start, end))


def only_documents(annotation: Annotation) -> bool:
    """A project may have its own annotation of the same name as Swagger's."""
    return is_documenting(annotation) or is_documenting(annotation._replace(type=ids.type_name(annotation.type)))


def tidied(lines: list[str]) -> list[str]:
    lines = textwrap.dedent("\n".join(line.expandtabs(2).rstrip() for line in lines)).split("\n")
    return [
        line
        if len(line) <= _LONGEST_LINE
        else f"{line[:_LONGEST_LINE]}... ({len(line) - _LONGEST_LINE:,} more in the file)"
        for line in lines
    ]


def constants_read_by(view: View, member: Node) -> list[str]:
    """Give the values of the constants that a method reads, as they are written, and of those that they name."""
    store, found, lines = view.store, [member], list[str]()
    documenting = (
        each
        for _, each in written_annotations(store.described(member.id))
        if only_documents(each) or each.type.endswith(_NAMING)
    )
    unwanted = {field for each in documenting for field in fields_in(each)}
    for node in found:
        own = store.node(ids.initializer_of(node.id)) if node.kind == FIELD else node
        read = (
            store.node(each.target) for each in store.bindings_in(own) if each.use == READS and each.origin == PROJECT
        )
        found += [
            each
            for each in read
            if each.is_static and each.name.isupper() and each not in found and each.id not in unwanted
        ][: _CONSTANTS_SHOWN + 1 - len(found)]
        if node is not member and node.line and not node.implicit:
            text = " ".join(view.require_sources().lines(node.file)[node.line - 1 : node.last_line])
            if (value := text.partition("=")[2].strip().removesuffix(";")) and "Logger" not in text:
                lines.append(f"{node.name} = {textwrap.shorten(value, _LONGEST_VALUE, placeholder='...')}")
    return [f"Constants: {'; '.join(lines)}"] * bool(lines) + _keys_read_by(view, member)


def _keys_read_by(view: View, member: Node) -> list[str]:
    """Say where the keys of the `@Value` fields that a method reads are set. Their values stay out."""
    store, texts = view.store, list[str]()
    read = (each.target for each in store.bindings_in(member) if each.use == READS and store.declares(each.target))
    for field in map(store.node, dict.fromkeys(read)):
        marks = (each for each in store.described(field.id).annotations if ids.type_name(each.type) == "Value")
        for key in (key for each in marks for key in _KEY.findall(str(each.elements.get("value")))[:1]):
            places = view.wiring.keys.places_of(view.wiring.keys.asked(key))
            own = listed([f"{each.file}:{each.line}" for each in places if not view.is_test(each.file)], most=2)
            texts.append(f"{field.name} is property:{key}" + f", set at {own}" * bool(own))
    return [f"Keys: {listed(texts, '; ', _CONSTANTS_SHOWN)}"] * bool(texts)
