"""Short names for ids, as answers show them."""

from kg_action.graph import ids
from kg_action.graph.model import TYPE_KINDS, Node
from kg_action.query.index import GraphIndex


def short_name(node_id: str) -> str:
    """Without the package: `Cart.Line#total(List)`."""
    outer, mark, rest = node_id.partition("#")
    parts = outer.partition("@")[0].split(".")
    first_type = next((place for place, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
    return ".".join(parts[first_type:]) + mark + rest


def unique_name(index: GraphIndex, node_id: str) -> str:
    """A spelling that looks up this node and no other: the short name where that will do, or else the id."""
    outer, _, key = node_id.partition("#")
    if key.endswith("=") and "/" not in key and len(index.named(key[:-1])) > 1:
        return node_id  # A field may share its name with a method.
    short = short_name(outer)
    rivals = (node for node in index.named(ids.type_name(outer)) if node.id != outer)
    for rival in rivals:
        if rival.kind in TYPE_KINDS:
            if "#" in rival.id or f".{ids.qualified_name(rival.id)}".endswith(f".{short}"):
                return node_id
        elif rival.kind == "method" and outer == node_id:
            return node_id
    return short_name(node_id)


def name_in_file(node: Node, *, parameters: bool) -> str:
    """For a reader who has just seen the file's name: `Line.total`, or with parameters `Line.total(List)`."""
    name = short_name(node.id)
    file_type = node.file.rpartition("/")[2].removesuffix(".java")
    if name.startswith((file_type + "#", file_type + ".")):
        name = name[len(file_type) + 1 :]
    return name.replace("#", ".") if parameters else without_parameters(name)


def without_parameters(name: str) -> str:
    first, *others = name.split("(")
    return (first + "".join(other.partition(")")[2] for other in others)).replace("#", ".")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def declared_at(node: Node) -> str:
    if not node.file:
        return "Its declaration is not in the graph."
    place = f"{node.file}:{node.line}" if node.line else node.file
    if ids.is_library_member(node.id):
        return f"Inherited by the type at {place}"
    return f"Generated from {place}" if node.implicit else f"Declared at {place}"
