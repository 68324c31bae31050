"""Follow a value backwards, to the objects that it may be. A collection counts as what it holds."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from kg_action.analysis.paths.container import Container, Wanted, element_type
from kg_action.analysis.paths.keys import Key, Keys
from kg_action.analysis.paths.library_calls import ADDING, LOOKING_UP, OF_ARGUMENTS, OF_RECEIVER
from kg_action.analysis.paths.program import Program, function_id
from kg_action.analysis.paths.words import ITSELF, Input
from kg_action.frameworks.container.injection import returned_by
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
)
from kg_action.graph.model import CALLS, Node
from kg_action.store.flows import ARGUMENT, RECEIVER, Flow, Name, name_of
from kg_action.store.hierarchy import known_class, simple_name, split_type

# One of several objects is picked in one of these ways.
LOOKUP, TEST, BRANCH = "lookup", "test", "branch"
_FINDING_BEANS = ("getBean", "getBeansOfType", "getBeanProvider")

# Past any of these limits, a value goes by its type alone.
_MOST_STEPS = 1000
_DEEPEST = 24
_MOST_FIELDS = 3
_MOST_IMPLEMENTATIONS = 3
_MOST_CALLERS = 100


class Pick:
    """The selector's values decide which object it is. A pick is compared by identity."""

    def __init__(self, how: str, selector: Iterable[Term]) -> None:
        self.how = how
        self.selector = list(selector)


class Origin(NamedTuple):
    """It is some known classes or lambdas, or else an input of a member, or else any object of a type."""

    things: frozenset[str] = frozenset()
    type: str = ""
    input: Input | None = None
    is_each: bool = False  # They do not compete: the container's set-up picks one, or a loop takes them all.
    pick: Pick | None = None
    labels: frozenset[Key] = frozenset()  # It is picked for one of these.
    owners: frozenset[str] = frozenset()  # If there are any, a field holds it only in objects of these classes.


class Origins:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.container = Container(program, self._made_by)
        self.keys = Keys(program, self.container)
        self.of_field = cache(lambda field, depth: _Search(self, field, depth).held_by(program.store.node(field)))

    def of(self, term: Term, member: str) -> list[Origin]:
        """Only the inputs of this member are left for its callers to tell."""
        search = _Search(self)
        return search.closed(search.of(term), member)

    def _made_by(self, maker: Node) -> frozenset[str]:
        """No field is followed, since a container may have filled it with what is being asked."""
        declared = self.program.store.described(maker.id).type
        found = _Search(self, depth=_MOST_FIELDS).of_all(returned_by(self.program.code, maker))
        return frozenset().union(*(each.things or self.program.classes_of(declared) for each in found))


class _Search:
    """Each field has a search of its own, so that its result can be kept whatever led to it."""

    def __init__(self, origins: Origins, field: str = "", depth: int = 0) -> None:
        self._origins = origins
        self._program = origins.program
        self._store = origins.program.store
        self._field = field
        self._depth = depth
        self._open: list[tuple[str, Name]] = []
        self._steps = 0

    def of(self, term: Term) -> list[Origin]:
        key = term.path, name_of(term.value)
        self._steps += 1
        if len(classes := self._program.classes_of(term.type)) == 1 and self._store.declares(known_class(term.type)):
            return [Origin(classes)]
        if self._steps > _MOST_STEPS or len(self._open) > _DEEPEST:
            return [Origin(type=term.type)]
        if key[1] and key in self._open:
            return []
        self._open.append(key)
        found = self._behind(term)
        self._open.pop()
        return found

    def of_all(self, terms: Iterable[Term]) -> list[Origin]:
        return list(dict.fromkeys(origin for term in terms for origin in self.of(term)))

    def held_by(self, field: Node) -> list[Origin]:
        described = self._store.described(field.id)
        if self._origins.container.fills(field):
            return self._injected(Wanted(field, described.type, field.name, described.annotations))
        found = self.of_all(Term(field.file, each, type=described.type) for each in described.values)
        for path in self._program.files_using(field.id):
            assigned = (
                each.value for each in self._store.description_of(path).assignments if each.field.field == field.id
            )
            found += self.of_all(Term(path, each, type=described.type) for each in assigned)
            found += self._added(Term(path, FieldValue(field.id)))
        found = self.closed(list(dict.fromkeys(found)), "", described.annotations)
        # A mapper fills the fields of the entities that it makes.
        is_mapped = any("persistence" in each for each in field.annotations)
        return found if found and not is_mapped else [*found, Origin(type=described.type)]

    def closed(self, origins: list[Origin], member: str, of_field: Iterable[Annotation] = ()) -> list[Origin]:
        """Put what all callers pass in the place of the inputs of other members."""
        found, waiting, seen = [], list(origins), set(origins)
        is_filled = member and self._origins.container.fills(self._store.node(member))
        left_open = () if not member else ("",) if is_filled else ("", member)
        for origin in waiting:
            if not origin.input or origin.input[0] in left_open:
                found.append(origin)
            elif origin.input[1] == ITSELF:
                found.append(origin._replace(things=self._program.classes_of(origin.type), input=None))
            else:
                for each in self._passed_to(*origin.input, of_field):
                    given = each._replace(
                        is_each=each.is_each or origin.is_each,
                        pick=origin.pick or each.pick,
                        labels=origin.labels or each.labels,
                        owners=each.owners or origin.owners,
                    )
                    waiting += [given] * (given not in seen)
                    seen.add(given)
        return found

    def _behind(self, term: Term) -> list[Origin]:
        match value := term.value:
            case OneOf(values=values) | Array(values=values):
                return self.of_all(term._replace(value=each) for each in values)
            case Case():
                inner = self._labelled(self.of(term._replace(value=value.value)), map(term.part, value.labels))
                return _picked(inner, BRANCH, [term.part(value.selector)])
            case LocalValue():
                held = self._store.description_of(term.path).values_of(value)
                return self.of_all(term._replace(value=each) for each in held) + self._added(term)
            case ParameterValue() if site := term.passed.get(value.member):
                return self.of_all(self._program.arguments_at(site, value.position))
            case ParameterValue():
                return [Origin(type=term.type, input=(value.member, value.position))]
            case This():
                return [Origin(type=value.cls, input=None if term.passed else ("", ITSELF))]
            case FunctionValue():
                return [Origin(frozenset([function_id(term.path, value.number)]))]
            case FieldValue() if value.field == self._field:
                return []
            case FieldValue() if self._store.declares(value.field) and self._depth < _MOST_FIELDS:
                return self._origins.of_field(value.field, self._depth + 1)
            case Element():
                return self._elements(term, self.of(term.part(value.of)))
            case FunctionParameter():
                return self._given_to_lambda(term, value)
            case Result():
                return self._result(term, value.call)
        return [Origin(type=term.type)]

    def _result(self, term: Term, number: int) -> list[Origin]:
        flow = self._program.flow(term.path)
        call = flow.call(number)
        site = Site(term.path, call, term.passed)
        arguments = site.arguments
        if call.name == ids.CONSTRUCTOR_NAME:
            cls = flow.anonymous_classes.get(number) or split_type(call.receiver)[0]
            is_collection = cls.startswith("java.util.") and not self._store.declares(cls)
            return self.of_all(_objects(arguments)) if is_collection else [Origin(frozenset([cls]))]
        if any(map(self._program.is_written, call.targets)):
            return self._returned(site, arguments)
        if call.name == "of" and simple_name(call.receiver).endswith("Map"):
            pairs = zip(arguments[::2], arguments[1::2], strict=False)
            return [each for key, value in pairs for each in self._labelled(self.of(value), [key])]
        if call.name in _FINDING_BEANS and arguments:
            if type(wanted := arguments[0].value) is ClassValue and self._depth < _MOST_FIELDS:
                return self._injected(Wanted(self._store.node(call.source), wanted.cls, "", []))
            return _picked([Origin(type=term.type)], LOOKUP, arguments[:1])
        if call.name not in OF_RECEIVER and call.name not in OF_ARGUMENTS:
            return [Origin(type=term.type)]
        found = self.of(site.receiver) if call.name in OF_RECEIVER else []
        if arguments and (call.name in LOOKING_UP or call.name == "filter"):
            found = _picked(found, TEST if call.name == "filter" else LOOKUP, arguments[:1])
        return found + (self.of_all(_objects(arguments)) if call.name in OF_ARGUMENTS else [])

    def _returned(self, site: Site, arguments: list[Term]) -> list[Origin]:
        declared = self._store.described(site.call.targets[0]).type
        methods = [each for target in site.call.targets for each in self._program.implementations(target)]
        terms = [
            Term(method.file, value, {**site.passed, method.id: site}, declared)
            for method in (methods if len(methods) <= _MOST_IMPLEMENTATIONS else ())
            for value in self._store.described(method.id).values
        ]
        found = self.of_all(terms) if terms else [Origin(type=declared)]
        if len(found) <= _MOST_IMPLEMENTATIONS or element_type(declared)[1]:
            return found
        # A method that returns one of many by its own tests picks by what it is given.
        pick = Pick(BRANCH, arguments)
        return [each._replace(pick=pick, is_each=False) if _is_fixed(each) else each for each in found]

    def _elements(self, term: Term, held: list[Origin]) -> list[Origin]:
        """A loop takes them all, unless it asks each whether it is the one."""
        flow, value = self._program.flow(term.path), term.value
        name = name_of(value.of if type(value) is Element else value)
        numbers = (use.number for use in flow.uses_of(name) if use.kind == RECEIVER)
        calls = (flow.call(number) for number in numbers if not _is_gathered(flow, number))
        held = [each._replace(is_each=bool(each.things)) for each in held]
        for call in (each for each in calls if each.on == value and type(each.on) is type(value)):
            if call.name == "getKey" or any(map(self._is_test, call.targets)):
                inputs = range(len(self._store.node(call.source).parameters))
                selector = call.arguments or [ParameterValue(call.source, position) for position in inputs]
                return _picked(held, TEST, map(term.part, selector)) if selector else held
        return held

    def _is_test(self, target: str) -> bool:
        described = self._store.described(target)
        return described.type == "boolean" if described.parameters else self._origins.keys.is_key_method(target)

    def _given_to_lambda(self, term: Term, parameter: FunctionParameter) -> list[Origin]:
        """`forEach`, `map` and their kin give a lambda what their receiver holds."""
        flow = self._program.flow(term.path)
        for call in (
            flow.call(use.number)
            for use in flow.uses_of(name_of(FunctionValue(parameter.function)))
            if use.kind == ARGUMENT
        ):
            if not any(map(self._program.is_written, call.targets)):
                return self._elements(term, self.of(Site(term.path, call, term.passed).receiver))
        return [Origin(type=term.type)]

    def _added(self, container: Term) -> list[Origin]:
        """Return what is put into a collection or a map, or into a collection in that map."""
        flow, found = self._program.flow(container.path), list[Origin]()
        for number in (use.number for use in flow.uses_of(name_of(container.value)) if use.kind == RECEIVER):
            call = flow.call(number)
            is_put = call.name in ADDING and bool(call.arguments)
            if not (is_put or call.name in LOOKING_UP) or any(map(self._program.is_written, call.targets)):
                continue
            site, has_key = Site(container.path, call, container.passed), len(call.arguments) > is_put
            # Where the key is a parameter, each caller puts an entry of its own.
            is_passed_on = has_key and type(call.arguments[0]) is ParameterValue and call.source not in site.passed
            is_filled = is_put or any(
                flow.call(each.number).name in ADDING
                for each in flow.uses_of(name_of(Result(number)))
                if each.kind == RECEIVER
            )
            callers = self._program.callers(call.source) if is_passed_on and is_filled else []
            for each in [site._replace(passed={call.source: self._program.site(one)}) for one in callers] or [
                site
            ] * is_filled:
                inner = Term(each.path, Result(number), each.passed)
                added = self.of(each.argument(len(call.arguments) - 1)) if is_put else self._added(inner)
                # A loop that fills a map asks each element for its key, and still takes them all.
                added = [
                    one._replace(pick=None) if has_key and one.pick and one.pick.how == TEST else one for one in added
                ]
                found += self._labelled(added, [each.argument(0)]) if has_key else added
        return found

    def _labelled(self, origins: list[Origin], labels: Iterable[Term]) -> list[Origin]:
        keys = frozenset(key for label in labels for key in self._origins.keys.constants_in(label))
        return [each._replace(labels=keys) for each in origins] if keys else origins

    def _passed_to(self, member_id: str, position: int, of_field: Iterable[Annotation]) -> list[Origin]:
        """Lombok may copy a field's qualifier to the constructor that it makes."""
        member, described, container = (
            self._store.node(member_id),
            self._store.described(member_id),
            self._origins.container,
        )
        if position >= len(described.parameters):
            return [Origin()]
        declared = described.parameters[position]
        if container.fills(member):
            marks = [*declared.annotations, *(of_field if member.implicit else ())]
            marks += () if container.is_maker(member) else described.annotations
            return self._injected(Wanted(member, declared.type, declared.name, marks))
        found = self._store.references_to(member_id, CALLS)
        if sum(len(places) for _, places in found) > _MOST_CALLERS or self._steps > _MOST_STEPS:
            return [Origin(type=declared.type)]
        spots = self._program.callers(member_id)
        given = [
            each._replace(owners=self._program.heirs_behind(spot))
            for spot in spots
            for each in self.of_all(self._program.arguments_at(self._program.site(spot), position))
        ]
        is_generated = any(binding.is_implicit for binding, _ in found)
        return given if spots and not is_generated else [*given, Origin(type=declared.type)]

    def _injected(self, wanted: Wanted) -> list[Origin]:
        container = self._origins.container
        if not (things := container.given_to(wanted)):
            return [Origin(type=wanted.type)]
        by_heir = container.by_heir(wanted, things).items()
        return [Origin(own, is_each=True, owners=frozenset([heir])) for heir, own in by_heir] or [
            Origin(things, is_each=True)
        ]


def _objects(terms: list[Term]) -> list[Term]:
    """Leave out the sizes and the messages that are passed beside objects."""
    return [each for each in terms if "." in known_class(each.type).removeprefix("java.lang.") or each.type == "?"]


def _is_gathered(flow: Flow, number: int) -> bool:
    """A result that is put into a collection is the loop's work, and no answer to a test."""
    takers = [(flow.call(use.number), use) for use in flow.uses_of(name_of(Result(number))) if use.kind == ARGUMENT]
    return any(call.name in ADDING and use.position == len(call.arguments) - 1 for call, use in takers)


def _is_fixed(origin: Origin) -> bool:
    is_by_name = origin.pick and all(type(each.value) is str for each in origin.pick.selector)
    return not origin.labels and bool(is_by_name if origin.pick else origin.things)


def _picked(origins: list[Origin], how: str, selector: Iterable[Term]) -> list[Origin]:
    pick = Pick(how, selector)
    return [each._replace(pick=pick) for each in origins]
