"""Short names for ids, as answers show them."""

from functools import lru_cache

from kg_action.frameworks.data_nodes import TABLE, is_data
from kg_action.graph import ids
from kg_action.graph.model import FIELD, FILE, INITIALIZER, METHOD, Node
from kg_action.store.store import Store


@lru_cache(maxsize=4096)  # The chains on a page have most of their steps in common.
def short_name(node_id: str) -> str:
    """Without the package: `Cart.Line#total(List)`."""
    if is_data(node_id):
        return node_id
    _, mark, rest = node_id.partition("#")
    return ids.qualified_name(node_id).removeprefix(ids.package_of(node_id) + ".") + mark + rest


def unique_name(store: Store, node_id: str) -> str:
    """A spelling that looks up this node and no other: the short name where that will do, or else the id."""
    outer, node = ids.named_type(node_id), store.node(node_id)
    if not store.declares(outer):
        return node_id
    if node.kind == FIELD and any(each.kind != INITIALIZER for each in store.named(node.name)):
        return f"{FIELD}:{node_id}"
    if ids.field_of_initializer(node_id) and not node.is_local and len(store.named(node.name)) > 1:
        return node_id  # A field may share its name with a method.
    short = short_name(outer)
    for namesake in (each for each in store.named(ids.type_name(outer)) if each.id != outer):
        if namesake.is_type and (namesake.is_local or f".{ids.qualified_name(namesake.id)}".endswith(f".{short}")):
            return node_id
        if namesake.kind == METHOD and outer == node_id:
            return node_id
    return short_name(node_id)


@lru_cache(maxsize=4096)  # A page is written twice: without abbreviations, and with them.
def name_in_file(node: Node, *, parameters: bool) -> str:
    """For a reader who has just seen the file's name: `Line.total`, or with parameters `Line.total(List)`."""
    if node.kind == FILE:
        return "(file)"
    if ids.is_place(node.id) or is_data(node.id):
        return node.name
    name = short_name(node.id)
    file_type = node.file.rpartition("/")[2].removesuffix(".java")
    if name.startswith((file_type + "#", file_type + ".")):
        name = name[len(file_type) + 1 :]
    return name.replace("#", ".") if parameters else without_parameters(name)


def without_parameters(name: str) -> str:
    first, *others = name.split("(")
    return (first + "".join(other.partition(")")[2] for other in others)).replace("#", ".")


def declared_at(node: Node) -> str:
    if is_data(node.id):
        return "Ask for its callers to see where it is " + (
            "mapped, read and written." if node.kind == TABLE else "set."
        )
    if not node.file:
        return f"{node.id} is declared outside the project." + (
            " Its overloads are merged." if ids.is_library_member(node.id) else ""
        )
    place = f"{node.file}:{node.line}" if node.line else node.file
    if ids.is_library_member(node.id):
        return f"Inherited by the type at {place}"
    return f"Generated from {place}" if node.implicit else f"Declared at {place}"


@lru_cache(maxsize=4096)
def plain_name(node_id: str) -> str:
    """Without the package and the parameters: `Cart.Line.total`."""
    return without_parameters(short_name(node_id))
