"""Random edits to the head of one method or constructor, for broken_edits.py.

The edited head is well formed in itself: no edit makes a method both abstract and static, for example. The parser is
used directly, so that what kg-action overlooks can still be drawn.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

JAVA = Language(tree_sitter_java.language())
DECLARATIONS = """[(method_declaration) (annotation_type_element_declaration)
    (constructor_declaration) (compact_constructor_declaration)] @declaration"""
TYPES = ("int", "long", "boolean", "String", "CharSequence", "Object")
CHECKED_EXCEPTIONS = ("java.io.IOException", "java.util.concurrent.TimeoutException")
NARROWER = {"public": ("protected", "", "private"), "protected": ("", "private"), "": ("private",), "private": ()}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    kind: str
    path: str
    source: bytes  # The whole file after the edit.
    line: int
    before: str
    after: str


def random_edits(sources: Mapping[str, bytes], random: Random) -> Iterator[Edit]:
    """Draw a declaration, then a kind of edit that applies to it, then one way to make that edit, each uniformly."""
    declarations = [(path, each) for path in sorted(sources) for each in declarations_in(sources[path])]
    while declarations:
        path, declaration = random.choice(declarations)
        ways = {kind: found for kind, find in KINDS.items() if (found := list(find(declaration)))}
        kind = random.choice(list(ways))
        start, end, text = random.choice(ways[kind])
        old = sources[path]
        new = old[:start] + text.encode(errors="surrogateescape") + old[end:]
        # A removal starts at the annotations, which do not say what was removed.
        shown = declaration.child_by_field_name("name").start_byte if kind == "remove the method" else start
        after = {"remove the method": "", "add an abstract method": text.strip()}.get(kind, line_at(new, start))
        yield Edit(kind, path, new, old.count(b"\n", 0, shown) + 1, line_at(old, shown), after)


def declarations_in(source: bytes) -> list[Node]:
    captures = QueryCursor(Query(JAVA, DECLARATIONS)).captures(Parser(JAVA).parse(source).root_node)
    return sorted(captures.get("declaration", []), key=lambda node: node.start_byte)


def rename(method: Node) -> Iterator[Splice]:
    if method.child_by_field_name("type"):
        yield following(method.child_by_field_name("name"), "Renamed")


def add_parameter(method: Node) -> Iterator[Splice]:
    written, brackets = parameters(method), method.child_by_field_name("parameters")
    for added in TYPES if brackets else ():
        yield from (preceding(each, f"{added} addedParameter, ") for each in written)
        if not written or written[-1].type != "spread_parameter":
            yield preceding(brackets.children[-1], f"{', ' if written else ''}{added} addedParameter")


def remove_parameter(method: Node) -> Iterator[Splice]:
    written = parameters(method)
    for each, after in pairwise(written):
        yield Splice(each.start_byte, after.start_byte, "")
    if written:
        yield Splice(written[-2].end_byte if written[1:] else written[0].start_byte, written[-1].end_byte, "")


def change_parameter_type(method: Node) -> Iterator[Splice]:
    for old in map(type_of, parameters(method)):
        yield from (replacing(old, new) for new in TYPES if new != text_of(old))


def swap_parameters(method: Node) -> Iterator[Splice]:
    fixed = [each for each in parameters(method) if each.type != "spread_parameter"]
    for first, second in combinations(fixed, 2):
        if text_of(type_of(first)) != text_of(type_of(second)):
            between = method.text[first.end_byte - method.start_byte : second.start_byte - method.start_byte]
            swapped = second.text + between + first.text
            yield Splice(first.start_byte, second.end_byte, swapped.decode(errors="surrogateescape"))


def change_return_type(method: Node) -> Iterator[Splice]:
    if old := method.child_by_field_name("type"):
        yield from (replacing(old, new) for new in (*TYPES, "void") if new != text_of(old))


def narrow_visibility(method: Node) -> Iterator[Splice]:
    written = modifiers(method)
    old = next((each for each in NARROWER if each in written), "")
    if is_in_interface(method):
        if "default" in written and not old:
            yield replacing(written["default"], "private")
        elif "static" in written and old != "private":
            yield replacing(written[old], "private") if old else adding_modifier(method, "private")
    elif method.child_by_field_name("type") or method.parent.type != "enum_body_declarations":  # Private already.
        for new in NARROWER[old]:
            if new != "private" or "abstract" not in written:
                yield replacing(written[old], new) if old else adding_modifier(method, new)


def toggle_static(method: Node) -> Iterator[Splice]:
    written = modifiers(method)
    if "static" in written:
        yield replacing(written["static"], "default" if is_in_interface(method) and "private" not in written else "")
    elif "default" in written:
        yield replacing(written["default"], "static")
    elif method.type == "method_declaration" and (method.child_by_field_name("body") or "native" in written):
        yield adding_modifier(method, "static")


def add_checked_exception(method: Node) -> Iterator[Splice]:
    brackets, clause = method.child_by_field_name("parameters"), child(method, "throws")
    for added in CHECKED_EXCEPTIONS if brackets else ():
        if not clause:
            yield following(method.child_by_field_name("dimensions") or brackets, f" throws {added}")
        elif added.rpartition(".")[2] not in text_of(clause):
            yield following(clause, f", {added}")


def remove_method(method: Node) -> Iterator[Splice]:
    yield replacing(method, "")


def add_abstract_method(method: Node) -> Iterator[Splice]:
    if method.parent.type == "interface_body":
        yield following(method, "\n    void addedMethod();")
    elif "abstract" in modifiers(method.parent.parent) and method.parent.type == "class_body":
        yield following(method, "\n    public abstract void addedMethod();")


KINDS: dict[str, Callable[[Node], Iterator[Splice]]] = {
    "rename": rename,
    "add a parameter": add_parameter,
    "remove a parameter": remove_parameter,
    "change a parameter's type": change_parameter_type,
    "swap two parameters": swap_parameters,
    "change the return type": change_return_type,
    "narrow the visibility": narrow_visibility,
    "add or remove static": toggle_static,
    "add a checked exception": add_checked_exception,
    "remove the method": remove_method,
    "add an abstract method": add_abstract_method,
}


def parameters(method: Node) -> list[Node]:
    brackets = method.child_by_field_name("parameters")
    return (
        [each for each in brackets.children if each.type in ("formal_parameter", "spread_parameter")]
        if brackets
        else []
    )


def type_of(parameter: Node) -> Node:
    """The grammar gives the type of a variable-arity parameter no field name."""
    return next(each for each in parameter.named_children if each.type != "modifiers" and not each.is_extra)


def modifiers(declaration: Node) -> dict[str, Node]:
    written = child(declaration, "modifiers")
    return {each.type: each for each in written.children} if written else {}


def is_in_interface(method: Node) -> bool:
    return method.parent.type in ("interface_body", "annotation_type_body")


def child(node: Node, kind: str) -> Node | None:
    return next((each for each in node.children if each.type == kind), None)


def adding_modifier(method: Node, modifier: str) -> Splice:
    first = next(each for each in method.children if each.type != "modifiers" and not each.is_extra)
    return preceding(first, f"{modifier} ")


def replacing(node: Node, text: str) -> Splice:
    return Splice(node.start_byte, node.end_byte, text)


def preceding(node: Node, text: str) -> Splice:
    return Splice(node.start_byte, node.start_byte, text)


def following(node: Node, text: str) -> Splice:
    return Splice(node.end_byte, node.end_byte, text)


def text_of(node: Node) -> str:
    return node.text.decode(errors="replace")


def line_at(source: bytes, offset: int) -> str:
    return source[source.rfind(b"\n", 0, offset) + 1 :].partition(b"\n")[0].decode(errors="replace").strip()
