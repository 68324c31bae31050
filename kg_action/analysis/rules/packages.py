"""Give the dependencies among the packages directly below one. A package is read only when a search comes to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from kg_action.analysis.architecture.codebase import Codebase, common_package, package_below
from kg_action.analysis.architecture.layers import Pair
from kg_action.analysis.rules.patterns import Scope
from kg_action.graph.uses import Use
from kg_action.rule_settings import Rule


class Packages:
    """A group is one such package, with all that is below it."""

    def __init__(self, rule: Rule, name: str, code: Codebase) -> None:
        self.rule = rule
        self._code = code
        self._scope = Scope(rule, [name], code)
        self._name = self._scope.names[0]
        self.group_of = cache(self._group_of)
        self.files_in = cache(self._files_in)
        self.used_by = cache(lambda group: self.used_from(group, self.files_in(group)))
        self.maybe_used_by = cache(lambda group: self.used_from(group, self.files_in(group), with_guesses=True))
        self._group_of_type = cache(lambda cls: self.group_of(code.path_of(cls)))

    @cached_property
    def groups(self) -> list[str]:
        candidates = {package_below(root, package) for package, root in self._roots.items()}
        return sorted(filter(self.files_in, candidates))

    def pairs(self, paths: Iterable[str], *, with_guesses: bool = False) -> set[Pair]:
        own = ((self.group_of(path), path) for path in paths if self.group_of(path))
        return {
            (group, each) for group, path in own for each in self.used_from(group, [path], with_guesses=with_guesses)
        }

    def used_from(self, group: str, paths: list[str], *, with_guesses: bool = False) -> list[str]:
        """List the other groups that some files of a group use."""
        types = set[str]()
        for _, used in self._code.types_used(paths):
            types.update(used.certain, used.guessed if with_guesses else ())
        # A name with a star stands for several packages, and each is judged by itself.
        parent = group.rpartition(".")[0]
        others = set(map(self._group_of_type, [each for each in types if each.startswith(parent)])) - {"", group}
        return sorted(each for each in others if each.rpartition(".")[0] == parent)

    def weights(self) -> Counter[Pair]:
        weights = Counter[Pair]()
        for group in self.groups:
            for _, used in self._code.types_used(self.files_in(group)):
                for cls, lines in used.certain.items():
                    if (target := self._group_of_type(cls)) in self.used_by(group):
                        weights[group, target] += lines
        return weights

    def uses_of(self, pair: Pair, paths: Iterable[str] | None = None) -> Iterator[Use]:
        """Each is certain if its type is."""
        source, target = pair
        own = self.files_in(source) if paths is None else [each for each in paths if self.group_of(each) == source]
        for path, used in self._code.types_used(own):
            if any(
                self._group_of_type(each) == target for each in used.certain | used.guessed if each.startswith(target)
            ):
                for use in self._code.uses_in(path):
                    if not use.is_implicit and self._group_of_type(use.through) == target:
                        yield use._replace(is_certain=use.is_type_certain)

    def _group_of(self, path: str) -> str:
        code = self._code
        if path not in code.paths or (package := code.package_of(path)) not in self._roots:
            return ""
        if not (self._is_package or self._name.module_around(path)):
            return ""
        is_left_out = not self.rule.has_tests and code.is_test(path)
        if is_left_out or self._scope.is_excepted((code.records.classes[path] or [package])[0], path):
            return ""
        return package_below(self._roots[package], package)

    def _files_in(self, group: str) -> list[str]:
        packages = sorted(each for each, root in self._roots.items() if package_below(root, each) == group)
        return [path for each in packages for path in self._code.files_by_package[each] if self.group_of(path)]

    @cached_property
    def _is_package(self) -> bool:
        """A package goes before a module of its name, unless only tests have it."""
        name, code = self._name, self._code
        if not name.may_be_module:
            return True
        return any(self._scope.files_among(code.files_by_package[each]) for each in name.packages)

    @cached_property
    def _roots(self) -> dict[str, str]:
        """Give each package the named one above it, whose own classes usually wire all together and are in no group."""
        name, code = self._name, self._code
        if self._is_package:
            roots = {package: name.pattern.extent(package) for package in name.packages}
        else:
            inside = {code.package_of(path) for path in self._scope.files_among(filter(name.module_around, code.paths))}
            inside -= {""}
            roots = dict.fromkeys(inside & code.packages, common_package(inside))
        return {package: root for package, root in roots.items() if package != root}
