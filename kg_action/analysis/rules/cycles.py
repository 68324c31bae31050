"""Find the cycles among the packages of a `no_cycles` rule, and the dependencies by which a change closed one."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from kg_action.analysis.architecture.codebase import Codebase, common_package, package_below
from kg_action.analysis.architecture.layers import Pair, cycle_through, layered
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.novelty import pair_uses
from kg_action.analysis.rules.patterns import Name, Scope
from kg_action.analysis.rules.version import Version
from kg_action.graph.uses import Use
from kg_action.rule_settings import Rule


class Packages:
    """Hold the dependencies among the packages directly below those of one name."""

    def __init__(self, rule: Rule, name: str, code: Codebase) -> None:
        self.rule = rule
        self._code = code
        self._scope = Scope(rule, [name], code)
        self._name: Name = self._scope.names[0]
        self.group_of = cache(self._group_of)
        self._group_of_type = cache(lambda cls: self.group_of(code.path_of(cls)))
        self._root_in = cache(self._find_root)
        self._groups = cache(self._find_groups)

    def files(self) -> list[str]:
        return [path for paths in self._groups().values() for path in paths]

    def weights(self, paths: Iterable[str], *, with_guesses: bool = False) -> Counter[Pair]:
        weights = Counter[Pair]()
        for path, used in self._code.types_used([path for path in paths if self.group_of(path)]):
            source = self.group_of(path)
            for cls, lines in (used.guessed | used.certain if with_guesses else used.certain).items():
                if (target := self._group_of_type(cls)) and target != source:
                    weights[source, target] += lines
        return Counter({pair: weight for pair, weight in weights.items() if _are_siblings(*pair)})

    def uses_of(self, pair: Pair, paths: Iterable[str] | None = None) -> Iterator[Use]:
        source, target = pair
        own = (
            self._groups().get(source, [])
            if paths is None
            else [each for each in paths if self.group_of(each) == source]
        )
        for path, used in self._code.types_used(own):
            if target in map(self._group_of_type, used.certain | used.guessed):
                uses = (use for use in self._code.uses_in(path) if not use.is_implicit)
                yield from (
                    use._replace(is_certain=use.is_type_certain)
                    for use in uses
                    if self._group_of_type(use.through) == target
                )

    def violation(self, cycle: Sequence[str], uses: Sequence[Use], *, is_certain: bool) -> Violation:
        # The last use on a line is a member's, if there is one, and says more than the type's.
        shown = list({use[:2]: use for use in [use for use in uses if use.is_certain] or uses}.values())
        steps = (self.uses_of(pair) for pair in pairwise(cycle[1:]))
        way_back = [next(use for use in step if use.is_certain or not is_certain) for step in steps]
        return Violation(self.rule, *shown[0][:3], is_certain, shown, cycle, way_back)

    def _group_of(self, path: str) -> str:
        """The classes of the named package itself usually wire the others together, so they are in no group."""
        if path not in self._code.paths or not self._name.may_be_in(path):
            return ""
        package = self._code.package_of(path)
        module = self._name.module_around(path)
        root = self._root_in(module) if module else self._name.pattern.extent(package)
        if package == root or not (root or module) or (not self.rule.has_tests and self._code.is_test(path)):
            return ""
        classes = self._code.records.classes[path] or [package]
        return "" if self._scope.is_excepted(classes[0], path) else package_below(root, package)

    def _find_root(self, module: str) -> str:
        inside = (
            path for path in self._scope.files_among(self._code.paths) if self._name.module_around(path) == module
        )
        return common_package(filter(None, map(self._code.package_of, inside)))

    def _find_groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self._code.paths:
            if group := self.group_of(path):
                groups.setdefault(group, []).append(path)
        return groups


def standing_cycles(packages: Packages) -> Iterator[Violation]:
    """Name the lightest dependencies without which there would be none."""
    files = packages.files()
    certain, every = packages.weights(files), packages.weights(files, with_guesses=True)
    for tangle in layered({each for pair in certain for each in pair}, certain).tangles:
        for pair in tangle.breaks:
            yield packages.violation(cycle_through(pair, _used(certain)), list(packages.uses_of(pair)), is_certain=True)
    for pair in sorted(every.keys() - certain.keys()):
        if cycle := cycle_through(pair, _used(every)):
            yield packages.violation(cycle, list(packages.uses_of(pair)), is_certain=False)


def new_cycles(
    now: Packages, earlier: Sequence[Packages], changed: Sequence[str], *, base: Version, head: Version
) -> Iterator[Violation]:
    """The first of `earlier` is the same rule in the base. The others are the base's own, if those are gone."""
    before = earlier[0]
    gained = now.weights(changed).keys() - before.weights(changed).keys()
    gained |= now.weights(changed, with_guesses=True).keys() - before.weights(changed, with_guesses=True).keys()
    # Most such dependencies stand in another file of the same package.
    unchanged = set(now.files()).difference(changed) if gained else ()
    sources = {source for source, _ in gained}
    if not (gained := gained - now.weights(path for path in unchanged if now.group_of(path) in sources).keys()):
        return
    certain, every = now.weights(now.files()), now.weights(now.files(), with_guesses=True)
    guessed_before = before.weights(before.files(), with_guesses=True).keys() if every != certain else ()
    gone = cache(lambda: [use for each in earlier for use in _on_cycles_that_are_gone(each, every, changed)])
    for pair in sorted(gained):
        cycle = cycle_through(pair, _used(certain)) if pair in certain else []
        is_certain = bool(cycle)
        if cycle := cycle or (cycle_through(pair, _used(every)) if pair not in guessed_before else []):
            uses = list(now.uses_of(pair, changed))
            _, moved = pair_uses(gone(), uses, base, head)
            if not moved:
                yield now.violation(cycle, uses, is_certain=is_certain)


def _on_cycles_that_are_gone(before: Packages, present: Collection[Pair], changed: Sequence[str]) -> Iterator[Use]:
    """A package that is renamed takes its cycles along."""
    if lost := [pair for pair in before.weights(changed, with_guesses=True) if pair not in present]:
        used = _used(before.weights(before.files(), with_guesses=True))
        yield from (use for pair in lost if cycle_through(pair, used) for use in before.uses_of(pair, changed))


def _used(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    used: dict[str, list[str]] = {}
    for source, target in sorted(pairs):
        used.setdefault(source, []).append(target)
    return used


def _are_siblings(one: str, other: str) -> bool:
    """A name with a star stands for several packages, and each is judged by itself."""
    return one.rpartition(".")[0] == other.rpartition(".")[0]
