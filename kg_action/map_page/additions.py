"""Find the parts, the dependencies and the uses that the base did not have."""

from collections.abc import Iterator
from functools import cache

from kg_action.analysis.architecture.codebase import Codebase, package_below
from kg_action.analysis.architecture.maps import CLASS, DEFAULT_PACKAGE, MODULE, Division, declares_type, main_type
from kg_action.graph import ids
from kg_action.graph.uses import Use
from kg_action.map_page.parts import Part, Parts


class Additions:
    """The base's files are put into the head's parts by name, so moving a use within a part adds no dependency."""

    def __init__(self, head: Codebase, base: Codebase, parts: Parts, by: str | None) -> None:
        self._head, self._base, self._top, self._by = head, base, parts.top, by
        self._old_uses = cache(self._find_old_uses)
        has_tests, has_sources = (any(head.is_test(path) is wanted for path in parts.files) for wanted in (True, False))
        deleted = (path for path in base.paths if path not in head.paths)
        paths = [path for path in parts.files if path in base.paths]
        paths += [path for path in deleted if (has_tests if base.is_test(path) else has_sources)]
        holders = {path: list(self._parts_holding(path)) for path in paths if declares_type(base, path)}
        self._old_parts = {parts.top}.union(*holders.values())
        self._old_pairs: set[tuple[Part, Part]] = set()
        for path, own in holders.items():
            ((_, used),) = (head if self._is_unchanged(path) else base).types_used([path])
            for cls in used.certain:
                pairs = zip(own, holders.get(base.path_of(cls), ()), strict=False)
                if parting := next((pair for pair in pairs if pair[0] is not pair[1]), None):
                    self._old_pairs.add(parting)

    def has_part(self, part: Part) -> bool:
        return part not in self._old_parts

    def has_dependency(self, source: Part, target: Part) -> bool:
        """The two are in the same part, and the head has a dependency between them."""
        return (source, target) not in self._old_pairs

    def has_use(self, use: Use) -> bool:
        """Lines move with every edit, so a use is new only if its member did not use that target."""
        return not self._is_unchanged(use.path) and _without_line(use) not in self._old_uses(use.path)

    def _is_unchanged(self, path: str) -> bool:
        return self._head.paths.get(path) == self._base.paths.get(path)

    def _find_old_uses(self, path: str) -> set[tuple[str, ...]]:
        return {_without_line(use) for use in self._base.uses_in(path)}

    def _parts_holding(self, path: str) -> Iterator[Part]:
        part = self._top
        while part.inside:
            is_flat = part is self._top and self._by is not None
            if not (child := part.children.get(self._name_in(part.inside.division, path, is_flat))):
                return
            yield (part := child)

    def _name_in(self, division: Division, path: str, is_flat: bool) -> str:
        if division.kind == MODULE:
            return self._base.module_of(path)
        if division.kind == CLASS:
            return main_type(self._base, path)
        package = self._base.package_of(path)
        return (package if is_flat else package_below(division.root, package)) or DEFAULT_PACKAGE


def _without_line(use: Use) -> tuple[str, ...]:
    return tuple(map(ids.without_file, (use.source, use.target, use.through)))
