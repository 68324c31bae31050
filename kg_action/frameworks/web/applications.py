"""Say which configurations may belong to the application that serves a class, going by what modules see.

The nearest is one in the class's own module, then in a module that depends on it, then in one that it depends on, and
last in one that a third module puts beside it.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from kg_action.frameworks.values.code import Code
from kg_action.store.files import grouped


class Configurations:
    """These are files that set something for a whole application. A test's holds only for its own file."""

    def __init__(self, code: Code, paths: Iterable[str]) -> None:
        self._code = code
        self._modules = code.store.modules
        self._of_tests = set(filter(code.is_test, paths := list(paths)))
        self._paths = [path for path in paths if path not in self._of_tests]
        self._by_module = grouped((code.module_of(path), path) for path in self._paths)
        self._seeing, self._seen = cache(self._find_seeing), cache(self._find_seen)
        self._beside = cache(self._find_beside)

    def around(self, path: str) -> Iterator[list[str]]:
        """Yield the configurations that may hold for a file, in groups from the nearest to the farthest."""
        if path in self._of_tests:
            yield [path]
        if self._paths:
            scope, own = self._modules.scope_of(path), self._by_module.get(self._code.module_of(path), [])
            yield from [own] if own else ()
            yield from filter(None, (self._seeing(scope), self._seen(scope)))
            yield from filter(None, [] if own or self._seeing(scope) else [self._beside(scope)])

    def _find_seeing(self, scope: int) -> list[str]:
        return [path for path in self._paths if self._modules.sees(self._modules.viewpoint_of(path), scope)]

    def _find_seen(self, viewpoint: int) -> list[str]:
        return [path for path in self._paths if self._modules.sees(viewpoint, self._modules.scope_of(path))]

    def _find_beside(self, scope: int) -> list[str]:
        """A third module may put the two together."""
        viewpoints = map(self._modules.main_scope_of, self._modules.layout.modules)
        return sorted({path for each in viewpoints if self._modules.sees(each, scope) for path in self._seen(each)})
