"""Answer questions about a path from a layout. Where the layout is silent, the conventions of paths answer."""

from collections.abc import Callable, Iterator, Set
from functools import cache, cached_property, reduce
from itertools import product, starmap
from operator import or_
from typing import NamedTuple

from kg_action.graph.paths import is_test_path, module_of
from kg_action.project.inputs import is_build_code
from kg_action.project.layout import Layout, Module, SourceSet, conventional_task

# Each module has three parts that others can see, and each part sees those before it.
_MAIN, _FIXTURES, _TESTS = _PARTS = range(3)
_WITHOUT_TESTS = ("testFixtures", "jmh")
_EVERYTHING = -1
# A scope is the number of such a part. A file in none, or in several, is in this one. It sees all, and all see it.
ANYWHERE = -1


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
        self.is_test: Callable[[str], bool] = cache(self._is_test)
        self.scopes_of: Callable[[str], frozenset[int]] = cache(self._scopes_of)
        self._viewpoints_of = cache(self._find_viewpoints)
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

    def _is_test(self, path: str) -> bool:
        holders = self._place(path).holders
        if not holders:
            return is_test_path(path)
        module, source_set, folder = holders[0]
        if len(holders) > 1 and holders[1].module is module and holders[1].source_set.is_test != source_set.is_test:
            return is_test_path(path.rpartition("/")[2])  # Code and tests share the folder.
        # Another source set may hold tests that a plugin runs, so only `main` can overrule the path.
        overrules = source_set.name == "main" and "/src/main/" not in f"/{folder}/"
        return source_set.is_test or (not overrules and is_test_path(path))

    def is_resource(self, path: str) -> bool:
        """Say whether a file is only copied to the class path, even if it is Java."""
        holders = self._place(path).holders
        return bool(holders) and all(each.folder not in each.source_set.sources for each in holders)

    def gradle_tasks_of(self, path: str) -> list[str]:
        """Return the tasks that run a file's tests. Where those are not known, `check` is the best guess."""
        module, source_set = self.module_of(path), self.source_set_of(path)
        if source_set is None or not module.gradle_build:
            task = conventional_task(f"/{path}".partition("/src/")[2].partition("/")[0])
            is_outside = not module.gradle_build and self._modules.get("", module).gradle_path and module.coordinates
            return [] if is_outside or module.is_detached else [self._gradle_path(module, task)]
        return self.gradle_tasks_of_set(module, source_set)

    def gradle_tasks_of_set(self, module: Module, source_set: SourceSet) -> list[str]:
        if module.is_detached or source_set.name in _WITHOUT_TESTS:
            return []
        # Android's `test` only stands for the tasks of all variants.
        tasks = source_set.tasks[:1] if source_set.tasks[1:] == ("test",) else source_set.tasks
        return [self._gradle_path(module, task) for task in tasks or ["check"]]

    def every_gradle_task(self) -> list[str]:
        """A task's name alone runs it in every project of the build, but in no included build."""
        tasks, root = {"test"}, self._modules.get("")
        for module, source_set in self.sets():
            if source_set.is_test and source_set.sources and not module.is_detached:
                is_included = root and root.gradle_build and module.gradle_build not in ("", root.gradle_build)
                is_guessed = module.gradle_build and not source_set.tasks
                named = self.gradle_tasks_of_set(module, source_set) if is_included or is_guessed else source_set.tasks
                tasks.update(() if is_build_code(module.gradle_build) else named)
        return sorted(tasks)

    def _gradle_path(self, module: Module, task: str) -> str:
        if not module.folder and module.gradle_build in ("build.gradle", "build.gradle.kts"):
            return task  # The settings may lie above the project, and `:test` would then be another module's.
        project = module.gradle_path or module.folder.replace("/", ":")
        return ":".join(["", *filter(None, project.split(":")), task])

    def can_see(self, from_path: str, to_path: str) -> bool:
        """Say whether the second file may be on the class path when the first is compiled or run."""
        viewpoints = self._viewpoints_of(from_path)
        return not viewpoints or any(starmap(self.sees, product(viewpoints, self.scopes_of(to_path))))

    def _scopes_of(self, path: str) -> frozenset[int]:
        """Return the parts of modules as which others see a file. Modules may share a folder."""
        scopes = [self.scope_of_set(each.module, each.source_set) for each in self._place(path).holders]
        return frozenset(scopes or [ANYWHERE])

    def scope_of(self, path: str) -> int:
        return self._only(self.scopes_of(path))

    def viewpoint_of(self, path: str) -> int:
        """Return the part of a module whose class path a file has."""
        return self._only(self._viewpoints_of(path))

    def _find_viewpoints(self, path: str) -> frozenset[int]:
        return frozenset(self.viewpoint_of_set(each.module, each.source_set) for each in self._place(path).holders)

    def scope_of_set(self, module: Module, source_set: SourceSet) -> int:
        is_main = not source_set.is_test and source_set.name != "testFixtures"
        return self.main_scope_of(module) if is_main else self.viewpoint_of_set(module, source_set)

    def viewpoint_of_set(self, module: Module, source_set: SourceSet) -> int:
        return self._first_part[module.folder] + {"main": _MAIN, "testFixtures": _FIXTURES}.get(source_set.name, _TESTS)

    def main_scope_of(self, module: Module) -> int:
        return self._first_part.get(module.folder, ANYWHERE)

    def test_scope_of(self, module: Module) -> int:
        return self._first_part[module.folder] + _TESTS

    def has_modules_below(self, module: Module) -> bool:
        return module.folder in self._parents

    @cached_property
    def _parents(self) -> set[str]:
        return {
            each[:place]
            for each in self._modules
            if each
            for place in (0, *(n for n, mark in enumerate(each) if mark == "/"))
        }

    def sees(self, viewpoint: int, scope: int) -> bool:
        return ANYWHERE in (viewpoint, scope) or bool(self._visible[viewpoint] >> scope & 1)

    def applications(self) -> list[int]:
        """Give each module on which no other depends a bit for every scope that it sees. A cycle counts as one."""
        alike: dict[int, int] = {}
        for main in self._first_part.values():
            alike[self._visible[main]] = alike.get(self._visible[main], 0) | 1 << main
        used = reduce(or_, (seen & ~mains for seen, mains in alike.items()), 0)
        return [seen for seen, mains in alike.items() if mains & ~used]

    def sets(self) -> Iterator[tuple[Module, SourceSet]]:
        return ((module, source_set) for module in self.layout.modules for source_set in module.source_sets)

    def scopes_by_viewpoint(self) -> dict[int, list[int]]:
        """List what is seen from each source set. `ANYWHERE` stands in where that is all."""
        scopes = sorted({*starmap(self.scope_of_set, self.sets()), *map(self.main_scope_of, self.layout.modules)})
        every = sum(1 << scope for scope in scopes)
        found = {
            viewpoint: [scope for scope in scopes if seen >> scope & 1]
            for viewpoint in starmap(self.viewpoint_of_set, self.sets())
            if (seen := self._visible[viewpoint]) & every != every
        }
        return found | {ANYWHERE: scopes}

    @staticmethod
    def _only(parts: Set[int]) -> int:
        return min(parts) if len(parts) == 1 else ANYWHERE

    @cached_property
    def _visible(self) -> list[int]:
        """Another build's modules are used by the names that they are published under, which no script need show."""
        in_build: dict[str, int] = {}
        in_maven = for_builds = 0
        for module in self.layout.modules:
            parts = 2 ** len(_PARTS) - 1 << self._first_part[module.folder]
            in_build[module.gradle_build] = in_build.get(module.gradle_build, 0) | parts
            in_maven |= parts if module.coordinates else 0
            for_builds |= parts if is_build_code(f"{module.folder}/") else 0
        return [
            self._seen[self._first_part[module.folder] + part]
            | ~(for_builds | (in_build[module.gradle_build] if module.gradle_build else in_maven))
            for module in self.layout.modules
            for part in _PARTS
        ]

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
