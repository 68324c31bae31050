"""List the routes of a router, with the prefixes and the conditions of all that they are nested in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from kg_action.frameworks.findings import ANY_VERB, Route, Taken
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.frameworks.web.functional.interpreter import Interpreter
from kg_action.frameworks.web.functional.routers import conjunction
from kg_action.frameworks.web.functional.things import Branch, Call, Function, Instance, Predicate, Router, Thing
from kg_action.frameworks.web.spring_web import join
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED

_MOST_VISITS = 256  # One router may be nested in this many ways.


class Declared(NamedTuple):
    route: Route
    place: tuple[str, int, str]  # These are the file, the line and the name of the call that declares it.
    taken: Taken | None


class _Nesting(NamedTuple):
    outer: Predicate  # Its paths are the prefixes.
    files: tuple[str, ...]  # Each prefix was given in one of these.
    turns: Mapping[object, int]


class Listing:
    def __init__(self, code: Code, interpreter: Interpreter) -> None:
        self._code = code
        self._store = code.store
        self._interpreter = interpreter

    def of(self, top: Router, prefix: str = "") -> Iterator[Declared]:
        """Yield them in the order in which Spring tries them."""
        start = _Nesting(Predicate(paths=(prefix,)), ("",), {})
        waiting = [(branch, start) for branch in reversed(top.branches)]
        visits: dict[Router, list[_Nesting]] = {top: [start]}
        while waiting:
            branch, nesting = waiting.pop()
            if any(nesting.turns.get(loop, turn) != turn for loop, turn in branch.turns.items()):
                continue  # A builder that a loop makes anew in each turn is one thing here.
            if branch.is_route:
                yield from self._declared(branch, nesting)
                continue
            for inner in reversed(list(_inside(branch, nesting))):
                for router in reversed(branch.targets):
                    if type(router) is Router and inner not in (seen := visits.setdefault(router, [])):
                        seen += [inner] * (is_new := len(seen) < _MOST_VISITS)
                        waiting += [(each, inner) for each in reversed(router.branches) if is_new]

    def _declared(self, branch: Branch, nesting: _Nesting) -> Iterator[Declared]:
        call, outer = branch.call, nesting.outer
        place = call.scope.frame.path, call.written.line, call.written.name
        # A test may bind one class's router alone, and then leaves out the prefixes that other files add.
        foreign = next((count for count, file in enumerate(nesting.files) if file == place[0]), len(outer.paths))
        handlers = [handler for thing in branch.targets or [UNKNOWN] for handler in self._handlers(thing)]
        for own in branch.predicates:
            if not (both := conjunction(outer, own)):
                continue
            path = _joined(*outer.paths, _own_path(own, outer))
            remarks = [*[f"params={','.join(both.parameters)}"] * bool(both.parameters), *both.conditions]
            provenance = AMBIGUOUS if both.is_guess or len(handlers) > 1 else EXTRACTED
            mount = _joined(*outer.paths[:foreign]).removesuffix("/")
            route = Route("", both.verb or ANY_VERB, path, "", provenance, both.parameters, bool(both.conditions))
            if not both.verb and not own.paths and own.may_test_path:  # What hides the path may hide the verb.
                route = route._replace(shown_verb=shown(UNKNOWN))
            for member, function, taken in handlers:
                found = route._replace(member=member, function=function, mount=mount, note="; ".join(remarks))
                if not member:
                    note = "; ".join((*remarks, "its handler is not known"))
                    found = found._replace(member=call.written.source, note=note, provenance=INFERRED)
                yield Declared(found, place, taken)

    def _handlers(self, thing: Thing) -> list[tuple[str, int, Taken | None]]:
        """Return each member that may handle the request, with the number of its lambda if that does."""
        if type(thing) is Instance:
            named = self._code.hierarchy.methods(thing.cls, ["handle"])
            return [(each.id, 0, None) for each in named if len(each.parameters) == 1] or [("", 0, None)]
        if type(thing) is not Function:
            return [("", 0, None)]
        description = self._store.description_of(thing.scope.frame.path)
        function = description.functions[thing.number]
        taken = Taken(function.source, thing.number)
        methods = (
            self._referred_to(thing, Call(thing.scope, description.call_in(function), ())) if function.name else []
        )
        return [(each, 0, taken) for each in methods] or [(function.source, thing.number, taken)]

    def _referred_to(self, function: Function, reference: Call) -> list[str]:
        """An override stands for the method that it overrides, if the reference is on an object that has one."""
        targets = [each for each in reference.written.targets if self._store.declares(each)]
        if targets and not any(map(self._store.below, targets)):
            return targets
        objects, on = self._interpreter.calls.objects, reference.written.on
        things = self._interpreter.evaluate(function.scope, on)
        if UNKNOWN in things or not things:
            things = things + objects.beans(reference.written.receiver)
        asked = reference._replace(arguments=[list])
        found = [
            each.id for thing in things if type(thing) is Instance for each in objects.methods_run(thing.cls, asked)
        ]
        return list(dict.fromkeys(found)) or targets


def _inside(branch: Branch, nesting: _Nesting) -> Iterator[_Nesting]:
    turns = {**nesting.turns, **branch.turns} if any(each.paths for each in branch.predicates) else nesting.turns
    for own in branch.predicates:
        prefixes = own.paths or (UNKNOWN,) * own.is_unread
        if both := conjunction(nesting.outer, replace(own, paths=prefixes)):
            yield _Nesting(both, nesting.files + (branch.call.scope.frame.path,) * len(prefixes), turns)


def _own_path(own: Predicate, outer: Predicate) -> str:
    """Without a pattern a route takes any path. Under a prefix, it is meant for the prefix itself."""
    if own.paths:
        return min(own.paths, key=lambda path: (UNKNOWN in path, "*" in path))
    return (
        UNKNOWN
        if own.may_test_path or (outer.may_test_path and not any(outer.paths))
        else ""
        if any(outer.paths)
        else "/**"
    )


def _joined(*paths: str) -> str:
    return shown(re.sub(f"{UNKNOWN}(?:/{UNKNOWN})+", UNKNOWN, join(*paths).replace("//", "/")))
