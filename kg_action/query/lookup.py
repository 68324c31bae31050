"""Find the declarations that a symbol names. Nothing here touches the disk."""

import difflib
import os
import re

from kg_action.files import from_root
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, MEMBER_KINDS, TYPE_KINDS, Node
from kg_action.query.index import GraphIndex
from kg_action.query.spelling import Place, Spelling, parameters_fit, parse_place, parse_spelling
from kg_action.query.view import View

_NEAR_NAMES = 5
_KIND_PREFIX = re.compile(rf"\A(?:{'|'.join((*TYPE_KINDS, *MEMBER_KINDS))}):(?!:)")


def look_up(view: View, symbol: str) -> list[Node]:
    index = view.index
    symbol = bare(symbol)
    if index.knows(symbol):
        return [index.node(symbol)]
    place = parse_place(symbol)
    found = _at_place(view, place) if place else _by_short_id(index, symbol)
    if not found:
        spelling = parse_spelling(symbol)
        found = _spelt(index, spelling)
        if not found and "$" in symbol:
            found = _spelt(index, parse_spelling(symbol.replace("$", ".")))
    return sorted(found, key=lambda node: (node.file, node.line, node.id))


def bare(symbol: str) -> str:
    """Without quotes, or the kind that some node-link ids begin with."""
    return _KIND_PREFIX.sub("", symbol.strip().strip("`'\";").strip())


def near_misses(view: View, symbol: str) -> list[Node]:
    """What may have been meant: other overloads, similar names in the named type, or similar names anywhere."""
    index = view.index
    spelling = parse_spelling(bare(symbol))
    if overloads := _spelt(index, spelling._replace(parameters=None)):
        return overloads
    members = [member for owner in _types_named(index, spelling.qualifier) for member in index.members(owner.id)]
    if names := _similar(spelling.name, {member.name for member in members}):
        return [member for member in members if member.name in names]
    if namesakes := index.named(spelling.name):
        owners = _similar(spelling.qualifier.rpartition(".")[2], {_owner_name(node) for node in namesakes})
        return [node for node in namesakes if _owner_name(node) in owners] or namesakes
    # Comparing with every name takes too long, and a slip rarely changes both ends of one.
    first, last = spelling.name[:2].lower(), spelling.name[-3:].lower()
    plausible = {name for name in index.names() if name[:2].lower() == first or name[-3:].lower() == last}
    similar = _similar(spelling.name, plausible)
    return [node for name in similar for node in index.named(name) if node.kind != CONSTRUCTOR]


def supertypes(index: GraphIndex, type_id: str) -> list[str]:
    """Nearest first."""
    found = [type_id]
    for current in found:
        found += sorted({edge.target for edge in index.above(current)}.difference(found))
    return found[1:]


def _by_short_id(index: GraphIndex, symbol: str) -> list[Node]:
    """An id without its package, for what Java has no spelling for: `Cart#later(Item)/new-Runnable#run()`."""
    outer, mark, rest = symbol.partition("#")
    if "/" not in rest:
        return []
    candidates = (owner.id + mark + rest for owner in _types_named(index, outer))
    return [index.node(node_id) for node_id in candidates if index.knows(node_id)]


def _at_place(view: View, place: Place) -> list[Node]:
    files = view.index.graph.files
    path = place.path
    if view.sources:
        path = from_root(path, view.sources.snapshot.project.root)
    paths = [path] if path in files else [known for known in files if known.endswith("/" + path)]
    if not paths and not view.sources and os.path.isabs(path):
        # A graph file does not say where its project is, so an absolute path can only be matched by its end.
        paths = sorted((known for known in files if path.endswith("/" + known)), key=len)[-1:]
    found = []
    for file in map(files.__getitem__, paths):
        if place.line is None:
            types = {node.id for node in file.nodes if node.kind in TYPE_KINDS and "#" not in node.id}
            found += [node for node in file.nodes if node.id in types and node.id.rpartition(".")[0] not in types]
            continue
        around = [node for node in file.nodes if not node.implicit and node.first_line <= place.line <= node.last_line]
        around = [node for node in around if node.line]
        # A line that opens an anonymous class is, to its reader, a line of the member around it.
        around = [node for node in around if not (node.kind in TYPE_KINDS and node.name.startswith("new "))]
        spans = {node: (node.last_line - node.first_line, node.kind in TYPE_KINDS) for node in around}
        found += [node for node in around if spans[node] == min(spans.values())]
    return found


def _spelt(index: GraphIndex, spelling: Spelling) -> list[Node]:
    qualifier, name = spelling.qualifier, spelling.name
    if name == ids.CONSTRUCTOR_NAME:
        return _fitting(_constructors(index, qualifier), spelling)
    types = [] if spelling.is_member else _types_named(index, f"{qualifier}.{name}".removeprefix("."))
    named = [node for node in index.named(name) if node.kind not in (*TYPE_KINDS, CONSTRUCTOR)]
    if not qualifier:
        members = _fitting(named, spelling)
    else:
        members = [node for owner in _types_named(index, qualifier) for node in _visible(index, owner, named, spelling)]
    if types or members:
        return list(dict.fromkeys(types + members))
    # `Cart(int)`, `shop.Cart(int)` and `Cart.Cart` all name constructors.
    repeats_type = qualifier.rpartition(".")[2] == name
    owner = qualifier if repeats_type else f"{qualifier}.{name}".removeprefix(".")
    return _fitting(_constructors(index, owner), spelling)


def _visible(index: GraphIndex, owner: Node, named: list[Node], spelling: Spelling) -> list[Node]:
    """The members of that name which a type declares, and those it inherits without overriding them."""
    lineage = {owner.id, *supertypes(index, owner.id)}
    members = [node for node in named if ids.owner_of(node.id) in lineage]
    hidden = {overridden for node in members for overridden in index.overridden(node.id)}
    own_keys = {ids.member_key(node.id) for node in members if ids.owner_of(node.id) == owner.id}
    hidden.update(n.id for n in members if ids.owner_of(n.id) != owner.id and ids.member_key(n.id) in own_keys)
    return _fitting([node for node in members if node.id not in hidden], spelling)


def _fitting(members: list[Node], spelling: Spelling) -> list[Node]:
    written = spelling.parameters
    if written is None:
        return members
    members = [node for node in members if "(" in ids.member_key(node.id)]
    exact = [node for node in members if parameters_fit(written, node.id, loosely=False)]
    return exact or [node for node in members if parameters_fit(written, node.id, loosely=True)]


def _types_named(index: GraphIndex, dotted: str) -> list[Node]:
    types = [node for node in index.named(dotted.rpartition(".")[2]) if node.kind in TYPE_KINDS]
    if "." not in dotted:
        return types
    named = [node for node in types if "#" not in node.id]
    exact = [node for node in named if ids.qualified_name(node.id) == dotted]
    return exact or [node for node in named if ids.qualified_name(node.id).endswith("." + dotted)]


def _constructors(index: GraphIndex, dotted: str) -> list[Node]:
    members = (member for owner in _types_named(index, dotted) for member in index.members(owner.id))
    return [member for member in members if member.kind == CONSTRUCTOR]


def _owner_name(node: Node) -> str:
    return ids.type_name(ids.owner_of(node.id)) if ids.is_member(node.id) else ""


def _similar(name: str, known: set[str]) -> list[str]:
    folded = {other.lower() for other in known}
    close = difflib.get_close_matches(name.lower(), folded, n=_NEAR_NAMES, cutoff=0.75) if name else []
    return sorted(other for other in known if other.lower() in close)
