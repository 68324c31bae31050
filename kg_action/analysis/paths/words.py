"""Find the constants that a value carries: in itself, in its fields, or in the builder that made it.

A word is a constant that can be compared: a string or an enum constant's name in lower case, a number, or a class.
"""

import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

from kg_action.analysis.paths.program import Program
from kg_action.analysis.paths.recursion import Recursion
from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.graph import ids
from kg_action.graph.description import (
    Array,
    Case,
    ClassValue,
    DescribedCall,
    Element,
    FieldValue,
    FunctionValue,
    LocalValue,
    OneOf,
    Operation,
    ParameterValue,
    Result,
    This,
    Value,
)
from kg_action.store.files import grouped
from kg_action.store.flows import RECEIVER, Name, name_of
from kg_action.store.hierarchy import split_type

ITSELF = -1  # This is the position of the object on which a member is called.
_MOST_ALTERNATIVES = 256
_NUMBERS = ("int", "long", "boolean", "java.lang.Integer", "java.lang.Long", "java.lang.Boolean")
_READING = re.compile("read|from|parse|convert|deserialize|decode|unmarshal|treeToValue|bodyTo")
_PACKAGES_OF_NUMBERS = ("java.math.", "java.time.")

Input = tuple[str, int]  # This is a member, and the position of one of its parameters.
# Each alternative is the words that the value then has, with the inputs from which it may get more.
Supply = dict[frozenset[str], frozenset[Input]]
NOTHING: Supply = {frozenset(): frozenset()}


class Vocabulary(NamedTuple):
    """Only the words that matter are gathered, or alternatives would multiply."""

    has: Callable[[str], bool]
    words_of_class: Callable[[str], Iterable[str]]
    has_numbers: bool
    family: frozenset[str] = frozenset()  # These are the classes that are words, with their supertypes.


def class_word(cls: str) -> str:
    return f"class {split_type(cls)[0]}"


def class_in(word: str) -> str:
    return word.removeprefix("class ") if word.startswith("class ") else ""


def together(supplies: Iterable[Supply]) -> Supply:
    return reduce(_both, supplies, NOTHING)


def either(supplies: Iterable[Supply]) -> Supply:
    return _merged(each for supply in supplies for each in supply.items()) or NOTHING


def _both(one: Supply, other: Supply) -> Supply:
    if one is NOTHING or other is NOTHING:
        return other if one is NOTHING else one
    return _merged((words | more, one[words] | other[more]) for words in one for more in other)


def _merged(alternatives: Iterable[tuple[frozenset[str], frozenset[Input]]]) -> Supply:
    """What lies past the limit becomes one more alternative, of which nothing is known."""
    found: Supply = {}
    for words, inputs in alternatives:
        key = words if words in found or len(found) < _MOST_ALTERNATIVES else frozenset()
        found[key] = found.get(key, inputs) | inputs
    return found


class Words:
    def __init__(self, program: Program, vocabulary: Vocabulary, calls: int) -> None:
        """`calls` says how many of the project's methods deep a value is followed."""
        self._program = program
        self._store = program.store
        self._vocabulary = vocabulary
        self._known = Recursion(NOTHING)
        self._deeper = Words(program, vocabulary, calls - 1) if calls else None

    def of(self, term: Term) -> Supply:
        """The inputs that are left are those of members to which no call is known to have led."""
        supply = self._typed(self._value(term.path, term.value), term.type)
        for member, site in reversed(list(term.passed.items())):
            supply = self._given(supply, member, site)
        return supply

    def _value(self, path: str, value: Value) -> Supply:
        match value:
            case str() | int():
                return self._only([str(value).casefold()])
            case ClassValue():
                return self._only([class_word(value.cls)])
            case OneOf(values=values) | Array(values=values):
                return either(self._value(path, each) for each in values)
            case Operation():
                return together(self._value(path, each) for each in value.operands)
            case Case(value=inner) | Element(of=inner):
                return self._value(path, inner)
            case ParameterValue():
                return {frozenset(): frozenset([(value.member, value.position)])}
            case This():
                return {frozenset(): frozenset([("", ITSELF)])}
            case FieldValue():
                own = self._once("", name_of(value), lambda: self._constant(value.field))
                is_static = not self._store.declares(value.field) or self._store.node(value.field).is_static
                return own if is_static else _both(own, self._value(path, value.on or This("")))
            case LocalValue() | Result() | FunctionValue():
                return self._once(path, name_of(value), lambda: self._made(path, value))
        return NOTHING

    def _once(self, path: str, name: Name, work: Callable[[], Supply]) -> Supply:
        """A value that is made of itself, as in a loop, gets nothing from that."""
        return self._known.of((path, name), work)

    def _constant(self, field_id: str) -> Supply:
        store, name = self._store, self._only([ids.member_key(field_id).casefold()])
        if not store.declares(field_id):
            return name
        field, described = store.node(field_id), store.described(field_id)
        # Any code may have set a field that has several values, so only an object's own maker can tell which.
        values = (self._value(field.file, each) for each in described.values if len(described.values) == 1)
        own: Supply = dict.fromkeys(either(values), frozenset())
        return _both(name, own) if field.is_static and described.type == field.owner else own

    def _made(self, path: str, value: LocalValue | Result | FunctionValue) -> Supply:
        flow = self._program.flow(path)
        if type(value) is FunctionValue:
            return either(self._value(path, each) for each in flow.description.functions[value.number].results)
        if type(value) is Result:
            return self._result(Site(path, flow.call(value.call)))
        # A call whose result is dropped is there to change the object, as a setter does.
        calls = (use.number for use in flow.uses_of(name_of(value)) if use.kind == RECEIVER and use.number >= 0)
        changes = (flow.call(each) for each in calls if not flow.uses_of(name_of(Result(each))))
        stored = either(self._stored_by(Site(path, call._replace(on=None))) for call in changes)
        merged = {frozenset[str]().union(*stored): frozenset[Input]().union(*stored.values())}
        held = flow.description.values_of(LocalValue(*value))
        return _both(either(self._value(path, each) for each in held), merged)

    def _result(self, site: Site) -> Supply:
        call = site.call
        if call.name == ids.CONSTRUCTOR_NAME:
            return self._typed(self._arguments(site), call.receiver, is_exact=True)
        member = self._only_implementation(call)
        if member and self._is_mere_number(self._store.described(member).type):
            return NOTHING
        if not (member and (deeper := self._deeper) and (returned := self._store.described(member).values)):
            return _both(self._receiver(site), self._arguments(site))
        path = self._store.node(member).file
        own = self._once(member, (), lambda: either(deeper._value(path, each) for each in returned))
        is_fluent = any(type(each) is This for each in returned)
        return self._given(_both(own, self._stored_in(member)) if is_fluent else own, member, site)

    def _stored_by(self, site: Site) -> Supply:
        member = self._only_implementation(site.call)
        return self._given(self._stored_in(member), member, site) if member else self._arguments(site)

    def _stored_in(self, member: str) -> Supply:
        path = self._store.node(member).file
        if not (deeper := self._deeper):
            return NOTHING
        assignments = self._program.flow(path).assignments_in(member)
        by_field = grouped((each.field.field, each.value) for each in assignments)
        return self._once(
            member, ("stores",), lambda: together(deeper._value(path, OneOf(each)) for each in by_field.values())
        )

    def _only_implementation(self, call: DescribedCall) -> str:
        """A method that Lombok makes has no body to read."""
        found = [each for target in call.targets for each in self._program.implementations(target)]
        return found[0].id if len(found) == 1 and not found[0].implicit else ""

    def _given(self, supply: Supply, member: str, site: Site) -> Supply:
        """Put what a call passes in the place of its member's inputs."""

        def given(source: Input) -> Supply:
            if source[1] == ITSELF:
                return self._receiver(site)
            return self._argument(site, source[1]) if source[0] == member else {frozenset(): frozenset([source])}

        return either(together([{words: frozenset()}, *map(given, inputs)]) for words, inputs in supply.items())

    def _receiver(self, site: Site) -> Supply:
        call = site.call
        is_own = call.on is None and any(
            self._store.declares(each) and not self._store.node(each).is_static for each in call.targets
        )
        return self._value(site.path, This("") if is_own else call.on)

    def _arguments(self, site: Site) -> Supply:
        return together(self._argument(site, position) for position in range(len(site.call.arguments)))

    def _argument(self, site: Site, position: int) -> Supply:
        term = site.argument(position)
        # What is read as some class may be of any class below it.
        read_as = term.value.cls if type(term.value) is ClassValue and _READING.match(site.call.name) else ""
        is_idle = self._is_mere_number(term.type) or len(self._program.classes_of(read_as)) > 1
        return NOTHING if is_idle else self._typed(self._value(term.path, term.value), term.type)

    def _is_mere_number(self, spelt: str) -> bool:
        is_number = spelt.rstrip("[].") in _NUMBERS or spelt.startswith(_PACKAGES_OF_NUMBERS)
        return is_number and not self._vocabulary.has_numbers

    def _typed(self, supply: Supply, spelt: str, *, is_exact: bool = False) -> Supply:
        """An object carries its class, and the constants that all objects of that class have."""
        cls = split_type(spelt)[0]
        if not cls or not self._store.declares(cls) or not (is_exact or self._program.classes_of(cls) == {cls}):
            return supply
        own, above = self._only(self._vocabulary.words_of_class(cls)), self._program.hierarchy.ancestors_of(cls)
        if self._vocabulary.family.isdisjoint(above):
            return _both(supply, own)
        # Its class is the key, whatever it holds. One that no implementation takes picks none.
        return _both(own, {frozenset(map(class_word, above)): frozenset()})

    def _only(self, words: Iterable[str]) -> Supply:
        kept = frozenset(filter(self._vocabulary.has, words))
        return {kept: frozenset()} if kept else NOTHING
