"""Say what makes something happen in a test's run, one step away.

The things that happen are called facts. The id of a declaration is the fact that it runs, or is used. The other facts
are tuples, and are never shown.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kg_action.frameworks.findings import EntryPoint, Link
from kg_action.frameworks.testing import containers
from kg_action.frameworks.testing.suites import Suites
from kg_action.frameworks.wiring import Wiring
from kg_action.graph import ids
from kg_action.graph.model import (
    AMBIGUOUS,
    CALLS,
    CONSTRUCTOR,
    EXTRACTED,
    FIELD,
    INFERRED,
    INITIALIZER,
    METHOD,
    Node,
)
from kg_action.graph.paths import is_test_path, module_of
from kg_action.graph.references import READS, SETS, USES, WRITES, Binding, Places
from kg_action.settings import EVENT, HTTP, MESSAGE
from kg_action.store.receivers import split_type

Fact = str | tuple[str, ...]

EXISTS = "exists"  # An object of the class or of one below it exists.
INITIALIZED = "initialized"  # The class is initialized.
NAMED = "named"  # Code that runs names the class.
CALLED = "called"  # The method is called on a receiver of the type, so that an override may run.
IN_MODULE = "in module"  # One of the next two facts holds, for the application in this module.
CONTAINER: Fact = ("container",)  # A container such as Spring's starts.
APPLICATION: Fact = ("application",)  # A container starts, or the test sends a request to one.
DESERIALIZING: Fact = ("deserializing",)

BY_CONTAINER = "the container"
_SERIALIZATION = frozenset(("readObject", "readObjectNoData", "writeObject", "readResolve", "writeReplace"))
_SERIALIZABLE = ("java.io.Serializable",)
_READ_OBJECT = f"java.io.ObjectInputStream#readObject{ids.LIBRARY_PARAMETERS}"
_ACCESSORS = ("get", "set", "is")


class Cause(NamedTuple):
    """The fact leads to its effect in those runs in which the condition holds too."""

    fact: Fact
    condition: Fact | None = None
    line: int = 0
    provenance: str = EXTRACTED
    convention: str = ""
    called: str = ""  # This is the method that the line names, if a mock may stand in for its object.


class Causes:
    def __init__(self, wiring: Wiring, suites: Suites) -> None:
        self._suites = suites
        self._wiring = wiring
        self._code = wiring.code
        self._index = wiring.code.index
        self._dispatch = wiring.code.dispatch
        self._created_for: dict[str, list[Cause]] = {}
        self._constructed: dict[str, bool] = {}
        self._by_receiver: dict[str, dict[str, list[tuple[Binding, Places]]]] = {}

    def of(self, fact: Fact) -> Iterable[Cause]:
        if isinstance(fact, str):
            return self._of_declaration(self._wiring.node(fact))
        if fact[0] == CALLED:
            return _from_references(self._virtual_calls(fact[1])[fact[2]])
        if fact[0] == IN_MODULE:
            causes = [each for whole in {CONTAINER, fact[2:]} for each in self.of(whole) if isinstance(each.fact, str)]
            return [
                each for each in causes if self._applications.may_start(self._index.node(str(each.fact)).file, fact[1])
            ]
        if len(fact) == 1:
            return self._of_whole_run(fact)
        cls = self._index.node(fact[1])
        if fact[0] == NAMED:
            return [*self._users(cls.id, USES), *(Cause((NAMED, edge.source)) for edge in self._index.below(cls.id))]
        return self._of_object(cls) if fact[0] == EXISTS else self._of_initialization(cls)

    def _of_declaration(self, node: Node) -> Iterator[Cause]:
        owner = ids.owner_of(node.id)
        if node.kind == METHOD:
            yield from self._of_method(node, owner)
        elif node.kind == CONSTRUCTOR:
            yield from self._of_constructor(node, owner)
        elif node.kind == INITIALIZER:
            field = self._index.node(node.id.removesuffix("="))
            # The compiler copies a constant to its readers.
            yield Cause(field.id if field.is_constant else (INITIALIZED if node.is_static else EXISTS, owner))
        elif node.kind == FIELD:
            yield from self._users(node.id, READS, WRITES)
            if self._index.annotations_of(node):  # A framework fills it in every object.
                yield Cause((EXISTS, owner), provenance=INFERRED)
        elif node.id.startswith("file:"):
            yield Cause(CONTAINER, provenance=INFERRED)  # A bean in XML is made when the container starts.
        else:
            # What a class's header says, such as the start of its routes, holds for all its members.
            yield from (Cause(member.id) for member in self._index.members(node.id))
        if node.kind in (METHOD, CONSTRUCTOR, FIELD):
            condition = (
                (EXISTS, owner)
                if node.kind == METHOD and not node.is_static and not self._is_interface(owner)
                else None
            )
            for link in self._links_to(node):
                yield Cause(link.source, condition, link.line, link.provenance, link.convention)

    def _of_method(self, method: Node, owner: str) -> Iterator[Cause]:
        index = self._index
        has_object = (NAMED, owner) if method.is_static else (EXISTS, owner)
        causes = [*self._users(method.id, CALLS, SETS), *self._of_entry_point(method, has_object)]
        if not method.is_static:
            causes += self._of_override(method, owner, is_called=bool(causes))
        yield from causes
        guessed = index.unresolved_named(method.name)
        guessed += [] if method.is_static else index.calls_on_unknown_classes(method.name)
        yield from (Cause(call.caller, has_object, call.line, AMBIGUOUS) for call in guessed)
        if is_test_path(method.file):
            # A fixture's method that nothing calls was written to be found by reflection.
            if not (causes or method.implicit or index.annotations_of(method) or self._suites.is_test(method)):
                yield Cause(has_object, provenance=AMBIGUOUS, convention="reflection")
        elif _is_accessor(method) and not containers.is_managed(self._code, index.node(owner)):
            yield Cause((NAMED, owner), APPLICATION, provenance=AMBIGUOUS, convention="binding or serialization")

    def _of_override(self, method: Node, owner: str, *, is_called: bool) -> Iterator[Cause]:
        exists, outside = (EXISTS, owner), []
        # A cast can give an object any type arguments, but a container injects its beans by theirs.
        is_injected = containers.is_managed(self._code, self._index.node(owner))
        for target, provenance in self._dispatch.overridden(method.id).items():
            if ids.is_library_member(target):
                outside.append(provenance)
                if provenance != AMBIGUOUS:
                    continue  # The rule below covers every call.
            for receiver in sorted({binding.receiver for binding, _ in self._dispatch.candidate_calls(target, owner)}):
                if self._code.classes.receivers.may_be(receiver if is_injected else split_type(receiver)[0], owner):
                    yield Cause((CALLED, target, receiver), exists, provenance=provenance)
        # Code outside the project runs an override on the objects that it is given.
        if any(provenance != AMBIGUOUS or not is_called for provenance in outside) or method.name in _SERIALIZATION:
            yield Cause(exists, provenance=INFERRED)

    def _of_entry_point(self, method: Node, exists: Fact) -> Iterator[Cause]:
        for entry in self._entry_points_of(method):
            if entry.kind == HTTP:
                yield from self._requests_to(method)
            elif entry.trigger != "main":
                # The container runs schedules and lifecycle methods, and publishes events of its own.
                if entry.kind not in (EVENT, MESSAGE) or not self._is_led_to(method):
                    yield Cause(CONTAINER, exists, provenance=INFERRED, convention=entry.trigger.partition(" ")[0])
                return

    def _entry_points_of(self, method: Node) -> list[EntryPoint]:
        return self._wiring.entry_points_of(method)

    def _requests_to(self, handler: Node) -> Iterator[Cause]:
        for link in self._wiring.requests_to(handler):
            yield Cause(link.source, None, link.line, link.provenance, link.convention)

    def _is_led_to(self, listener: Node) -> bool:
        is_known = self._wiring.links_to(listener) and not self._wiring.doubts(listener, outward=False)
        return bool(is_known) and not is_test_path(listener.file)

    def _links_to(self, node: Node) -> list[Link]:
        return self._wiring.links_to(node, from_tests=True)

    def _of_constructor(self, constructor: Node, owner: str) -> Iterator[Cause]:
        code, index, cls = self._code, self._index, self._index.node(owner)
        yield from self._users(constructor.id, CALLS)
        yield from (Cause(call.caller, None, call.line, AMBIGUOUS) for call in index.unresolved_named(cls.name))
        if containers.is_managed(code, cls):
            yield Cause(self._container_of(cls), provenance=INFERRED, convention=BY_CONTAINER)
        elif constructor.is_public and not cls.is_abstract and not self._is_constructed(cls):
            # Nothing calls a constructor, so whatever names the class may create it by reflection.
            yield Cause((NAMED, owner), provenance=AMBIGUOUS, convention="reflection")
        elif constructor.id.endswith("()") and index.annotations_of(cls):
            yield Cause((NAMED, owner), APPLICATION, provenance=AMBIGUOUS, convention="binding or serialization")
        if owner not in self._created_for:
            fields = (each for each in self._users(owner, USES) if isinstance(each.fact, str) and "(" not in each.fact)
            self._created_for[owner] = [
                each for each in fields if containers.is_created_for(code, index.node(str(each.fact)))
            ]
        yield from (
            each._replace(provenance=INFERRED, convention="a test library") for each in self._created_for[owner]
        )

    def _of_object(self, cls: Node) -> Iterator[Cause]:
        index = self._index
        yield from (Cause(member.id) for member in index.members(cls.id) if member.kind == CONSTRUCTOR)
        yield from (Cause((EXISTS, edge.source)) for edge in index.below(cls.id))
        yield from (Cause(each.source, line=each.first_line) for each in index.functions_implementing(cls.id))
        if cls.name.startswith("new "):
            yield Cause(ids.enclosing_member(cls.id) or cls.id, line=cls.line)
        elif containers.is_managed(self._code, cls):
            yield Cause(
                self._container_of(cls, CONTAINER if is_test_path(cls.file) else APPLICATION), provenance=INFERRED
            )
        elif cls.kind == "interface" and index.above_outside(cls.id) and not index.below(cls.id):
            yield Cause((NAMED, cls.id), provenance=INFERRED)  # A library implements it, as Spring Data does.
        elif cls.kind != "enum" and self._code.classes.is_one_of(cls.id, _SERIALIZABLE):
            yield Cause((NAMED, cls.id), DESERIALIZING, provenance=AMBIGUOUS, convention="deserialization")

    def _of_initialization(self, cls: Node) -> Iterator[Cause]:
        """Follow JLS 12.4.1."""
        index = self._index
        for member in index.members(cls.id):
            if member.kind == CONSTRUCTOR or (member.kind == METHOD and member.is_static):
                yield Cause(member.id)
        yield from (Cause(field.id) for field in index.fields(cls.id) if field.is_static and not field.is_constant)
        yield from (Cause((INITIALIZED, edge.source)) for edge in index.below(cls.id))
        if cls.kind == "enum":
            yield Cause((NAMED, cls.id), provenance=INFERRED)  # EnumSet, a switch and the like ask for its values.
        elif cls.name.startswith("new "):
            yield Cause((EXISTS, cls.id))

    def _of_whole_run(self, fact: Fact) -> Iterable[Cause]:
        if fact == DESERIALIZING:
            return self._users(_READ_OBJECT, CALLS)
        if fact == APPLICATION:
            return [
                Cause(CONTAINER),
                *(Cause(each, convention=BY_CONTAINER) for each in self._wiring.request_senders()),
            ]
        return [Cause(source, line=line, convention=BY_CONTAINER) for source, line in self._starters]

    @cached_property
    def _starters(self) -> list[tuple[str, int]]:
        return sorted(set(containers.container_starters(self._code)))

    def _container_of(self, cls: Node, start: Fact = CONTAINER) -> Fact:
        """A test's own bean is made where the test names it, or is nested in the test, or else found by scanning."""
        outer = ids.declaring_type(cls.id)
        if is_test_path(cls.file) and self._index.declares(outer):
            return EXISTS, outer
        module, applications = module_of(cls.file), self._applications.modules
        return (IN_MODULE, module, *start) if module in applications and len(applications) > 1 else start

    @cached_property
    def _applications(self) -> containers.Applications:
        return containers.Applications(self._code)

    def _is_constructed(self, cls: Node) -> bool:
        if cls.id not in self._constructed:
            constructors = {each.id for each in self._index.members(cls.id) if each.kind == CONSTRUCTOR}
            callers = (cause.fact for each in constructors for cause in self._users(each, CALLS))
            self._constructed[cls.id] = any(caller not in constructors for caller in callers)
        return self._constructed[cls.id]

    def _is_interface(self, class_id: str) -> bool:
        return self._index.node(class_id).kind == "interface"

    def _users(self, target: str, *uses: str) -> Iterator[Cause]:
        return _from_references(each for use in uses for each in self._index.references_to(target, use))

    def _virtual_calls(self, target: str) -> dict[str, list[tuple[Binding, Places]]]:
        """All overrides share these groups, so that the cost is their number plus that of the calls."""
        if target not in self._by_receiver:
            groups = self._by_receiver[target] = {}
            for found in self._index.references_to(target, CALLS):
                if found[0].may_run_an_override:
                    groups.setdefault(found[0].receiver, []).append(found)
        return self._by_receiver[target]


def _is_accessor(method: Node) -> bool:
    takes_its_value = len(ids.parameter_types(method.id)) == method.name.startswith("set")
    return method.is_public and not method.is_static and method.name.startswith(_ACCESSORS) and takes_its_value


def _from_references(found: Iterable[tuple[Binding, Places]]) -> Iterator[Cause]:
    for binding, places in found:
        called = binding.target if binding.may_run_an_override else ""
        for source, line in places:
            yield Cause(source, None, line, binding.provenance, "", called)
