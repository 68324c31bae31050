"""Follow a value backwards, to the objects that it may be. A collection counts as what it holds."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from kg_action.analysis.paths.injection import Injection, Wanted, element_type
from kg_action.analysis.paths.keys import Keys
from kg_action.analysis.paths.library_calls import ADDING, LOOKING_UP, OF_ARGUMENTS, OF_RECEIVER
from kg_action.analysis.paths.program import Program, function_id
from kg_action.analysis.paths.recursion import Recursion
from kg_action.analysis.paths.words import ITSELF
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.graph import ids
from kg_action.graph.description import (
    Annotation,
    Array,
    Case,
    ClassValue,
    Element,
    FieldValue,
    FunctionParameter,
    FunctionValue,
    LocalValue,
    OneOf,
    ParameterValue,
    Result,
    This,
    Value,
)
from kg_action.graph.model import CALLS, Node
from kg_action.store.flows import ARGUMENT, RECEIVER, Name, name_of
from kg_action.store.hierarchy import known_class, simple_name, split_type

# One of several objects is picked in one of these ways.
LOOKUP, TEST, BRANCH = "lookup", "test", "branch"

_MOST_STEPS = 2000
_DEEPEST = 30
_MOST_FOLLOWED = 3  # The results of a method with more implementations than this go by its type alone.


class Origin(NamedTuple):
    """It is some known classes or lambdas, or else an input of a member, or else any object of a type."""

    things: frozenset[str] = frozenset()
    type: str = ""
    input: tuple[str, int] | None = None
    is_each: bool = False  # They do not compete: the container's set-up picks one, or a loop takes them all.
    picker: str = ""
    selector: tuple[Term, ...] = ()
    labels: tuple[Term, ...] = ()  # The selector must be one of these.


class Origins:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._store = program.store
        self.injection = Injection(program, self._made_by)
        self.keys = Keys(program, self.injection)
        self._fields = Recursion[list[Origin]]([])
        self._open: list[tuple[str, Name]] = []
        self._steps = 0

    def of(self, term: Term, member: str) -> list[Origin]:
        """Only the inputs of this member are left for its callers to tell."""
        self._steps = 0
        return self._closed(self._of(term), member)

    def _of(self, term: Term) -> list[Origin]:
        value, key = term.value, (term.path, name_of(term.value))
        self._steps += 1
        if self._steps > _MOST_STEPS or len(self._open) > _DEEPEST:
            return [Origin(type=term.type)]
        if key[1] and key in self._open:
            return []
        self._open.append(key)
        try:
            return self._behind(term, value)
        finally:
            self._open.pop()

    def _behind(self, term: Term, value: Value) -> list[Origin]:
        match value:
            case OneOf(values=values) | Array(values=values):
                return self._all(term._replace(value=each) for each in values)
            case Case():
                picked = partial(_picked, picker=BRANCH, selector=[term.part(value.selector)])
                return picked(self._of(term._replace(value=value.value)), labels=map(term.part, value.labels))
            case LocalValue():
                held = self._store.description_of(term.path).values_of(value)
                return self._all(term._replace(value=each) for each in held) + self._added(term)
            case ParameterValue() if site := term.passed.get(value.member):
                return self._of(site.argument(value.position))
            case ParameterValue():
                return [Origin(type=term.type, input=(value.member, value.position))]
            case This():
                return [Origin(type=value.cls, input=("", ITSELF)) if not term.passed else Origin(type=value.cls)]
            case FunctionValue():
                return [Origin(frozenset([function_id(term.path, value.number)]))]
            case FieldValue():
                return self._field(value.field) or [Origin(type=term.type)]
            case Element():
                return self._elements(term, self._of(term.part(value.of)))
            case FunctionParameter():
                return self._given_to_lambda(term, value)
            case Result():
                return self._result(term, value.call)
        return [Origin(type=term.type)]

    def _all(self, terms: Iterable[Term]) -> list[Origin]:
        return [origin for term in terms for origin in self._of(term)]

    def _result(self, term: Term, number: int) -> list[Origin]:
        flow = self._program.flow(term.path)
        site = Site(term.path, flow.call(number), term.passed)
        call = site.call
        arguments = [site.argument(position) for position in range(len(call.arguments))]
        if call.name == ids.CONSTRUCTOR_NAME:
            cls = flow.anonymous_classes.get(number) or split_type(call.receiver)[0]
            is_collection = cls.startswith("java.util.") and not self._store.declares(cls)
            return self._all(_objects(arguments)) if is_collection else [Origin(frozenset([cls]))]
        methods = [each for target in call.targets for each in self._program.implementations(target)]
        if methods:
            return self._returned(site, methods, arguments) or [Origin(type=term.type)]
        if call.name == "of" and simple_name(call.receiver).endswith("Map"):
            pairs = zip(arguments[::2], arguments[1::2], strict=False)
            return [each._replace(labels=(key,)) for key, value in pairs for each in self._of(value)]
        if call.name == "getBean":
            return self._looked_up_bean(term, site, arguments)
        found = self._of(site.receiver._replace(type="")) if call.name in OF_RECEIVER else []
        if arguments and call.name in (*LOOKING_UP, "filter"):
            picker = TEST if call.name == "filter" else LOOKUP
            found = _picked(found or [Origin(type=term.type)], picker=picker, selector=arguments[:1])
        found += self._all(_objects(arguments)) if call.name in OF_ARGUMENTS else []
        return found or [Origin(type=term.type)]

    def _looked_up_bean(self, term: Term, site: Site, arguments: list[Term]) -> list[Origin]:
        if arguments and type(cls := arguments[0].value) is ClassValue:
            return self._injected(Wanted(self._store.node(site.call.source), cls.cls, "", []))
        return _picked([Origin(type=term.type)], picker=LOOKUP, selector=arguments[:1])

    def _returned(self, site: Site, methods: list[Node], arguments: list[Term]) -> list[Origin]:
        declared = self._store.described(site.call.targets[0]).type
        if len(methods) > _MOST_FOLLOWED:
            return [Origin(type=declared)]
        found = self._all(
            Term(method.file, value, {**site.passed, method.id: site}, declared)
            for method in methods
            for value in self._store.described(method.id).values
        )
        # A method that returns one of several by its own tests picks by what it is given.
        if len(found) > _MOST_FOLLOWED and not element_type(declared)[1]:
            return [each if each.labels or not _is_fixed(each) else _chosen(each, arguments) for each in found]
        return found

    def _elements(self, term: Term, held: list[Origin]) -> list[Origin]:
        """A loop takes them all, unless it asks each whether it is the one."""
        flow, value = self._program.flow(term.path), term.value
        name = name_of(value.of if type(value) is Element else value)
        calls = (flow.call(use.number) for use in flow.uses_of(name) if use.kind == RECEIVER)
        held = [each._replace(is_each=bool(each.things)) for each in held] or [Origin(type=term.type)]
        for call in (each for each in calls if each.on == value and type(each.on) is type(value)):
            if any(map(self._is_test, call.targets)):
                inputs = range(len(self._store.node(call.source).parameters))
                selector = call.arguments or [ParameterValue(call.source, position) for position in inputs]
                return _picked(held, picker=TEST, selector=map(term.part, selector))
        return held

    def _is_test(self, target: str) -> bool:
        described = self._store.described(target)
        return described.type == "boolean" if described.parameters else self.keys.is_key_method(target)

    def _given_to_lambda(self, term: Term, parameter: FunctionParameter) -> list[Origin]:
        """`forEach`, `map` and their kin give a lambda what their receiver holds."""
        flow = self._program.flow(term.path)
        for use in flow.uses_of(name_of(FunctionValue(parameter.function))):
            if use.kind == ARGUMENT and not any(map(self._program.is_written, (call := flow.call(use.number)).targets)):
                return self._elements(term, self._of(term.part(call.on)))
        return [Origin(type=term.type)]

    def _field(self, field_id: str) -> list[Origin]:
        if not self._store.declares(field_id):
            return []
        around, self._open, steps, self._steps = self._open, [], self._steps, 0
        found = self._fields.of(field_id, lambda: self._held_by(self._store.node(field_id)))
        self._open, self._steps = around, steps
        return found

    def _held_by(self, field: Node) -> list[Origin]:
        described = self._store.described(field.id)
        wanted = Wanted(field, described.type, field.name, described.annotations)
        if self.injection.fills(field):
            return self._injected(wanted)
        found = self._all(Term(field.file, each, type=described.type) for each in described.values)
        for path in self._program.files_using(field.id):
            others = self._store.description_of(path).assignments if path != field.file else ()
            found += self._all(Term(path, each.value) for each in others if each.field.field == field.id)
            found += self._added(Term(path, FieldValue(field.id)))
        found = self._closed(found, "", described.annotations)
        # A mapper or a serializer fills the fields of objects that it makes, such as those of entities.
        is_mapped = not field.is_static and any("persistence" in each for each in field.annotations)
        return found if found and not is_mapped else [*found, Origin(type=described.type)]

    def _added(self, term: Term) -> list[Origin]:
        flow, found = self._program.flow(term.path), list[Origin]()
        for use in flow.uses_of(name_of(term.value)):
            if use.kind == RECEIVER and (call := flow.call(use.number)).name in ADDING and type(call.on) is not Element:
                if any(map(self._program.is_written, call.targets)):
                    continue
                site = Site(term.path, call, term.passed)
                is_passed_on = call.arguments and all(type(each) is ParameterValue for each in call.arguments)
                callers = self._program.callers(call.source) if is_passed_on and call.arguments[1:] else []
                sites = [site._replace(passed={call.source: self._program.site(each)}) for each in callers] or [site]
                for each in sites:
                    labels = (each.argument(0),) if call.name.startswith("put") and call.arguments[1:] else ()
                    last = each.argument(max(0, len(call.arguments) - 1))
                    found += [origin._replace(labels=labels or origin.labels) for origin in self._of(last)]
        return found

    def _closed(self, origins: list[Origin], member: str, annotations: Iterable[Annotation] = ()) -> list[Origin]:
        """Put what all callers pass in the place of the inputs of other members."""
        found, waiting, seen = [], list(origins), set[tuple[str, int]]()
        for origin in waiting:
            if not origin.input or (member and origin.input[0] in (member, "")):
                found.append(origin)
            elif origin.input[1] == ITSELF:
                found.append(origin._replace(things=self._program.classes_of(origin.type), input=None))
            elif origin.input not in seen:
                seen.add(origin.input)
                given = self._passed_to(*origin.input, annotations)
                waiting += [
                    _picked([each], origin.picker, origin.selector, origin.labels)[0]._replace(
                        is_each=each.is_each or origin.is_each
                    )
                    for each in given
                ]
        return found

    def _passed_to(self, member_id: str, position: int, of_field: Iterable[Annotation]) -> list[Origin]:
        """Lombok may copy a field's qualifier to the constructor that it makes."""
        member, parameters = self._store.node(member_id), self._store.described(member_id).parameters
        if position >= len(parameters):
            return [Origin()]
        declared = parameters[position]
        if self.injection.fills(member):
            marks = [*declared.annotations, *(of_field if member.implicit else ())]
            marks += self._store.described(member_id).annotations if not self.injection.is_maker(member) else []
            return self._injected(Wanted(member, declared.type, declared.name, marks))
        sites = list(map(self._program.site, self._program.callers(member_id)))
        found = self._all(term for site in sites for term in self._program.arguments_at(site, position))
        is_generated = any(each.is_implicit for each, _ in self._store.references_to(member_id, CALLS))
        return found if sites and not is_generated else [*found, Origin(type=declared.type)]

    def _injected(self, wanted: Wanted) -> list[Origin]:
        things = self.injection.given_to(wanted)
        return [Origin(things, is_each=True) if things else Origin(type=wanted.type)]

    def _made_by(self, maker: Node) -> frozenset[str]:
        described = self._store.described(maker.id)
        found = self._all(Term(maker.file, each, type=described.type) for each in described.values)
        return frozenset().union(*(each.things or self._program.classes_of(described.type) for each in found))


def _objects(terms: list[Term]) -> list[Term]:
    """Leave out the sizes and the messages that are passed beside objects."""
    return [each for each in terms if "." in known_class(each.type).removeprefix("java.lang.") or each.type == "?"]


def _is_fixed(origin: Origin) -> bool:
    return bool(origin.things) or (origin.picker == LOOKUP and all(type(each.value) is str for each in origin.selector))


def _chosen(origin: Origin, arguments: list[Term]) -> Origin:
    return origin._replace(picker=BRANCH, selector=tuple(arguments), is_each=False)


def _picked(origins: list[Origin], picker: str, selector: Iterable[Term], labels: Iterable[Term] = ()) -> list[Origin]:
    terms, own = tuple(selector), tuple(labels)
    if not picker:
        return [each._replace(labels=own or each.labels) for each in origins]
    return [each._replace(picker=picker, selector=terms, labels=own or each.labels) for each in origins]
