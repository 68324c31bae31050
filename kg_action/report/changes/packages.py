"""Find the dependencies between packages that a change adds, and the cycles that they close.

Any use counts: a call, a field, a type or an annotation. Tests reach into every package, and an ambiguous reference
proves nothing, so neither does.
"""

from functools import cache
from typing import NamedTuple

from kg_action.analysis.architecture.layers import cycle_through
from kg_action.extract.mentions import OF_PACKAGE
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS
from kg_action.graph.references import PROJECT
from kg_action.report.model import Dependency, Listing, ReportedCall
from kg_action.report.places import Places
from kg_action.store.store import Store

_DEFAULT_PACKAGE = "(default)"


class _Use(NamedTuple):
    source: str
    line: int
    target: str


def new_dependencies(*, base: Store, head: Store, places: Places) -> Listing[Dependency]:
    """Those that close a cycle come first, and those of a new package last."""
    before, after = _Packages(base), _Packages(head)
    found: dict[tuple[str, str], _Use] = {}
    for path in sorted(head.changed_since(base)):
        if source := after.of_file(path):
            # The file itself mostly used the package before, which spares reading the others of its own.
            known = {source, *(before.uses_in(path) if before.of_file(path) == source else ())}
            for target, use in after.uses_in(path).items():
                if target not in known and target not in before.used_by(source):
                    found.setdefault((source, target), use)
    cycles = {pair: _closed_cycle(*pair, before, after) for pair in found}

    def describe(pair: tuple[str, str]) -> Dependency:
        use, cycle = found[pair], cycles[pair]
        example = ReportedCall(places.of(head.node(use.source), use.line), places.of(head.node(use.target)))
        return Dependency(*pair, example, Listing.of(cycle) if cycle else None)

    ordered = sorted(found, key=lambda pair: (not cycles[pair], not all(map(before.files_in, pair)), pair))
    return Listing.of(ordered).map(describe)


def _closed_cycle(source: str, target: str, before: "_Packages", after: "_Packages") -> list[str] | None:
    """Between packages that already led to each other, only a direct way back is news."""
    back = after.path(target, source)
    was_tangled = back and len(back) > 2 and before.path(source, target) and before.path(target, source)
    return None if was_tangled else back


class _Packages:
    """A package's files are read only when a search comes to it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._of_type = cache(lambda type_id: self.of_file(store.node(type_id).file))
        self.used_by = cache(
            lambda package: sorted({each for path in self.files_in(package) for each in self.uses_in(path)})
        )

    def of_file(self, path: str) -> str | None:
        if (
            path not in self._store.paths
            or self._store.is_test(path)
            or not (outline := self._store.file(path).outline).nodes
        ):
            return None
        return outline.package or _DEFAULT_PACKAGE

    def files_in(self, package: str) -> list[str]:
        paths = self._store.files_mentioning(OF_PACKAGE + package.removeprefix(_DEFAULT_PACKAGE))
        return [path for path in paths if self.of_file(path) == package]

    def uses_in(self, path: str) -> dict[str, _Use]:
        """Map each package that a file uses to one such use."""
        found: dict[str, _Use] = {}
        table = self._store.references_of(path)
        for target in sorted(table.targets):
            if (package := self._of_type(ids.named_type(target))) and package not in found:
                for binding, places in table.to(target):
                    if binding.origin == PROJECT and binding.provenance != AMBIGUOUS:
                        found.setdefault(package, _Use(*places[0], target))
        return found

    def path(self, start: str, end: str) -> list[str]:
        """Return a shortest chain of dependencies, with both its ends, or none."""
        return cycle_through((end, start), self.used_by)[1:]
