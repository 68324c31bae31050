"""Resolve one file's names against every file's declarations."""

from collections.abc import Callable, Mapping, Sequence

from kg_action.graph.flags import IMPLICIT
from kg_action.graph.flaws import Flaw
from kg_action.graph.model import CALLS, FILE, TYPE_KINDS, Node, Problem
from kg_action.graph.record import Outline, Record, Strings
from kg_action.java.binding.describing import Describer
from kg_action.java.binding.recording import SYNTAX_ERROR, unresolved
from kg_action.java.binding.scope import Checker, ClassContext, Memos, Resolution, Scope, Source
from kg_action.java.model.table import FileSymbols, Interface, SymbolTable
from kg_action.java.model.type_scopes import TypeScope
from kg_action.java.syntax import tree
from kg_action.java.walk import classes, written_types


class Resolver:
    def __init__(self, locations: Mapping[str, Sequence[str]], load: Callable[[str], tree.Declarations]) -> None:
        """`locations` gives the sorted paths that declare each top-level class or module, and `load` reads one."""
        self._table = SymbolTable(locations, load)
        self._memos = Memos()

    def resolve(self, path: str, bodies: tree.Bodies) -> tuple[Record, Interface]:
        file, describer, resolution = self._walk(path, bodies, None)
        nodes = [node for of_class in resolution.nodes_by_class for node in of_class]
        if bodies.apparent_calls:
            _record_lost_calls(resolution, bodies.apparent_calls, nodes)
        outline = Outline(
            file.names.package,
            nodes,
            resolution.other_nodes,
            resolution.inheritance,
            resolution.outside,
            resolution.functions,
            resolution.views,
        )
        problems = [*map(Problem._make, bodies.problems), *resolution.problems]
        description = describer.finish(resolution)
        record = Record(path, outline, resolution.references, description, Strings(*bodies.strings), problems)
        return record, self._table.finish(file)

    def check(self, path: str, bodies: tree.Bodies) -> list[Flaw]:
        from kg_action.java.checking.checker import FlawFinder  # The hook needs none of this.

        finder = FlawFinder()
        return finder.finish(self._walk(path, bodies, finder)[2])

    def _walk(
        self, path: str, bodies: tree.Bodies, checker: Checker | None
    ) -> tuple[FileSymbols, Describer, Resolution]:
        self._memos.limit_size()
        file, describer = self._table.start(path), Describer(bodies, self._memos.spellings)
        resolution = Resolution(self._table, self._memos, file.names, bodies.statements, describer, checker)
        if bodies.package_annotations:
            outside = ClassContext(resolution, self._table.object.cls)
            scope = Scope(outside, TypeScope(file.names), Source(_file_node(resolution).id), {})
            written_types.walk_annotations(scope, bodies.package_annotations)
        for cls in file.classes:
            classes.walk_class(ClassContext(resolution, cls), cls)
        return file, describer, resolution


def _record_lost_calls(resolution: Resolution, apparent: Sequence[tree.Name], nodes: Sequence[Node]) -> None:
    """Record each apparent call that a syntax error kept out of the tree, in the innermost node around its line."""
    seen = {(binding.name, line) for binding, places in resolution.references.items() for _, line in places}
    around: dict[int, str] = {}
    for node in sorted(nodes, key=lambda node: (node.first_line - node.last_line, node.kind not in TYPE_KINDS)):
        if not node.implicit:
            around |= dict.fromkeys(range(node.first_line, node.last_line + 1), node.id)
    outermost = (nodes[0] if nodes else _file_node(resolution)).id
    for call in apparent:
        if (call.name, call.line) not in seen:
            binding = unresolved(CALLS, call.name, SYNTAX_ERROR)
            resolution.references[binding].append((around.get(call.line, outermost), call.line))


def _file_node(resolution: Resolution) -> Node:
    """Add a node for the names that stand outside all classes."""
    path = resolution.file.path
    node = Node(f"file:{path.replace('#', '%23')}", FILE, path.rpartition("/")[2], path, 1, flags=IMPLICIT)
    resolution.other_nodes.append(node)
    return node
