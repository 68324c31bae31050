"""Find the declarations that a symbol names."""

import difflib
import os
import re

from kg_action.analysis.view import View
from kg_action.answers.lookup.data_names import look_up_data
from kg_action.answers.lookup.pasted import Anonymous, Frame, in_source_form, parse_anonymous, parse_frame
from kg_action.answers.lookup.spelling import Place, Spelling, parameters_fit, parse_place, parse_spelling
from kg_action.files import from_root
from kg_action.frameworks.data_nodes import is_data
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, MEMBER_KINDS, METHOD, TYPE_KINDS, Node
from kg_action.graph.record import Outline

_NEAR_NAMES = 5
_STEP = re.compile(r"([\w$.#<>]+):(\d{1,9})(?:,\d+)*")  # A chain names a member with a line.
_SYMBOL = re.compile(r"(?:new +)?(?:[^\s,(]|\([^()]*\))+")
_MEMBER = re.compile(r"[A-Z]\w*[.#][\w<]")
_KIND_PREFIX = re.compile(rf"\A(?:{'|'.join((*TYPE_KINDS, *MEMBER_KINDS, FIELD))}):(?!:)")


def look_up(view: View, symbol: str) -> list[Node]:
    """Search the project's types and members, then its fields, what it uses of libraries, and last tables and keys."""
    wants_field = symbol.strip().strip("`'\"").startswith(f"{FIELD}:")
    symbol = bare(symbol)
    if is_data(symbol) and "::" not in symbol:
        return look_up_data(view, symbol)
    if view.store.knows(symbol) and not wants_field:
        return [view.store.node(symbol)]
    if frame := parse_frame(symbol):
        found = _in_frame(view, frame)
    elif (step := _STEP.fullmatch(symbol)) and not parse_place(symbol):
        named = _by_name(view, step[1])
        found = [node for node in named if node.first_line <= int(step[2]) <= node.last_line] or named
    elif place := parse_place(symbol):
        found = _in_xml(view, place) if place.path.endswith(".xml") else _at_place(view, place)
    else:
        found = _by_short_id(view, symbol) or _by_name(view, in_source_form(symbol), wants_field)
        found = found or look_up_data(view, symbol)
    return sorted(found, key=lambda node: (node.file, node.line, node.id))


def name_asked_for(symbol: str) -> str:
    symbol = bare(symbol)
    frame = parse_frame(symbol)
    spelling = parse_spelling(frame.symbol if frame else in_source_form(symbol))
    is_unnamed = spelling.name.startswith("<") or not spelling.name
    return re.split(r"\.|\$(?=[A-Z])", spelling.qualifier)[-1] if is_unnamed else spelling.name


def _by_name(view: View, symbol: str, wants_field: bool = False) -> list[Node]:
    spellings = [parse_spelling(each) for each in dict.fromkeys((symbol, symbol.replace("$", ".")))]
    for spelling in spellings:
        found = [] if wants_field else _spelt(view, spelling)
        # A field's initializer has the field's name, and is meant only with its `=`.
        if not symbol.endswith("=") and all(node.kind == INITIALIZER for node in found):
            found = _fields(view, spelling) or found
        if found:
            return found
    if anonymous := parse_anonymous(symbol):
        return _anonymous(view, anonymous)
    return _outside(view, spellings[-1])


def _fields(view: View, spelling: Spelling) -> list[Node]:
    if spelling.parameters is not None:
        return []
    fields = view.store.fields_named(spelling.name)
    if not spelling.qualifier:
        return [node for node in fields if not node.implicit] or fields
    by_owner = {node.owner: node for node in fields}
    lineages = ([owner.id, *view.hierarchy.all_above(owner.id)] for owner in _types_named(view, spelling.qualifier))
    nearest = (next((by_owner[each] for each in lineage if each in by_owner), None) for lineage in lineages)
    return list(dict.fromkeys(filter(None, nearest))) or [
        node for node in fields if node.id == f"{spelling.qualifier}#{spelling.name}"
    ]


def _outside(view: View, spelling: Spelling) -> list[Node]:
    """A library's class may be known by its full name in one file, and only by its simple name in another."""
    is_constructor = spelling.name == ids.CONSTRUCTOR_NAME
    name = spelling.qualifier.rpartition(".")[2] if is_constructor else spelling.name
    named = view.store.outside_named(name)
    # A constructor bears the name of its class, and is meant only with `new` or parameters.
    if is_constructor or (spelling.parameters is not None and any(node.kind == CONSTRUCTOR for node in named)):
        named = [node for node in named if node.kind == CONSTRUCTOR]
    else:
        named = [node for node in named if node.kind != CONSTRUCTOR]
    found = {}
    for node in named:
        is_of_class = node.kind == "class" or (node.kind == CONSTRUCTOR and not is_constructor)
        asked = (
            f".{spelling.qualifier}.{name}".replace("..", ".") if is_of_class else f".{spelling.qualifier}".rstrip(".")
        )
        cls = "." + ids.named_type(node.id)
        if cls.endswith(asked) or (asked.endswith(cls) and not ids.package_of(node.id)):
            found[node.id] = node
    shortened = {node_id.removeprefix(ids.package_of(node_id) + ".") for node_id in found if ids.package_of(node_id)}
    return [node for node in found.values() if node.id not in shortened]


def _in_frame(view: View, frame: Frame) -> list[Node]:
    """The line picks the overload or the anonymous class. If the file has changed since, the name must do."""
    files = _files_at(view, frame.path) if frame.path else []
    around = [node for file in files for node in _nodes_around(file, frame.line)]
    if frame.method == "<clinit>":
        statics = [member for owner in _by_name(view, frame.cls) for member in view.store.members(owner.id)]
        initializers = [node for node in statics if node.kind == INITIALIZER and node.is_static]
        return [node for node in initializers if node in around] or initializers or _by_name(view, frame.cls)
    wanted = [node for node in around if not node.is_type and ids.member_key(node.id).startswith(frame.method + "(")]
    narrowest = min((node.last_line - node.first_line for node in wanted), default=0)
    return [node for node in wanted if node.last_line - node.first_line == narrowest] or _by_name(view, frame.symbol)


def _anonymous(view: View, anonymous: Anonymous) -> list[Node]:
    """javac numbers the anonymous classes directly inside a class, mostly in the order in which they are written."""
    found = []
    for outer in (node for node in _by_name(view, anonymous.outer) if node.is_type and node.file):
        members = {node.id for node in view.store.members(outer.id)}
        inside = [
            node for node in view.store.file(outer.file).outline.nodes if node.is_anonymous and node.owner in members
        ]
        found += sorted(inside, key=lambda node: node.line)[max(anonymous.number - 1, 0) : anonymous.number]
    if anonymous.member is None:
        return found
    spelling = parse_spelling(anonymous.member)
    return _fitting(
        [node for cls in found for node in view.store.members(cls.id) if node.name == spelling.name], spelling
    )


def bare(symbol: str) -> str:
    """Without quotes, or the kind that some node-link ids begin with."""
    return _KIND_PREFIX.sub("", symbol.strip().strip("`'\";").strip()).removeprefix("@")


def near_misses(view: View, symbol: str) -> list[Node]:
    """What may have been meant: other overloads, similar names in the named type, or similar names anywhere."""
    spelling = parse_spelling(bare(symbol))
    if overloads := _spelt(view, spelling._replace(parameters=None)):
        return overloads
    members = [
        member
        for owner in _types_named(view, spelling.qualifier)
        for member in (*view.store.members(owner.id), *view.store.fields(owner.id))
    ]
    if names := _similar(spelling.name, {member.name for member in members}):
        return [member for member in members if member.name in names]
    if (
        namesakes := view.store.named(spelling.name)
        or view.store.fields_named(spelling.name)
        or view.store.outside_named(spelling.name)
    ):
        owners = _similar(spelling.qualifier.rpartition(".")[2], {_owner_name(node) for node in namesakes})
        return [node for node in namesakes if _owner_name(node) in owners] or namesakes
    # Comparing with every name takes too long, and a slip rarely changes both ends of one.
    first, last = spelling.name[:2].lower(), spelling.name[-3:].lower()
    plausible = {name for name in view.store.names() if name[:2].lower() == first or name[-3:].lower() == last}
    similar = _similar(spelling.name, plausible)
    return [
        node
        for name in similar
        for node in view.store.named(name) or view.store.fields_named(name)
        if node.kind != CONSTRUCTOR
    ]


def _by_short_id(view: View, symbol: str) -> list[Node]:
    """An id without its package, for what Java has no spelling for: `Cart#later(Item)/new-Runnable#run()`."""
    outer, mark, rest = symbol.partition("#")
    if "/" not in rest:
        return []
    candidates = (owner.id + mark + rest for owner in _types_named(view, outer))
    return [view.store.node(node_id) for node_id in candidates if view.store.knows(node_id)]


def _at_place(view: View, place: Place) -> list[Node]:
    found = []
    for file in _files_at(view, place.path):
        if place.line is None:
            found += [node for node in file.nodes if node.is_type and not node.owner]
            continue
        # A line that opens an anonymous class is, to its reader, a line of the member around it.
        around = [node for node in _nodes_around(file, place.line) if not node.is_anonymous]
        fields = {node.id for node in around if node.kind == FIELD}
        around = [node for node in around if node.id.removesuffix("=") not in fields or node.kind == FIELD]
        spans = {node: (node.last_line - node.first_line, node.is_type, node.kind == FIELD) for node in around}
        narrowest = min(spans.values(), default=None)
        found += [node for node in around if spans[node] == narrowest]
    return found


def _in_xml(view: View, place: Place) -> list[Node]:
    """A line of XML means the members that the statement or the bean around it is linked to."""
    path = from_root(place.path, view.sources.snapshot.project.root) if view.sources else place.path
    around = [each for each in view.wiring.places_in(path) if each.line <= (place.line or 0) <= each.last_line]
    innermost = max((each.line for each in around), default=0)
    members = {member for each in around if each.line == innermost for member in view.wiring.members_linked_to(each)}
    return list(map(view.store.node, members))


def _nodes_around(file: Outline, line: int) -> list[Node]:
    nodes = (*file.nodes, *(node for node in file.other_nodes if node.kind == FIELD))
    return [node for node in nodes if node.line and not node.implicit and node.first_line <= line <= node.last_line]


def _files_at(view: View, path: str) -> list[Outline]:
    files = view.store.paths
    if view.sources:
        path = from_root(path, view.sources.snapshot.project.root)
    paths = [path] if path in files else [known for known in files if known.endswith("/" + path)]
    if not paths and not view.sources and os.path.isabs(path):
        # A graph file does not say where its project is, so an absolute path can only be matched by its end.
        paths = sorted((known for known in files if path.endswith("/" + known)), key=len)[-1:]
    return [view.store.file(known).outline for known in paths]


def _spelt(view: View, spelling: Spelling) -> list[Node]:
    qualifier, name = spelling.qualifier, spelling.name
    if name == ids.CONSTRUCTOR_NAME:
        return _fitting(_constructors(view, qualifier), spelling)
    types = [] if spelling.is_member else _types_named(view, f"{qualifier}.{name}".removeprefix("."))
    named = [node for node in view.store.named(name) if node.kind not in (*TYPE_KINDS, CONSTRUCTOR)]
    if not qualifier:
        members = _fitting(named, spelling)
    else:
        members = [node for owner in _types_named(view, qualifier) for node in _visible(view, owner, named, spelling)]
    if types or members:
        return list(dict.fromkeys(types + members))
    # `Cart(int)`, `shop.Cart(int)` and `Cart.Cart` all name constructors.
    repeats_type = qualifier.rpartition(".")[2] == name
    owner = qualifier if repeats_type else f"{qualifier}.{name}".removeprefix(".")
    return _fitting(_constructors(view, owner), spelling)


def _visible(view: View, owner: Node, named: list[Node], spelling: Spelling) -> list[Node]:
    """The members of that name which a type declares, and those it inherits without overriding them."""
    lineage = {owner.id, *view.hierarchy.all_above(owner.id)}
    members = [node for node in named if node.owner in lineage]
    hidden = {overridden for node in members for overridden in view.hierarchy.all_above(node.id)}
    own_keys = {ids.member_key(node.id) for node in members if node.owner == owner.id}
    hidden.update(n.id for n in members if n.owner != owner.id and ids.member_key(n.id) in own_keys)
    return _fitting([node for node in members if node.id not in hidden], spelling)


def _fitting(members: list[Node], spelling: Spelling) -> list[Node]:
    written = spelling.parameters
    if written is None:
        return members
    members = [node for node in members if node.kind in (METHOD, CONSTRUCTOR)]
    exact = [node for node in members if parameters_fit(written, node.id, loosely=False)]
    return exact or [node for node in members if parameters_fit(written, node.id, loosely=True)]


def _types_named(view: View, dotted: str) -> list[Node]:
    types = [node for node in view.store.named(dotted.rpartition(".")[2]) if node.is_type]
    if "." not in dotted:
        return types
    named = [node for node in types if not node.is_local]
    exact = [node for node in named if ids.qualified_name(node.id) == dotted]
    return exact or [node for node in named if ids.qualified_name(node.id).endswith("." + dotted)]


def _constructors(view: View, dotted: str) -> list[Node]:
    members = (member for owner in _types_named(view, dotted) for member in view.store.members(owner.id))
    return [member for member in members if member.kind == CONSTRUCTOR]


def _owner_name(node: Node) -> str:
    return ids.type_name(node.owner) if node.is_member else ""


def _similar(name: str, known: set[str]) -> list[str]:
    folded = {other.lower() for other in known}
    close = difflib.get_close_matches(name.lower(), folded, n=_NEAR_NAMES, cutoff=0.75) if name else []
    return sorted(other for other in known if other.lower() in close)


def several_symbols(view: View, text: str) -> list[str]:
    """Return nothing unless the text is a list of symbols. A pasted declaration may start with a qualified type.

    Words without a dot count only as the very names of types, so that prose is no list.
    """
    words: list[str] = _SYMBOL.findall(bare(text))
    members = sum(bool(_MEMBER.search(each)) for each in words)
    names = [each for each in words if not re.search(r"\w[.#][\w<]", each)]
    are_types = bool(words[1:]) and all(any(one.is_type for one in view.store.named(each)) for each in names)
    return words if (members > 1 or are_types) and not ("(" in text and look_up(view, text)) else []


def line_in(symbol: str) -> int:
    """Return the line that a symbol cites, or 0."""
    if place := parse_place(bare(symbol)):
        return place.line or 0
    return int(step[2]) if (step := _STEP.fullmatch(bare(symbol))) else 0
