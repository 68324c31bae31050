"""Answer questions about a path from a layout. Where the layout is silent, the conventions of paths answer."""

from functools import cached_property
from typing import NamedTuple

from kg_action.graph.paths import is_test_path, module_of
from kg_action.project.layout import Layout, Module, SourceSet, conventional_task

# Each module has three parts that others can see, and each part sees those before it.
_MAIN, _FIXTURES, _TESTS = _PARTS = range(3)
_EVERYTHING = -1


class _Holder(NamedTuple):
    module: Module
    source_set: SourceSet
    folder: str


class _Place(NamedTuple):
    module: Module
    holders: tuple[_Holder, ...]  # The nearest is first. Modules may share a folder, so there can be several.


class Modules:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._modules = {module.folder: module for module in layout.modules}
        self._first_part = {module.folder: number * len(_PARTS) for number, module in enumerate(layout.modules)}
        self._places: dict[str, _Place] = {}
        self._holders: dict[str, list[_Holder]] = {}
        for module in layout.modules:
            for source_set in module.source_sets:
                for folder in dict.fromkeys(source_set.sources + source_set.resources):
                    self._holders.setdefault(folder, []).append(_Holder(module, source_set, folder))

    def module_of(self, path: str) -> Module:
        return self._place(path).module

    def source_set_of(self, path: str) -> SourceSet | None:
        holders = self._place(path).holders
        return holders[0].source_set if holders else None

    def is_test(self, path: str) -> bool:
        holders = self._place(path).holders
        if not holders:
            return is_test_path(path)
        module, source_set, folder = holders[0]
        if len(holders) > 1 and holders[1].module is module and holders[1].source_set.is_test != source_set.is_test:
            return is_test_path(path.rpartition("/")[2])  # Code and tests share the folder.
        # Another source set may hold tests that a plugin runs, so only `main` can overrule the path.
        overrules = source_set.name == "main" and "/src/main/" not in f"/{folder}/"
        return source_set.is_test or (not overrules and is_test_path(path))

    def gradle_task_of(self, path: str) -> str:
        module, source_set = self.module_of(path), self.source_set_of(path)
        by_convention = conventional_task(f"/{path}".partition("/src/")[2].partition("/")[0])
        task = source_set.tasks[0] if source_set and source_set.tasks else by_convention
        if not module.folder and module.gradle_build in ("build.gradle", "build.gradle.kts"):
            return task  # The settings may lie above the project, and `:test` would then be another module's.
        project = module.gradle_path or module.folder.replace("/", ":")
        return ":".join(["", *filter(None, project.split(":")), task])

    def test_tasks(self) -> list[str]:
        sets = (source_set for module in self.layout.modules for source_set in module.source_sets)
        return sorted({task for source_set in sets for task in source_set.tasks}) or ["test"]

    def can_see(self, from_path: str, to_path: str) -> bool:
        """Say whether the second file may be on the class path when the first is compiled or run."""
        users, used = self._place(from_path).holders, self._place(to_path).holders
        return not users or not used or any(self._sees(one, other) for one in users for other in used)

    def _sees(self, user: _Holder, used: _Holder) -> bool:
        one, other = user.module, used.module
        # Another build's modules are used by the names that they are published under, which no script need show.
        if one.gradle_build != other.gradle_build if one.gradle_build else not other.coordinates:
            return True
        start = {"main": _MAIN, "testFixtures": _FIXTURES}.get(user.source_set.name, _TESTS)
        end = _FIXTURES if used.source_set.name == "testFixtures" else _TESTS if used.source_set.is_test else _MAIN
        return bool(self._seen[self._first_part[one.folder] + start] >> (self._first_part[other.folder] + end) & 1)

    @cached_property
    def _seen(self) -> list[int]:
        """For each part of each module, this has a bit for every part that it sees."""
        uses: list[list[int]] = []
        seen = []
        for module in self.layout.modules:
            for part in _PARTS:
                seen.append(_EVERYTHING if module.is_unknown else 1 << len(uses))
                direct = [
                    self._first_part[each.folder] + (_TESTS if each.uses_tests else _FIXTURES * each.uses_fixtures)
                    for each in module.dependencies
                    if part != _MAIN or not each.is_test_only
                ]
                uses.append(direct if part == _MAIN else [*direct, len(uses) - 1])
        order, before = _used_first(uses), None
        while seen != before:  # Only a cycle takes more than one round to settle.
            before = seen.copy()
            for user in order:
                for used in uses[user]:
                    seen[user] |= seen[used]
        return seen

    def _place(self, path: str) -> _Place:
        folder = path.rpartition("/")[0]
        if folder not in self._places:
            self._places[folder] = self._find_place(folder)
        return self._places[folder]

    def _find_place(self, folder: str) -> _Place:
        holders: dict[str, list[_Holder]] = {}  # Each module's nearest folder counts.
        above = folder
        while True:
            for holder in self._holders.get(above, ()):
                nearest = holders.setdefault(holder.module.folder, [])
                if not nearest or nearest[0].folder == above:
                    nearest.append(holder)
            if not above or above in self._modules:
                break
            above = above.rpartition("/")[0]
        if holders:
            found = (*holders.pop(above, ()), *(holder for each in holders.values() for holder in each))
            return _Place(found[0].module, found)
        inner = module_of(f"{folder[len(above) :]}/".lstrip("/"))
        above = "/".join(filter(None, [above, inner]))
        return _Place(self._modules.get(above) or Module(above, above or "."), ())


def _used_first(uses: list[list[int]]) -> list[int]:
    order, entered = [], set()
    pending = [(number, False) for number in range(len(uses))]
    while pending:
        number, is_finished = pending.pop()
        if is_finished:
            order.append(number)
        elif number not in entered:
            entered.add(number)
            pending += [(number, True), *((used, False) for used in uses[number])]
    return order
