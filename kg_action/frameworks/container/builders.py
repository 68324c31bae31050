"""Retrace the calls by which a builder was set up, through variables, the project's own methods and beans."""

from collections.abc import Container, Iterable, Iterator
from functools import cache

from kg_action.frameworks.container.injection import Injection
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term
from kg_action.graph import ids
from kg_action.graph.description import FunctionValue, LocalValue, Result
from kg_action.store.files import grouped
from kg_action.store.hierarchy import simple_name

Chain = list[Site]  # Each call is made on what the one before it gives.

_MOST_CHAINS = 16


class Builders:
    """Each family makes its own, which lasts as long as its search."""

    def __init__(self, code: Code) -> None:
        self.injection = Injection(code)
        self._code = code
        self._calls_on = cache(self._find_calls_on)

    def chains_to(self, evaluation: Evaluation, last: Site, *, is_mutable: bool = True) -> list[Chain]:
        """Return each chain that may end with the call. A mutable builder is also set up by statements of their own."""
        chains, waiting = [], [([last], {id(last.call)})]
        while waiting:
            backward, seen = waiting.pop()
            current = backward[-1]
            leaves = self.injection.leaves(evaluation, current.receiver)
            sites = ((leaf, evaluation.site_of(leaf)) for leaf in leaves)
            before = [(leaf, site) for leaf, site in sites if site and id(site.call) not in seen]
            if not before:
                chains.append(backward[::-1])
            before = before[: _MOST_CHAINS - len(chains) - len(waiting)]
            for leaf, site in before:
                longer, known = (backward, seen) if len(before) == 1 else (list(backward), set(seen))
                added = [site, *(self._statements_on(leaf, current, seen) if is_mutable else ())]
                longer += reversed(added)
                known.update(id(each.call) for each in added)
                waiting.append((longer, known))
        return chains

    def chains_of(self, evaluation: Evaluation, term: Term) -> list[Chain]:
        sites = filter(None, map(evaluation.site_of, self.injection.leaves(evaluation, term)))
        return [chain for site in sites for chain in self.chains_to(evaluation, site)]

    def results_of(self, function: Term) -> list[Term]:
        if type(function.value) is not FunctionValue:
            return []
        described = self._code.store.description_of(function.path).functions[function.value.number]
        return list(map(function.part, described.results))

    def calls_on_variable(self, made: Term) -> list[Site]:
        """Return the calls on the variables that hold a call's result, and those that are chained to them."""
        if type(made.value) is not Result:
            return []
        description, calls_on = self._code.store.description_of(made.path), self._calls_on(made.path)
        numbers = dict.fromkeys(calls_on.get((True, made.value.call), ()))
        waiting = list(numbers)
        for number in waiting:
            waiting += calls_on.get((False, number), ())
        return [Site(made.path, description.call(number), made.passed) for number in sorted(set(waiting))]

    def _statements_on(self, made: Term, user: Site, seen: set[int]) -> Iterator[Site]:
        """Those after the call that uses the builder come too late."""
        for site in self.calls_on_variable(made):
            if site.call is user.call:
                return
            if id(site.call) not in seen:
                yield site

    def _find_calls_on(self, path: str) -> dict[tuple[bool, int], list[int]]:
        """Group a file's calls by whether they are made on a variable, and by the call that gives their receiver."""
        description, pairs = self._code.store.description_of(path), []
        for number in (each for numbers in description.call_numbers.values() for each in numbers):
            on = description.call(number).on
            held = description.values_of(on) if type(on) is LocalValue else [on]
            pairs += [((type(on) is LocalValue, each.call), number) for each in held if type(each) is Result]
        return grouped(pairs)


def files_naming(code: Code, classes: Iterable[str]) -> list[str]:
    """Return the files that may use one of a library's classes, without reading any."""
    store, paths = code.store, set[str]()
    for cls in classes:
        if "." in cls.removeprefix(f"{ids.package_of(cls)}."):  # A name such as `Builder` alone says nothing.
            paths.update(path for each in store.spellings(cls) for path in store.files_referring_to(each))
        else:
            paths.update(store.files_naming_outside(simple_name(cls)))
    return sorted(paths)


def calls_in(code: Code, paths: Iterable[str], names: Container[str]) -> Iterator[Site]:
    """The class of a builder is mostly unknown after its first call, so its calls are found by name."""
    for path in paths:
        description = code.store.description_of(path)
        for (name, _), numbers in description.call_numbers.items():
            yield from (Site(path, description.call(number)) for number in (numbers if name in names else ()))


def is_on(code: Code, chain: Chain, classes: tuple[str, ...]) -> bool:
    return any(code.hierarchy.is_one_of(site.call.receiver, classes) for site in chain if site.call.receiver)


def name_of(site: Site) -> str:
    """Return the name of the method that is called, or of the class that is created."""
    return simple_name(site.call.receiver) if site.call.name == ids.CONSTRUCTOR_NAME else site.call.name
