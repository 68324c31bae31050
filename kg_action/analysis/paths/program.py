"""Give the application's calls, classes and modules, without those of the tests."""

from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

from kg_action.analysis.paths.effort import Effort
from kg_action.extract.mentions import EXTENDS_OR_OVERRIDES
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.frameworks.wiring import Wiring
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, DescribedFunction, Result, This
from kg_action.graph.model import CALLS, CONSTRUCTOR, METHOD, Node
from kg_action.graph.references import SUPER, Binding, Places
from kg_action.project.lookup import ANYWHERE
from kg_action.store.dispatch import OUTSIDE
from kg_action.store.flows import Flow, name_of
from kg_action.store.hierarchy import known_class, split_type

_MOST_APPLICATIONS = 62  # A set of them must fit a machine word, so any more share their bits with these.
_LAMBDA = "lambda "
OTHER_LAMBDAS = f"{_LAMBDA}0 "  # This stands for those of an interface, where it does not matter which.


class Spot(NamedTuple):
    """A spot is a call in a file, by its number in the file's flow."""

    path: str
    number: int


def function_id(path: str, number: int) -> str:
    """An object is known by its class. A lambda has none, so it gets this name."""
    return f"{_LAMBDA}{number} {path}"


def function_named(thing: str) -> tuple[str, int] | None:
    if not thing.startswith(_LAMBDA) or thing == OTHER_LAMBDAS:
        return None
    _, number, path = thing.split(" ", 2)
    return path, int(number)


class Program:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self.code = wiring.code
        self.store = wiring.code.store
        self.hierarchy = wiring.code.hierarchy
        self.effort = Effort(self.store.reads)
        self.callers = cache(self._find_callers)
        self.classes_of = cache(self._find_classes)
        self.classes_running = cache(self._find_classes_running)
        self.implementations = cache(self._find_implementations)
        self.applications_of = cache(self._find_applications)
        self._applications_seeing = cache(self._find_applications_seeing)

    def flow(self, path: str) -> Flow:
        self.effort.check()
        return self.store.flow_of(path)

    def call(self, spot: Spot) -> DescribedCall:
        return self.flow(spot.path).call(spot.number)

    def site(self, spot: Spot) -> Site:
        return Site(spot.path, self.call(spot))

    def arguments_at(self, site: Site, position: int) -> list[Term]:
        """Return what a call passes for a parameter. One of variable arity may get any number of values."""
        declared = (self.store.node(each).parameters[position:] for each in site.call.targets)
        is_variable = any(rest and rest[0].endswith("...") for rest in declared)
        return list(map(site.argument, range(position, len(site.call.arguments) if is_variable else position + 1)))

    def receivers_of(self, spot: Spot) -> frozenset[str]:
        call = self.call(spot)
        owners = (
            [call.receiver] if known_class(call.receiver) else map(ids.owner_of, filter(self.is_written, call.targets))
        )
        return frozenset().union(*map(self.classes_of, owners))

    def function(self, path: str, number: int) -> DescribedFunction:
        return self.store.description_of(path).functions[number]

    def is_written(self, node_id: str) -> bool:
        """Say whether the project has the declaration itself, and does not only inherit it from a library."""
        return not ids.is_library_member(node_id) and self.store.declares(node_id)

    def spots_of(self, found: list[tuple[Binding, Places]]) -> list[Spot]:
        spots: dict[Spot, None] = {}
        for binding, places in found:
            is_constructor = ids.member_key(binding.target).startswith(ids.CONSTRUCTOR_NAME)
            name = ids.CONSTRUCTOR_NAME if is_constructor else binding.name
            for source, line in places:
                if not self.store.is_test(path := self.store.node(source).file):
                    flow = self.flow(path)
                    numbers = (n for n in flow.calls_at(source, name, line) if binding.target in flow.call(n).targets)
                    spots |= dict.fromkeys(Spot(path, number) for number in numbers)
        return sorted(spots)

    def calls_of(self, member: str) -> list[Spot]:
        """Return the calls that name the member itself."""
        return self.spots_of(self.store.references_to(member, CALLS))

    def is_constructor_call(self, spot: Spot) -> bool:
        """Tell `this(...)` and `super(...)` from `new`."""
        call = self.call(spot)
        member = self.store.node(call.source)
        if call.name != ids.CONSTRUCTOR_NAME or member.kind != CONSTRUCTOR:
            return False
        is_used = self.flow(spot.path).uses_of(name_of(Result(spot.number)))
        return self.hierarchy.is_subtype(member.owner, split_type(call.receiver)[0]) and not is_used

    def heirs_behind(self, spot: Spot) -> frozenset[str]:
        """Return the classes whose objects are made through a call of `super(...)`, and nothing for any other call."""
        call = self.call(spot)
        cls = ids.owner_of(call.source)
        is_super = self.is_constructor_call(spot) and cls != split_type(call.receiver)[0]
        return self.classes_of(cls) if is_super else frozenset()

    def files_using(self, node_id: str) -> list[str]:
        paths = {self.store.node(node_id).file, *self.store.files_referring_to(node_id)}
        return sorted(path for path in paths if path and not self.store.is_test(path))

    def method_of(self, cls: str, target: str) -> Node | None:
        """Return what a call of the target runs on an object of the class."""
        methods = self.hierarchy.methods(cls, [ids.member_name(target)])
        if self.is_written(target):
            methods = [each for each in methods if each.id == target or target in self.hierarchy.all_above(each.id)]
        return min(methods, key=self._generality, default=None)

    def may_run_on(self, member: Node, classes: frozenset[str]) -> bool:
        """Say no for a method that all these classes override, where nothing calls it through `super`."""
        if member.kind != METHOD or not self.classes_running(member.id).isdisjoint(classes):
            return True
        if not classes <= self.classes_of(member.owner):
            return True
        return any(binding.dispatch == SUPER for binding, _ in self.store.references_to(member.id, CALLS))

    def is_handed_over(self, cls: Node) -> bool:
        """An anonymous class is a callback, unless it is the body of an enum's constant."""
        return cls.is_anonymous and all(self.store.node(each).kind != "enum" for each in self.hierarchy.parents(cls.id))

    def returns_itself(self, method: Node) -> bool:
        described = self.store.described(method.id)
        is_lomboks = method.implicit and not described.values and known_class(described.type) == method.owner
        return is_lomboks or any(type(each) is This for each in described.values)

    def _generality(self, method: Node) -> tuple[bool, bool]:
        """A class's method wins over an interface's default (JLS 8.4.8)."""
        return method.is_abstract, self.store.node(method.owner).kind == "interface"

    def _find_callers(self, member: str) -> list[Spot]:
        ways = (calls for calls in self.code.dispatch.incoming(member) if calls.way != OUTSIDE)
        return self.spots_of([each for calls in ways for each in calls.found])

    def _find_classes(self, spelt: str) -> frozenset[str]:
        """Return the classes that a value of the type may have. An abstract one counts if nothing extends it."""
        self.effort.check()
        store, cls = self.store, known_class(spelt)
        below = [each for each in self._in_application(cls) if store.declares(each)] if cls else []
        classes = {each for each in below if not (self.code.is_abstract(each) and self._in_application(each)[1:])}
        if "<" in spelt:
            classes = {each for each in classes if self.hierarchy.may_be(spelt, each)}
        interfaces = (each for each in below if store.node(each).kind == "interface")
        return frozenset(classes | {OTHER_LAMBDAS} if any(map(self._has_lambdas, interfaces)) else classes)

    def _has_lambdas(self, interface: str) -> bool:
        paths = self.store.files_mentioning(EXTENDS_OR_OVERRIDES + interface)
        files = (self.store.file(path) for path in paths if not self.store.is_test(path))
        return any(each.interface == interface for file in files for each in file.outline.functions)

    def _find_classes_running(self, method_id: str) -> frozenset[str]:
        """Return the classes that have the method as it is written."""
        method = self.store.node(method_id)
        overriding = (self.store.node(edge.source) for edge in self.store.below(method_id))
        hiding = (self.classes_of(each.owner) for each in overriding if each.owner != method.owner)
        return self.classes_of(method.owner).difference(*hiding, [OTHER_LAMBDAS])

    def _find_implementations(self, target: str) -> list[Node]:
        if not self.is_written(target):
            return []
        nodes = map(self.store.node, self._in_application(target))
        return [each for each in nodes if not (each.kind == METHOD and each.is_abstract)]

    def _in_application(self, top: str) -> list[str]:
        store = self.store
        return [
            top,
            *(each for each in self.hierarchy.at_or_below(top)[1:] if not store.is_test(store.node(each).file)),
        ]

    def _find_applications(self, path: str) -> int:
        """Return a bit for each application that may hold the file."""
        return self._applications_seeing(self.store.modules.scopes_of(path))

    def _find_applications_seeing(self, scopes: frozenset[int]) -> int:
        bits = sum(1 << scope for scope in scopes - {ANYWHERE})
        return sum(1 << number for number, seen in enumerate(self._applications) if seen & bits) or -1

    @cached_property
    def _applications(self) -> list[int]:
        every = self.store.modules.applications()
        return [reduce(or_, every[start::_MOST_APPLICATIONS]) for start in range(min(len(every), _MOST_APPLICATIONS))]
