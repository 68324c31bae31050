"""Find the dependencies between packages that a change adds, and the cycles that they close.

Any use counts: a call, a field, a type or an annotation. Tests reach into every package, and an ambiguous reference
proves nothing, so neither does.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS
from kg_action.graph.paths import is_test_path
from kg_action.graph.references import PROJECT
from kg_action.report.model import Call, Dependency, Listing
from kg_action.report.places import Places
from kg_action.store.graph_index import GraphIndex

_DEFAULT_PACKAGE = "(default)"


class _Use(NamedTuple):
    source: str
    line: int
    target: str


def new_dependencies(*, base: GraphIndex, head: GraphIndex, places: Places) -> Listing[Dependency]:
    """Those that close a cycle come first, and those of a new package last."""
    before, after = _Packages(base), _Packages(head)
    changed = sorted(path for path in head.files.changed_since(base.files) if path in after.of_file)
    found: dict[tuple[str, str], _Use] = {}
    for path in changed:
        source = after.of_file[path]
        for target, use in after.uses_in([path]).items():
            if target != source and target not in before.used_by(source):
                found.setdefault((source, target), use)
    cycles = {pair: _closed_cycle(*pair, before, after) for pair in found}

    def describe(pair: tuple[str, str]) -> Dependency:
        use, cycle = found[pair], cycles[pair]
        example = Call(places.of(head.node(use.source), use.line), places.of(head.node(use.target)))
        return Dependency(*pair, example, Listing.of(cycle) if cycle else None)

    ordered = sorted(found, key=lambda pair: (not cycles[pair], not all(each in before.files for each in pair), pair))
    return Listing.of(ordered).map(describe)


def _closed_cycle(source: str, target: str, before: "_Packages", after: "_Packages") -> list[str] | None:
    """Between packages that already led to each other, only a direct way back is news."""
    back = after.path(target, source)
    was_tangled = back and len(back) > 2 and before.path(source, target) and before.path(target, source)
    return None if was_tangled else back


class _Packages:
    """A package's files are read only when a search comes to it."""

    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self._used: dict[str, list[str]] = {}
        files = index.whole_graph().files.values()
        # A file's first node is a top-level type.
        self.of_file = {
            file.path: ids.qualified_name(file.nodes[0].id).rpartition(".")[0] or _DEFAULT_PACKAGE
            for file in files
            if file.nodes and not is_test_path(file.path)
        }

    @cached_property
    def files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path, package in self.of_file.items():
            files.setdefault(package, []).append(path)
        return files

    @cached_property
    def _of_type(self) -> dict[str, str]:
        graphs = self._index.whole_graph().files
        return {
            ids.named_type(node.id): package
            for path, package in self.of_file.items()
            for node in graphs[path].nodes
            if "#" not in node.id
        }

    def used_by(self, package: str) -> list[str]:
        if package not in self._used:
            self._used[package] = sorted(self.uses_in(self.files.get(package, [])))
        return self._used[package]

    def uses_in(self, paths: Iterable[str]) -> dict[str, _Use]:
        """Map each package that the files use to one such use."""
        found: dict[str, _Use] = {}
        for table in self._index.files.reference_tables(list(paths)):
            for target in sorted(table.by_target):
                if (package := self._of_type.get(ids.named_type(target))) and package not in found:
                    for binding, places in table.to(target):
                        if binding.origin == PROJECT and binding.provenance != AMBIGUOUS:
                            found.setdefault(package, _Use(*places[0], target))
        return found

    def path(self, start: str, end: str) -> list[str] | None:
        """Return a shortest chain of dependencies, with both its ends."""
        paths, queue = {start: [start]}, [start]
        for package in queue:
            for used in self.used_by(package):
                if used not in paths:
                    paths[used] = [*paths[package], used]
                    queue.append(used)
            if end in paths:
                return paths[end]
        return None
