"""Look up declarations by id and by name, and references by their target. Only the files concerned are read.

The order within a look-up is arbitrary: whoever shows one sorts it.
"""

from collections.abc import Callable, Iterable, Sequence

from kg_action.extract import mentions
from kg_action.extract.packing import without_garbage_collection
from kg_action.graph import ids
from kg_action.graph.model import (
    AMBIGUOUS,
    CALLS,
    EXTRACTED,
    FIELD,
    INFERRED,
    OVERRIDES,
    Edge,
    Function,
    Graph,
    Node,
    UnresolvedCall,
    weakest,
)
from kg_action.graph.references import (
    PROJECT,
    UNKNOWN_CLASS,
    Binding,
    Places,
    Reference,
    call_edges,
    each_reference,
    unresolved_target,
)
from kg_action.java import NOT_READ
from kg_action.store.files import Files, GraphStore, IndexedFile, Search, Store


class GraphIndex:
    def __init__(self, store: Store, previous: "GraphIndex | None" = None, search: Search | None = None) -> None:
        """With `previous`, a file that is the same in both is read only once. Both stay usable."""
        self.files: Files = Files(store, previous.files if previous else None, search)
        self.problems = store.problems
        self._graph: Graph | None = None
        self._declaring: dict[str, list[IndexedFile]] = {}
        self._declarations: dict[str, Node | None] = {}
        self._seen_in: dict[str, str] = {}
        self._references: dict[str, list[tuple[Binding, Places]]] = {}
        self._above: dict[tuple[str, bool], list[Edge]] = {}

    @classmethod
    def of(cls, graph: Graph) -> "GraphIndex":
        return cls(GraphStore(graph))

    def unread_files(self) -> list[str]:
        """Return the sources that gave no nodes at all."""
        return [path for path, found in self.problems.items() if found[0].message.startswith(NOT_READ)]

    def whole_graph(self) -> Graph:
        """Read every file. A question about one symbol should not need this."""
        if self._graph is None:
            with without_garbage_collection():
                self._graph = Graph({file.graph.path: file.graph for file in self.files.indexed(self.files)})
        return self._graph

    # Declarations.

    def declares(self, node_id: str) -> bool:
        return self._declaration(node_id) is not None

    def knows(self, node_id: str) -> bool:
        """Say whether the graph file has this id, as a declaration or as the target of a call."""
        return (self.declares(node_id) and self.node(node_id).kind != FIELD) or bool(self.calls_to(node_id))

    def node(self, node_id: str) -> Node:
        """A member inherited from a library has no declaration, so it gets the place of the type that inherits it."""
        if node := self._declaration(node_id):
            return node
        if not ids.is_member(node_id):
            return Node(node_id, "class", ids.type_name(node_id), "")
        owner = self.node(ids.owner_of(node_id))
        kind = ids.member_kind(ids.member_key(node_id))
        return owner._replace(id=node_id, kind=kind, name=ids.member_name(node_id), implicit=True)

    def names(self) -> Iterable[str]:
        inherited = (target for target in self.called() if ids.is_library_member(target))
        files = self.whole_graph().files.values()
        return {node.name for file in files for node in (*file.nodes, *file.other_nodes)}.union(
            map(ids.member_name, inherited)
        )

    def named(self, name: str) -> list[Node]:
        declared = [node for node in self._declared_with(name) if node.kind != FIELD]
        return declared + [node for node in self._inherited_from_libraries(name) if node.name == name]

    def fields_named(self, name: str) -> list[Node]:
        return [node for node in self._declared_with(name) if node.kind == FIELD]

    def members(self, type_id: str) -> list[Node]:
        """Return a type's members in source order, and then those that it inherits from a library.

        The members of a type outside the project are those that the project calls.
        """
        if not self.declares(type_id):
            return [node for node in self._outside_members(type_id) if node.kind != FIELD]
        declared = [node for file in self._files_declaring(type_id) for node in file.members.get(type_id, ())]
        return declared + [node for node in self._inherited_from_libraries(type_id) if ids.owner_of(node.id) == type_id]

    def fields(self, type_id: str) -> list[Node]:
        if not self.declares(type_id):
            return [node for node in self._outside_members(type_id) if node.kind == FIELD]
        return [node for file in self._files_declaring(type_id) for node in file.fields.get(type_id, ())]

    def member_types(self, type_id: str) -> list[Node]:
        return [node for file in self._files_declaring(type_id) for node in file.member_types.get(type_id, ())]

    def is_generated(self, node_id: str) -> bool:
        return self.node(node_id).implicit

    def annotations_of(self, node: Node) -> Sequence[str]:
        return self.files[node.file].annotations.get(node.id, ()) if node.file in self.files else ()

    def outside_named(self, name: str) -> list[Node]:
        """Return the classes and members of the JDK and libraries that have this name, and that the project uses."""
        targets = self._outside_targets(name)
        classes = {ids.named_type(target) for target in targets}
        nodes = [self.node(each) for each in sorted(targets | classes) if not each.startswith(UNKNOWN_CLASS)]
        return [node for node in nodes if node.name == name]

    def files_in_package(self, package: str) -> list[str]:
        files = self._mentioning(mentions.IN_PACKAGE + package)
        return [
            file.graph.path
            for file in files
            if file.graph.nodes[:1] and file.graph.nodes[0].id.startswith(package + ".")
        ]

    # The hierarchy.

    def above(self, node_id: str) -> Sequence[Edge]:
        """Return the edges to a type's direct supertypes, or to the nearest methods that a method overrides."""
        return self._edges_above(node_id, outside=False)

    def above_outside(self, node_id: str) -> Sequence[Edge]:
        """Return the edges to the JDK's and libraries' types and methods, but not those through the project's."""
        return self._edges_above(node_id, outside=True)

    def below(self, node_id: str) -> Sequence[Edge]:
        """Return the edges from a type's direct subtypes, or from the nearest methods that override a method."""
        found = []
        for target in self._spellings(node_id):
            for file in self._mentioning(mentions.EXTENDS_OR_OVERRIDES + target):
                edges = (*file.inheritance.get(target, ()), *file.outside.get(target, ()))
                found += [edge for edge in edges if edge.target == target]
        return found

    def views_of(self, type_id: str) -> Sequence[str]:
        return [view for file in self._files_declaring(type_id) for view in file.graph.views.get(type_id, ())]

    def functions_implementing(self, node_id: str) -> list[Function]:
        files = self._mentioning(mentions.EXTENDS_OR_OVERRIDES + node_id)
        return [each for file in files for each in file.graph.functions if node_id in (each.interface, each.method)]

    def functions_around(self, member_id: str, lines: Iterable[int]) -> list[Function]:
        files = [file for file in self._files_declaring(member_id) if file.graph.functions]
        return [each for file in files for line in lines for each in file.functions.get((member_id, line), ())]

    def overridden_outside(self, method_ids: Iterable[str]) -> dict[str, str]:
        """Map the JDK's and libraries' methods that some of these override to the provenance of that."""
        return {edge.target: edge.provenance for method in method_ids for edge in sorted(self.above_outside(method))}

    def overridden(self, method_id: str) -> dict[str, str]:
        """Map every method that this one overrides, nearest first, to the weakest provenance on the way there."""
        found, queue = {method_id: EXTRACTED}, [method_id]
        for current in queue:
            for edge in sorted(self.above(current)):
                if edge.relation == OVERRIDES and edge.target not in found:
                    found[edge.target] = weakest(found[current], edge.provenance)
                    queue.append(edge.target)
        del found[method_id]
        return found

    # References.

    def references_in(self, path: str) -> Iterable[Reference]:
        return each_reference(self.files.reference_tables([path])[0].references()) if path in self.files else ()

    def bindings_in(self, node: Node) -> list[Binding]:
        return [each.binding for each in self.references_in(node.file) if each.source == node.id]

    def references_to(self, target: str, use: str) -> list[tuple[Binding, Places]]:
        if target not in self._references:
            found = self._references[target] = self._references_to(target)
            for short in self._spellings(target)[1:]:
                shortened = self._references_to(short)
                found += [
                    (each._replace(target=target, provenance=weakest(each.provenance, INFERRED)), places)
                    for each, places in shortened
                ]
        return [each for each in self._references[target] if each[0].use == use]

    def calls_to(self, member_id: str) -> Sequence[Edge]:
        """Return the written calls that name a member of the project, as the graph file has them."""
        found = self.references_to(member_id, CALLS)
        return call_edges(each for each in found if each[0].origin == PROJECT and not each[0].is_implicit)

    def calls_named(self, name: str, in_file: Callable[[str], bool] = bool) -> list[tuple[str, Binding, Places]]:
        """Return the written calls of that name with their files, wherever they lead."""
        targets = [unresolved_target(name), *(node.id for node in self.named(name))]
        paths = {path for target in targets for path in self.files_referring_to(target)}
        ordered = sorted(filter(in_file, paths.union(self.files_naming_outside(name))))
        return [
            (path, binding, places)
            for path, table in zip(ordered, self.files.reference_tables(ordered), strict=True)
            for target in table.by_target
            if name in target
            for binding, places in table.to(target)
            if binding.use == CALLS and binding.name == name and not binding.is_implicit
        ]

    def files_referring_to(self, target: str) -> list[str]:
        return self.files.mentioning(mentions.REFERS_TO + target)

    def files_naming_outside(self, name: str) -> list[str]:
        return self.files.mentioning(mentions.NAMES_OUTSIDE + name)

    def files_using(self, type_node: Node) -> set[str]:
        """Return the files that name a type, or use one of its members, without reading those files."""
        parts = (type_node, *self.members(type_node.id), *self.fields(type_node.id))
        subtypes = self.files.mentioning(mentions.EXTENDS_OR_OVERRIDES + type_node.id)
        return {path for part in parts for path in self.files_referring_to(part.id)}.union(subtypes)

    def called(self) -> Iterable[str]:
        """Return the id of everything that has a direct caller."""
        return {edge.target: None for edge in self.whole_graph().edges() if edge.relation == CALLS}

    def caller_count(self, member_id: str) -> int:
        """Count direct callers, without those for which this is only one of several candidates."""
        return len({edge.source for edge in self.calls_to(member_id) if edge.provenance != AMBIGUOUS})

    def unresolved_named(self, name: str, uses: Iterable[str] = (CALLS,)) -> list[UnresolvedCall]:
        found = (each for use in uses for each in self.references_to(unresolved_target(name), use))
        return [
            UnresolvedCall(source, name, line, binding.reason) for binding, places in found for source, line in places
        ]

    def calls_on_unknown_classes(self, name: str) -> list[UnresolvedCall]:
        """Return the calls that are taken to go to a library, though not to which of its classes."""
        found = self.references_to(f"{UNKNOWN_CLASS}#{name}{ids.LIBRARY_PARAMETERS}", CALLS)
        return [
            UnresolvedCall(source, name, line, "library class unknown")
            for _, places in found
            for source, line in places
        ]

    def _spellings(self, target: str) -> list[str]:
        """A file with a wildcard import knows a library's class only by its simple name, so look under that too."""
        if target.startswith(("java.", UNKNOWN_CLASS)) or self.declares(ids.named_type(target)):
            return [target]
        short = target.removeprefix(ids.package_of(target) + ".")
        return [target] if short == target or self.declares(ids.named_type(short)) else [target, short]

    def _edges_above(self, node_id: str, *, outside: bool) -> list[Edge]:
        if (node_id, outside) not in self._above:
            files = dict.fromkeys(
                [*self._files_declaring(node_id), *self._mentioning(mentions.MAKES_IMPLEMENT + node_id)]
            )
            edges = (
                edge for file in files for edge in (file.outside if outside else file.inheritance).get(node_id, ())
            )
            self._above[node_id, outside] = [edge for edge in edges if edge.source == node_id]
        return self._above[node_id, outside]

    def _declared_with(self, name: str) -> list[Node]:
        return [node for file in self._mentioning(mentions.DECLARES_NAME + name) for node in file.named.get(name, ())]

    def _outside_targets(self, name: str) -> set[str]:
        paths = self.files_naming_outside(name)
        targets = {
            target for table in self.files.reference_tables(paths) for target in table.by_target if name in target
        }
        targets.update(
            edge.target for file in self.files.indexed(paths) for edge in file.graph.outside if name in edge.target
        )
        return {target for target in targets if not self.declares(ids.named_type(target))}

    def _outside_members(self, type_id: str) -> list[Node]:
        spellings, targets = self._spellings(type_id), self._outside_targets(ids.type_name(type_id))
        keys = {ids.member_key(target) for target in targets if ids.owner_of(target) in spellings}
        return [self.node(f"{type_id}#{key}") for key in sorted(keys)]

    def _references_to(self, target: str) -> list[tuple[Binding, Places]]:
        paths = self.files_referring_to(target)
        found = []
        for path, table in zip(paths, self.files.reference_tables(paths), strict=True):
            in_file = table.to(target)
            found += in_file
            # Remembering where each source stands spares a search when its node is wanted.
            self._seen_in.update({ids.named_type(source): path for _, places in in_file for source, _ in places})
        return found

    def _inherited_from_libraries(self, name_or_type: str) -> list[Node]:
        files = self._mentioning(mentions.CALLS_INHERITED + name_or_type)
        targets = {edge.target for file in files for edge in file.graph.edges if ids.is_library_member(edge.target)}
        return [
            self.node(target)
            for target in sorted(targets)
            if name_or_type in (ids.owner_of(target), ids.member_name(target))
        ]

    def _declaration(self, node_id: str) -> Node | None:
        if node_id not in self._declarations:
            found = (file.nodes[node_id] for file in self._files_declaring(node_id) if node_id in file.nodes)
            self._declarations[node_id] = next(found, None)
        return self._declarations[node_id]

    def _files_declaring(self, node_id: str) -> list[IndexedFile]:
        named = ids.named_type(node_id)
        if named not in self._declaring:
            seen = self.files.indexed([self._seen_in[named]] if named in self._seen_in else [])
            known = [file for file in seen if named in file.nodes]
            self._declaring[named] = known or self._mentioning(mentions.DECLARES_TYPE + named)
        return self._declaring[named]

    def _mentioning(self, key: str) -> list[IndexedFile]:
        return self.files.indexed(self.files.mentioning(key))
