"""Evaluate values across files: through constants, variables, injected properties, and the project's own methods."""

import itertools
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph import ids
from kg_action.graph.description import (
    Annotation,
    Array,
    Case,
    ClassValue,
    DescribedCall,
    FieldValue,
    LocalValue,
    OneOf,
    Operation,
    ParameterValue,
    Result,
    Value,
)
from kg_action.store.hierarchy import simple_name, spellings
from kg_action.store.store import Store

_INJECTED = ("org.springframework.beans.factory.annotation.Value",)
_SAME_AS_RECEIVER = frozenset(("toString", "trim", "strip", "intern"))
_SAME_AS_ARGUMENT = frozenset(
    (("String", "valueOf"), ("URI", "create"), ("URI", "<init>"), ("Objects", "requireNonNull"))
)
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_FORMAT_SPECIFIER = re.compile(r"%[-#+ 0-9.,]*[a-zA-Z]")
_NEXT_LINES = 4

# Past any of these limits, what is left of a value is unknown.
_MOST_STEPS = 5000
_DEEPEST = 100
_MOST_ALTERNATIVES = 256
_LONGEST_TEXT = 10_000


class Site(NamedTuple):
    """A site is a call in a file. `passed` holds the calls that are known to have led to the members around it."""

    path: str
    call: DescribedCall
    passed: Mapping[str, "Site"] = {}

    def argument(self, position: int) -> "Term":
        if position >= len(self.call.arguments):
            return Term(self.path, None)
        return Term(self.path, self.call.arguments[position], self.passed, self.call.types[position])

    @property
    def arguments(self) -> "list[Term]":
        return [self.argument(position) for position in range(len(self.call.arguments))]

    @property
    def receiver(self) -> "Term":
        return Term(self.path, self.call.on, self.passed, self.call.receiver)


class Term(NamedTuple):
    """A term is a value with the file that states it, and with its static type where that is known."""

    path: str
    value: Value
    passed: Mapping[str, Site] = {}
    type: str = ""

    def part(self, value: Value) -> "Term":
        return Term(self.path, value, self.passed)

    def items(self) -> "list[Term]":
        """Return the items of an annotation's element, which may be an array or a single value."""
        return [self.part(each) for each in self.value.values] if type(self.value) is Array else [self]


class Evaluation:
    """Follow a value to the texts that it may have. Make a new evaluation for each value, since it counts its steps."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._steps = 0
        self.open_members: set[str] = set()  # The answer depends on what callers pass to these.

    def leaves(self, term: Term, trail: tuple[object, ...] = ()) -> Iterator[Term]:
        """Yield all that a value may be, or that an array holds, once names and the project's methods are followed."""
        return (leaf for leaf, _ in self._leaves(term, trail))

    def texts(self, term: Term) -> list[str]:
        return list(dict.fromkeys(map(str, self._constants(term, ()))))

    def site_of(self, term: Term) -> Site | None:
        if type(term.value) is not Result:
            return None
        return Site(term.path, self._store.description_of(term.path).call(term.value.call), term.passed)

    def is_followed_by(self, site: Site, name: str) -> bool:
        """Say whether the call's member makes a call of that name, on its line or on one of the next."""
        description, lines = self._store.description_of(site.path), range(site.call.line, site.call.line + _NEXT_LINES)
        return any(call.source == site.call.source for line in lines for call in description.calls_at(name, line))

    def _leaves(self, term: Term, trail: tuple[object, ...]) -> Iterator[tuple[Term, tuple[object, ...]]]:
        self._steps += 1
        is_name = isinstance(term.value, FieldValue | LocalValue | ParameterValue | Result)
        step = (term.path, type(term.value), term.value) if is_name else None
        if self._steps > _MOST_STEPS or len(trail) > _DEEPEST or (step and step in trail):
            yield term._replace(value=None), trail
        elif (following := self._behind(term, (*trail, step))) is None:
            yield term, trail
        else:
            for each in following:
                yield from self._leaves(each if each.type else each._replace(type=term.type), (*trail, step))

    def _behind(self, term: Term, trail: tuple[object, ...]) -> list[Term] | None:
        """Return what a value stands for, or None if it stands for itself."""
        value = term.value
        if isinstance(value, OneOf | Array):
            return [term.part(each) for each in value.values]
        if type(value) is Case:
            return [term.part(value.value)]
        if type(value) is LocalValue:
            return [term.part(each) for each in self._store.description_of(term.path).values_of(value)] or None
        if type(value) is ParameterValue:
            return self._passed(term, value)
        if type(value) is FieldValue:
            return self._held(value.field, term.passed, term.part(value.on), trail)
        if (site := self.site_of(term)) and len(site.call.targets) == 1:
            target = site.call.targets[0]
            return self._held(target, {**term.passed, target: site}, site.receiver, trail)
        return None

    def _passed(self, term: Term, parameter: ParameterValue) -> list[Term] | None:
        if site := term.passed.get(parameter.member):
            return [site._replace(passed={**term.passed, **site.passed}).argument(parameter.position)]
        declared = self._store.described(parameter.member).parameters[parameter.position : parameter.position + 1]
        if injected := [text for each in declared for text in _injected(each.annotations)]:
            return [term.part(text) for text in injected]
        self.open_members.add(parameter.member)
        return None

    def _held(self, member: str, passed: Mapping[str, Site], on: Term, trail: tuple[object, ...]) -> list[Term] | None:
        """Return what a field holds, or what a method returns. `on` is its object, whose constructor may tell more."""
        if ids.is_library_member(member) or not self._store.declares(member) or self._store.below(member):
            return None
        declaration, path = self._store.described(member), self._store.node(member).file
        if injected := _injected(declaration.annotations):
            return [Term(path, text) for text in injected]
        if not declaration.values:
            return None
        made = [self.site_of(each) for each in self.leaves(on, trail)] if on.value is not None else []
        if len(made) == 1 and made[0] and made[0].call.name == ids.CONSTRUCTOR_NAME:
            passed = {**passed, **dict.fromkeys(made[0].call.targets, made[0])}
        return [Term(path, value, passed) for value in declaration.values]

    def _constants(self, term: Term, trail: tuple[object, ...]) -> list[str | int]:
        found: list[str | int] = []
        for leaf, way in self._leaves(term, trail):
            if isinstance(leaf.value, str | int):
                found.append(leaf.value)
            elif type(leaf.value) is Operation:
                found += self._operation(leaf, leaf.value, (*way, None))
            elif site := self.site_of(leaf):
                found += self._library_result(site, (*way, None))
            else:
                found.append(UNKNOWN)
        return _limited(found)

    def _operation(self, term: Term, operation: Operation, trail: tuple[object, ...]) -> list[str | int]:
        results = self._constants(term.part(operation.operands[0]), trail)
        for sign, operand in zip(operation.operators, operation.operands[1:], strict=True):
            pairs = itertools.product(results, self._constants(term.part(operand), trail))
            results = _limited([_apply(left, sign, right) for left, right in pairs])
        return results

    def _library_result(self, site: Site, trail: tuple[object, ...]) -> list[str | int]:
        call = site.call
        arguments = site.arguments
        if call.name in _SAME_AS_RECEIVER and not arguments:
            return self._constants(site.receiver, trail)
        if (simple_name(call.receiver), call.name) in _SAME_AS_ARGUMENT and arguments:
            return self._constants(arguments[0], trail)
        if call.receiver != "java.lang.String" or call.name not in ("format", "formatted", "concat") or not arguments:
            return [UNKNOWN]
        template, *rest = arguments if call.name == "format" else [site.receiver, *arguments]
        combinations = itertools.product(
            self._constants(template, trail), *(self._constants(each, trail) for each in rest)
        )
        return [
            formatted(f"{text}%s" if call.name == "concat" else str(text), parts)
            for text, *parts in itertools.islice(combinations, _MOST_ALTERNATIVES + 1)
        ]


def constant_name(value: Value) -> str | None:
    """Name an enum constant or a library's constant, such as `RequestMethod.POST`, without its class."""
    return ids.member_key(value.field) if type(value) is FieldValue else None


def class_named(value: Value) -> str | None:
    return value.cls if type(value) is ClassValue else None


def _injected(annotations: list[Annotation]) -> list[Value]:
    return [each.elements.get("value") for each in annotations if each.type in spellings(_INJECTED)]


def _apply(left: str | int, sign: str, right: str | int) -> str | int:
    if isinstance(left, int) and isinstance(right, int):
        result = _ARITHMETIC[sign](left, right) if sign in _ARITHMETIC else None
        return result if result is not None and abs(result) < 2**63 else UNKNOWN
    text = f"{left}{right}".replace(UNKNOWN * 2, UNKNOWN)
    return text if sign == "+" and len(text) <= _LONGEST_TEXT else UNKNOWN


def formatted(template: str, parts: list[str | int]) -> str:
    remaining = iter(parts)
    text = _FORMAT_SPECIFIER.sub(lambda _: str(next(remaining, UNKNOWN)), template)
    return text if len(text) <= _LONGEST_TEXT else UNKNOWN


def _limited(constants: list[str | int]) -> list[str | int]:
    distinct = list(dict.fromkeys(constants))
    return distinct if len(distinct) <= _MOST_ALTERNATIVES else [*distinct[:_MOST_ALTERNATIVES], UNKNOWN]
