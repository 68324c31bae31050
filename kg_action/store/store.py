"""Look up declarations by id and by name, and references by their target. Only the files concerned are read.

The order within a look-up is arbitrary: whoever shows one sorts it. Work that is kept across edits must not use the
lines of a node, unless it has also read that file's references or description.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property

from kg_action.extract import cache as tables
from kg_action.extract import mentions
from kg_action.extract.packing import ReferenceTable
from kg_action.extract.records import Records
from kg_action.graph import ids
from kg_action.graph.description import Declaration, Description
from kg_action.graph.flags import IMPLICIT
from kg_action.graph.model import AMBIGUOUS, CALLS, FIELD, INFERRED, Edge, Function, Node, UnresolvedCall, weakest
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
from kg_action.project.lookup import Modules
from kg_action.store.files import File
from kg_action.store.flows import Flow
from kg_action.store.postings import Postings, postings_of
from kg_action.store.reads import Memo, Reads
from kg_action.store.saved import SavedIndex
from kg_action.store.text_search import TextSearch


class Store:
    def __init__(self, records: Records, saved: SavedIndex, modules: Modules, previous: "Store | None" = None) -> None:
        """With `previous`, a file that is the same in both is read only once. Both stay usable."""
        self.records = records
        self.saved = saved
        self.modules = modules
        self.is_test = modules.is_test
        self.paths = records.versions
        self.problems = records.problems
        self.reads = Reads()
        self._shared: dict[str, File] = previous._shared if previous else {}
        for path, file in list(self._shared.items()):
            # Keeping only what was last used stops a server from growing with every edit.
            if previous and path in previous._files and self.paths.get(path) == file.version:
                file.records = records  # An earlier build may have left the cache by the time a part is needed.
            else:
                del self._shared[path]
        self._files: dict[str, File] = {}
        self._nodes: dict[str, tuple[Node, File]] = {}
        self._declaring = Memo(self.reads, self._find_declaring)
        self._edge_files = Memo(self.reads, self._find_edge_files)
        self._overriding = Memo(self.reads, self._find_overriding)
        self._below = Memo(self.reads, self._find_below)
        self._named = Memo(self.reads, self._find_named)
        self._inherited = Memo(self.reads, self._find_inherited)
        self._references = Memo(self.reads, self._find_references)

    # Files.

    def file(self, path: str) -> File:
        """Return a file for the sake of its outline."""
        file = self._files.get(path) or self._file(path)
        self.reads.keys.add(file.outline_key)
        return file

    def whole_file(self, path: str) -> File:
        """Return a file for the sake of its references, description, strings or lines."""
        file = self._files.get(path) or self._file(path)
        self.reads.keys.add(file.whole_key)
        return file

    def references_of(self, path: str) -> ReferenceTable:
        return self.whole_file(path).references

    def description_of(self, path: str) -> Description:
        return self.whole_file(path).description

    def flow_of(self, path: str) -> Flow:
        return self.whole_file(path).flow

    @cached_property
    def unread_files(self) -> list[str]:
        """List the sources that gave no nodes at all."""
        return [path for path, found in self.problems.items() if found[0].message.startswith(NOT_READ)]

    def changed_since(self, other: "Store") -> set[str]:
        """Return the paths whose records differ from the other's, without reading any."""
        return {path for path, _ in self.paths.items() ^ other.paths.items()}

    def files_mentioning(self, key: str) -> list[str]:
        self.reads.keys.add(hashed := mentions.key_of(key))
        return self.records.search(key) if self.records.search else self.postings.files_under(hashed)

    def is_mentioned(self, key: str) -> bool:
        """Say whether some file may mention a key."""
        self.reads.keys.add(hashed := mentions.key_of(key))
        return self.postings.has(hashed)

    def wildcards_from_outside(self, file: File) -> list[str]:
        """List the packages and classes outside the project from which a file imports all, other than `java.lang`."""
        imported = (each for each in file.description.wildcard_imports if each != "java.lang")
        return [each for each in imported if not (self.is_mentioned(mentions.OF_PACKAGE + each) or self.declares(each))]

    def files_referring_to(self, target: str) -> list[str]:
        return self.files_mentioning(mentions.REFERS_TO + target)

    def files_naming_outside(self, name: str) -> list[str]:
        return self.files_mentioning(mentions.NAMES_OUTSIDE + name)

    def files_in_package(self, package: str) -> list[str]:
        files = self._mentioning(mentions.IN_PACKAGE + package)
        return [file.path for file in files if f"{file.outline.package}.".startswith(f"{package}.")]

    def files_using(self, type_node: Node) -> set[str]:
        """Return the files that name a type, or use one of its members, without reading those files."""
        parts = (type_node, *self.members(type_node.id), *self.fields(type_node.id))
        subtypes = self.files_mentioning(mentions.EXTENDS_OR_OVERRIDES + type_node.id)
        return {path for part in parts for path in self.files_referring_to(part.id)}.union(subtypes)

    @cached_property
    def strings(self) -> TextSearch:
        """Give a search through the string literals of all files."""
        paths = list(self.paths)
        return TextSearch(paths, lambda: self.records.values(tables.STRINGS, paths))

    @cached_property
    def postings(self) -> Postings:
        return postings_of(self.records, self.saved)

    # Declarations.

    def declares(self, node_id: str) -> bool:
        return self._declaration(node_id) is not None

    def knows(self, node_id: str) -> bool:
        """Say whether the graph file has this id, as a declaration or as the target of a call."""
        return (self.declares(node_id) and self.node(node_id).kind != FIELD) or bool(self.calls_to(node_id))

    def node(self, node_id: str) -> Node:
        """A member inherited from a library has no declaration, so it gets the place of the type that inherits it."""
        if found := self._nodes.get(node_id):
            self.reads.keys.add(found[1].outline_key)
            return found[0]
        if found := self._declaration(node_id):
            return found[0]
        if not ids.is_member(node_id):
            return ids.type_node(node_id, "class", "")
        owner = self.node(ids.owner_of(node_id))
        member = ids.member_node(node_id, owner.file, owner.line)
        return member._replace(first_line=owner.first_line, last_line=owner.last_line, flags=owner.flags | IMPLICIT)

    def path_of_type(self, type_id: str) -> str:
        """Return the file of a declared type, mostly without reading it."""
        paths = self.files_mentioning(mentions.DECLARES_TYPE + type_id)
        return paths[0] if len(paths) == 1 else self.node(type_id).file

    def described(self, node_id: str) -> Declaration:
        path = self.node(node_id).file
        return self.description_of(path).declaration(node_id) if path in self.paths else Declaration()

    def names(self) -> set[str]:
        """Read every outline. A question about one symbol should not need this."""
        return {node.name for path in self.paths for node in self.file(path).nodes.values()}

    def named(self, name: str) -> list[Node]:
        declared = [node for node in self._named.of(name) if node.kind != FIELD]
        return declared + [node for node in self._inherited.of(name) if node.name == name]

    def fields_named(self, name: str) -> list[Node]:
        return [node for node in self._named.of(name) if node.kind == FIELD]

    def members(self, type_id: str) -> list[Node]:
        """Return a type's members in source order, and then those that it inherits from a library.

        The members of a type outside the project are those that the project calls.
        """
        if found := self._declaration(type_id):
            inherited = [node for node in self._inherited.of(type_id) if node.owner == type_id]
            return found[1].members.get(type_id, []) + inherited
        return [node for node in self._outside_members(type_id) if node.kind != FIELD]

    def fields(self, type_id: str) -> list[Node]:
        if found := self._declaration(type_id):
            return found[1].fields.get(type_id, [])
        return [node for node in self._outside_members(type_id) if node.kind == FIELD]

    def member_types(self, type_id: str) -> list[Node]:
        found = self._declaration(type_id)
        return found[1].member_types.get(type_id, []) if found else []

    def outside_named(self, name: str) -> list[Node]:
        """Return the classes and members of the JDK and libraries that have this name, and that the project uses."""
        targets = self._outside_targets(name)
        classes = {ids.named_type(target) for target in targets}
        nodes = [self.node(each) for each in sorted(targets | classes) if not each.startswith(UNKNOWN_CLASS)]
        return [node for node in nodes if node.name == name]

    # One step in the hierarchy.

    def above(self, node_id: str) -> Sequence[Edge]:
        """Return the edges to a type's direct supertypes, or to the nearest methods that a method overrides."""
        return [edge for file in self._files_with_edges_of(node_id) for edge in file.above.get(node_id, ())]

    def above_outside(self, node_id: str) -> Sequence[Edge]:
        """Return the edges to the JDK's and libraries' types and methods, but not those through the project's."""
        return [edge for file in self._files_with_edges_of(node_id) for edge in file.above_outside.get(node_id, ())]

    def overrides_anything(self, method: Node) -> bool:
        return method.id in self._overriding.of(method.owner)

    def below(self, node_id: str) -> Sequence[Edge]:
        """Return the edges from a type's direct subtypes, or from the nearest methods that override a method."""
        return self._below.of(node_id)

    def views_of(self, type_id: str) -> Sequence[str]:
        found = self._declaration(type_id)
        return found[1].outline.views.get(type_id, ()) if found else ()

    def functions_implementing(self, node_id: str) -> list[Function]:
        files = map(self.whole_file, self.files_mentioning(mentions.EXTENDS_OR_OVERRIDES + node_id))
        return [each for file in files for each in file.outline.functions if node_id in (each.interface, each.method)]

    # References.

    def references_in(self, path: str) -> Iterable[Reference]:
        return each_reference(self.references_of(path).references()) if path in self.paths else ()

    def bindings_in(self, node: Node) -> list[Binding]:
        return self.whole_file(node.file).bindings.get(node.id, []) if node.file in self.paths else []

    def references_to(self, target: str, use: str) -> list[tuple[Binding, Places]]:
        return [each for each in self._references.of(target) if each[0].use == use]

    def is_used(self, target: str, in_file: Callable[[str], bool] = bool) -> bool:
        """Say whether any of the accepted files refers to the target. The answer outlives most edits to those."""
        paths = filter(in_file, self.files_referring_to(target))
        return any(target in self._file(path).references.targets for path in paths)

    def dispatched_to(self, target: str) -> set[Binding]:
        """Return the bindings of the calls that may run an override of the target. This too outlives most edits."""
        return {
            binding
            for spelt in self.spellings(target)
            for path in self.files_mentioning(mentions.DISPATCHES + spelt)
            for binding in self._file(path).references.bindings_to(spelt)
            if binding.use == CALLS and mentions.is_dispatched(binding)
        }

    def calls_to(self, member_id: str) -> Sequence[Edge]:
        """Return the written calls that name a member of the project, as the graph file has them."""
        found = self.references_to(member_id, CALLS)
        return call_edges(each for each in found if each[0].origin == PROJECT and not each[0].is_implicit)

    def calls_named(
        self, name: str, accepts: Callable[[Binding], bool], in_file: Callable[[str], bool] = bool
    ) -> Iterator[tuple[File, Binding, Places]]:
        """Yield the written calls of that name, wherever they lead."""
        targets = [unresolved_target(name), *(node.id for node in self.named(name))]
        paths = {path for target in targets for path in self.files_referring_to(target)}
        for path in filter(in_file, sorted(paths.union(self.files_naming_outside(name)))):
            for binding, places in self._file(path).references.calls_named(name):
                if accepts(binding):
                    yield self.whole_file(path), binding, places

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
        found = self.references_to(on_unknown_class(name), CALLS)
        return [
            UnresolvedCall(source, name, line, "library class unknown")
            for _, places in found
            for source, line in places
        ]

    def spellings(self, target: str) -> list[str]:
        """A file with a wildcard import knows a library's class only by its simple name, so look under that too."""
        if target.startswith(("java.", UNKNOWN_CLASS)) or self.declares(ids.named_type(target)):
            return [target]
        short = target.removeprefix(ids.package_of(target) + ".")
        return [target] if short == target or self.declares(ids.named_type(short)) else [target, short]

    def _file(self, path: str) -> File:
        if path not in self._files:
            shared = self._shared.get(path)
            if shared is None or shared.version != self.paths[path]:
                shared = self._shared[path] = File(path, self.records)
            self._files[path] = shared
        return self._files[path]

    def _mentioning(self, key: str) -> list[File]:
        return list(map(self.file, self.files_mentioning(key)))

    def _declaration(self, node_id: str) -> tuple[Node, File] | None:
        if found := self._nodes.get(node_id):
            self.reads.keys.add(found[1].outline_key)
            return found
        for file in self._declaring.of(ids.named_type(node_id)):
            if node := file.nodes.get(node_id):
                self._nodes[node_id] = node, file
                return node, file
        return None

    def _find_declaring(self, named_type: str) -> list[File]:
        return self._mentioning(mentions.DECLARES_TYPE + named_type)

    def _files_with_edges_of(self, node_id: str) -> list[File]:
        return self._edge_files.of(ids.named_type(node_id))

    def _find_edge_files(self, class_id: str) -> list[File]:
        named = ids.named_type(class_id)
        return list(dict.fromkeys(self._declaring.of(named) + self._mentioning(mentions.MAKES_IMPLEMENT + named)))

    def _find_overriding(self, class_id: str) -> Container[str]:
        files = self._edge_files.of(class_id)
        return files[0].with_edges_up if len(files) == 1 else set().union(*(file.with_edges_up for file in files))

    def _find_below(self, node_id: str) -> list[Edge]:
        return [
            edge
            for target in self.spellings(node_id)
            for file in self._mentioning(mentions.EXTENDS_OR_OVERRIDES + target)
            for edge in file.below.get(target, ())
        ]

    def _find_named(self, name: str) -> list[Node]:
        return [node for file in self._mentioning(mentions.DECLARES_NAME + name) for node in file.named.get(name, ())]

    def _find_inherited(self, name_or_type: str) -> list[Node]:
        """Return the members with this name, or of this class, that come from a library and that the project calls."""
        found = {
            target
            for path in self.files_mentioning(mentions.CALLS_INHERITED + name_or_type)
            for table in [self._file(path).references]
            for target in filter(ids.is_library_member, table.targets)
            if name_or_type in (ids.owner_of(target), ids.member_name(target))
            and any(each.origin == PROJECT and not each.is_implicit for each in table.bindings_to(target))
        }
        return list(map(self.node, sorted(found)))

    def _find_references(self, target: str) -> list[tuple[Binding, Places]]:
        found = []
        for spelt in self.spellings(target):
            for path in self.files_referring_to(spelt):
                found += [
                    (each._replace(target=target, provenance=weakest(each.provenance, INFERRED)), places)
                    if spelt != target
                    else (each, places)
                    for each, places in self.references_of(path).to(spelt)
                ]
        return found

    def _outside_targets(self, name: str) -> set[str]:
        targets = set()
        for file in map(self._file, self.files_naming_outside(name)):
            targets.update([target for target in file.references.targets if name in target])
            targets.update([edge.target for edge in file.outline.outside if name in edge.target])
        return {target for target in targets if not self.declares(ids.named_type(target))}

    def _outside_members(self, type_id: str) -> list[Node]:
        spellings, name = self.spellings(type_id), ids.type_name(type_id)
        for path in self.files_naming_outside(name):
            self.whole_file(path)
        keys = {ids.member_key(target) for target in self._outside_targets(name) if ids.owner_of(target) in spellings}
        return [self.node(f"{type_id}#{key}") for key in sorted(keys)]


def on_unknown_class(name: str) -> str:
    """Return the target of the calls of that name on a value of which only a library knows the class."""
    return f"{UNKNOWN_CLASS}#{name}{ids.LIBRARY_PARAMETERS}"
