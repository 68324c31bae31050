"""Say which configurations may belong to the application that serves a class, going by what modules see."""

from collections.abc import Iterable
from functools import cache

from kg_action.frameworks.values.code import Code
from kg_action.store.files import grouped


class Configurations:
    """These are files that set something for a whole application. A test's holds only for its own file."""

    def __init__(self, code: Code, paths: Iterable[str]) -> None:
        self._code = code
        self._modules = code.store.modules
        self._paths = dict.fromkeys(paths)
        self._by_module = grouped((code.module_of(path), path) for path in self._paths if not code.is_test(path))
        self._of_module = cache(self._find_of_module)

    def around(self, path: str) -> list[list[str]]:
        """Return the configurations that may hold for a file, in groups from the nearest to the farthest."""
        if not self._paths:
            return []
        own = [path] if path in self._paths and self._code.is_test(path) else []
        return list(filter(None, [own, *self._of_module(self._code.module_of(path), self._modules.scope_of(path))]))

    def _find_of_module(self, module: str, scope: int) -> list[list[str]]:
        modules = self._modules
        others = [path for folder, paths in self._by_module.items() if folder != module for path in paths]
        using = [path for path in others if modules.sees(modules.viewpoint_of(path), scope)]
        if module in self._by_module or using:
            viewpoints = [scope]
        else:  # A third module may put the two together.
            viewpoints = [
                each for each in map(modules.main_scope_of, modules.layout.modules) if modules.sees(each, scope)
            ]
        beside = [path for path in others if any(modules.sees(each, modules.scope_of(path)) for each in viewpoints)]
        return [self._by_module.get(module, []), using, beside]
