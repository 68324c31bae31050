"""Watch a walk, and describe the file's declarations and values in the stored form of `graph/description.py`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kg_action.graph import description as tags
from kg_action.graph import ids
from kg_action.graph.description import (
    FIELD_VALUE,
    LOCAL_VALUE,
    PARAMETER_VALUE,
    RESULT,
    Plain,
    PlainBodies,
    PlainDescription,
)
from kg_action.graph.references import READS, UNKNOWN_CLASS, WRITES
from kg_action.java.binding import fields
from kg_action.java.binding.recording import spelling
from kg_action.java.binding.scope import Resolution, Scope
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.types import ClassSymbol, ClassType, Type, erasure, upper_bound
from kg_action.java.model.unknowns import LibraryClassName
from kg_action.java.rules import inference
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree
from kg_action.java.syntax.literals import string_value

_DECIMAL = re.compile(r"(0|[1-9][0-9]{0,18})[lL]?")
_INTERFACE, _CALLS, _RESULTS = (
    tags.DescribedFunction._fields.index(each) + 1 for each in ("interface", "calls", "results")
)
_Written = tree.Expression | tree.Step | None


class _Case(NamedTuple):
    place: tuple[str, int]  # These are the member and the lambda in which it stands.
    selector: Plain
    labels: list[Plain]
    yielded: list[Plain] | None


class Describer:
    """The walk reports each part after the parts inside it, so the values of those are known by then."""

    def __init__(self, bodies: tree.Bodies, spellings: Mapping[Any, str]) -> None:
        self._bodies = bodies
        self._spellings = spellings
        self._values: dict[int, Plain] = {}  # These are keyed by the identity of the syntax.
        self._calls: list[tags.PlainCall] = []
        self._passed: list[tuple[Plain, list[Plain]]] = []
        self._locals: list[list[Plain]] = []
        self._variables: dict[tuple[Scope, str], Plain] = {}
        self._held: defaultdict[str, list[Plain]] = defaultdict(list)  # These are by the id of a field or a method.
        self._declarations: dict[str, Plain] = {}
        self._field_order: dict[str, list[str]] = {}
        self._functions: list[list[Any]] = []  # Each has the tag and the fields of a `DescribedFunction`.
        self._assignments: list[Plain] = []
        self._creations: dict[str, int] = {}
        self._cases: list[_Case] = []
        self._yielded: defaultdict[int, list[Plain]] = defaultdict(list)

    def finish(self, resolution: Resolution) -> PlainDescription:
        self._variables.clear()  # Their scopes lead back here, and that cycle would keep all the file's work alive.
        bodies = PlainBodies(
            self._calls, self._passed, self._locals, list(map(tuple, self._functions)), self._assignments
        )
        return PlainDescription(
            [*resolution.file.imports.on_demand, *resolution.file.imports.static_on_demand],
            self._declarations,
            self._field_order,
            self._bodies.descriptor_digest,
            self._creations,
            lambda: bodies,
        )

    def saw_call(
        self, scope: Scope, before: _Written, step: tree.MethodCall | tree.New | tree.ConstructorCall, call: Call
    ) -> None:
        known, name = self._spellings, step.name if type(step) is tree.MethodCall else tree.CONSTRUCTOR
        arguments: list[Plain] = []
        types = []
        # A comprehension would cost a call of its own, and most calls have at most one argument.
        for argument in step.arguments:
            arguments.append(self._value(scope, argument))
        for given in call.arguments:
            types.append((isinstance(given, Type) and known.get(given)) or _spelt_type(scope.resolution, given))
        if (receiver := known.get(call.receiver)) is None:
            receiver = spelling(scope.resolution, call.receiver)
        self._passed.append((self._values.get(id(before)) or (before and self._value(scope, before)), arguments))
        self._values[id(step)] = RESULT, len(self._calls)
        if scope.function:
            self._functions[scope.function - 1][_CALLS].append(len(self._calls))
        self._calls.append((scope.source.id, step.line, name, receiver, tuple(types)))

    def saw_field(self, scope: Scope, before: _Written, step: tree.FieldAccess, receiver: Type) -> None:
        owner = upper_bound(receiver)
        cls = owner.cls if isinstance(owner, ClassType | LibraryClassName) else None
        field = scope.resolution.table.field(cls, step.name) if cls else None
        field_id = field.id if field else f"{cls.id if cls else UNKNOWN_CLASS}#{step.name}"
        self._values[id(step)] = FIELD_VALUE, field_id, self._value(scope, before)

    def saw_annotation(self, scope: Scope, written: tree.Annotation) -> None:
        elements = {element.name: self._value(scope, element.value) for element in written.elements}
        cls = scope.types.class_of(written.type)
        self._values[id(written)] = tags.ANNOTATION, cls.id, elements, written.type.line, written.digest

    def saw_local(self, scope: Scope, local: tree.LocalVariable) -> None:
        self._variables[scope, local.name] = LOCAL_VALUE, len(self._locals)
        self._locals.append([self._value(scope, local.initializer)] if local.initializer else [])

    def saw_assignment(self, scope: Scope, assignment: tree.Assignment) -> None:
        variable, value = self._value(scope, assignment.variable), self._value(scope, assignment.value)
        if assignment.operator != "=":
            value = tags.OPERATION, [variable, value], [assignment.operator[:-1]]
        if type(variable) is tuple and variable[0] == FIELD_VALUE:
            self._held[variable[1]].append(value)
            self._assignments.append((tags.ASSIGNMENT, scope.source.id, variable, value))
        elif type(variable) is tuple and variable[0] == LOCAL_VALUE:
            self._locals[variable[1]].append(self._in_its_case(scope, value))
        elif type(assignment.variable) is tree.Name and (holder := _holder(scope, assignment.variable.name)):
            # From here on, a parameter is one more local variable.
            self._variables[holder, assignment.variable.name] = LOCAL_VALUE, len(self._locals)
            self._locals.append([variable, value])

    def saw_return(self, scope: Scope, value: tree.Expression) -> None:
        """A field's initializer is walked as a `return`."""
        function = scope.function
        held = self._functions[function - 1][_RESULTS] if function else self._held[scope.source.id.removesuffix("=")]
        held.append(self._in_its_case(scope, self._value(scope, value)))

    def saw_yield(self, scope: Scope, value: tree.Expression) -> None:
        yielded = next(case.yielded for case in reversed(self._cases) if case.yielded is not None)
        yielded.append(self._in_its_case(scope, self._value(scope, value)))

    def saw_element(self, scope: Scope, before: _Written, step: tree.ArrayAccess) -> None:
        self._values[id(step)] = tags.ELEMENT, self._value(scope, before)

    def saw_anonymous_class(self, creation: tree.New, cls: ClassSymbol) -> None:
        if type(result := self._values[id(creation)]) is tuple:
            self._creations[cls.id] = result[1]

    def saw_lambda(self, scope: Scope, written: tree.Lambda) -> int:
        return self._add_function(scope, written, written.first_line, written.last_line)

    def saw_method_reference(
        self, scope: Scope, written: tree.MethodReference, receiver: Type, names_type: bool
    ) -> int:
        number, qualifier = self._add_function(scope, written, written.line, written.line), written.qualifier
        on: Plain = tags.FUNCTION_PARAMETER, number, 0
        if not (names_type or isinstance(qualifier, tree.NamedType | tree.ArrayType | tree.Wildcard)):
            on = self._value(scope, qualifier)
        name = tree.CONSTRUCTOR if written.name == "new" else written.name
        self._functions[-1] += name, spelling(scope.resolution, receiver), on
        return number

    def saw_target(self, function: int, interface: str) -> None:
        self._functions[function - 1][_INTERFACE] = interface

    def enter_lambda(self, inner: Scope, function: int) -> None:
        inner.function = function
        for position, name in enumerate(inner.variables):
            self._variables[inner, name] = tags.FUNCTION_PARAMETER, function, position

    def enter_loop(self, inner: Scope, loop: tree.ForEach) -> None:
        iterable = self._value(inner.parent or inner, loop.iterable)
        self._variables[inner, loop.variable.name] = tags.ELEMENT, iterable, len(self._variables)

    def enter_case(self, inner: Scope, switch: tree.Switch, case: tree.Case, *, has_value: bool) -> None:
        labels = [self._value(inner, each) for each in case.constants]
        yielded = self._yielded[id(switch)] if has_value else None
        self._cases.append(
            _Case((inner.source.id, inner.function), self._value(inner, switch.selector), labels, yielded)
        )

    def leave_case(self) -> None:
        self._cases.pop()

    def saw_class(self, scope: Scope, cls: DeclaredClass) -> None:
        resolution, declaration, texts = scope.resolution, cls.declaration, self._bodies.texts
        annotations = self._annotations(declaration.annotations)
        self._declarations[cls.id] = (tags.DECLARATION, *texts[declaration.span.text], annotations)
        for field in cls.fields.values():
            written, held = field.declaration, self._held[field.id]
            annotations, spelt = self._annotations(written.annotations), spelling(resolution, field.type)
            self._declarations[field.id] = (tags.DECLARATION, *texts[written.span.text], annotations, spelt, [], held)
            initializer = None if written.body is None else resolution.bodies[written.body]
            # The walk skips a literal, since it holds no name.
            if type(initializer) is tree.Return and isinstance(initializer.value, tree.Literal | tree.StringLiteral):
                held.append(self._value(scope, initializer.value))
        order = [(each.span.text, each.name) for each in declaration.fields if each.span.text]
        digests: dict[str, int] = {}
        for block in declaration.blocks:
            name = ids.STATIC_BLOCK if block.is_static else ids.INSTANCE_BLOCK
            digests[name] = (digests.get(name, 0) * 31 + texts[block.span.text][1]) % 2**63
            self._declarations[f"{cls.id}#{name}"] = tags.DECLARATION, "", digests[name]
            order.append((block.span.text, name))
        if order:
            self._field_order[cls.id] = [name for _, name in sorted(order)]
        for method in cls.all_methods:
            self._add_method(scope, method)

    def _add_method(self, scope: Scope, method: MethodSymbol) -> None:
        resolution, declaration, held = scope.resolution, method.declaration, self._held[method.id]
        parameters = [
            (tags.PARAMETER, written.name, spelling(resolution, known), self._annotations(written.annotations))
            for written, known in zip(declaration.parameters, method.parameters, strict=True)
        ]
        annotations, returns = self._annotations(declaration.annotations), spelling(resolution, method.returns)
        signature, digest = self._bodies.texts[declaration.span.text]
        self._declarations[method.id] = tags.DECLARATION, signature, digest, annotations, returns, parameters, held
        if declaration.default_value:
            held.append(self._value(scope, declaration.default_value))
        if len(declaration.effects) == 1 and declaration.effects[0].use == READS:
            held.append((FIELD_VALUE, f"{method.owner.id}#{declaration.effects[0].name}"))
        for position, name in _fields_filled_by(method):
            field_id, given = f"{method.owner.id}#{name}", (PARAMETER_VALUE, method.id, position)
            self._assignments.append((tags.ASSIGNMENT, method.id, (FIELD_VALUE, field_id), given))
            if declaration.effects and declaration.parameters[position].name == name:
                self._held[field_id].append(given)

    def _add_function(self, scope: Scope, written: tree.Expression, first_line: int, last_line: int) -> int:
        self._functions.append([tags.FUNCTION, scope.source.id, scope.function, first_line, last_line, "", [], []])
        self._values[id(written)] = tags.FUNCTION_VALUE, len(self._functions)
        return len(self._functions)

    def _in_its_case(self, scope: Scope, value: Plain) -> Plain:
        """A literal is no object that a `switch` could pick, so it is kept bare."""
        if (
            self._cases
            and type(value) is tuple
            and (case := self._cases[-1]).place == (scope.source.id, scope.function)
        ):
            return tags.CASE, value, case.selector, case.labels
        return value

    def _annotations(self, written: Sequence[tree.Annotation]) -> list[Plain]:
        return [found for each in written if (found := self._values.get(id(each)))] if written else []

    def _value(self, scope: Scope, written: _Written) -> Plain:
        # Every argument of every call comes here, so the commonest kinds are tried first.
        if type(written) is tree.Name:
            return self._variables.get((scope, written.name)) or self._variable(scope, written.name)
        if type(written) is tree.MethodCall:
            return self._values.get(id(written))
        if type(written) is tree.StringLiteral:
            return written.value
        if type(written) is tree.Chain:
            return self._values.get(id(written.steps[-1])) if written.steps else self._value(scope, written.head)
        if type(written) is tree.Literal:
            return _literal(written)
        return self._values.get(id(written)) or self._composed_value(scope, written)

    def _composed_value(self, scope: Scope, written: _Written) -> Plain:
        if type(written) is tree.This:
            cls = scope.types.class_of(written.qualifier) if written.qualifier else scope.context.cls
            return tags.THIS, cls.id
        if type(written) is tree.Switch:
            return (tags.ONE_OF, yielded) if (yielded := self._yielded.get(id(written))) else None
        if type(written) is tree.ClassLiteral:
            return tags.CLASS_VALUE, spelling(scope.resolution, erasure(scope.types.resolve(written.type)))
        if type(written) is tree.Operation:
            return tags.OPERATION, [self._value(scope, each) for each in written.operands], list(written.operators)
        if type(written) is tree.Cast:
            return self._value(scope, written.operand)
        if type(written) is tree.Conditional:
            values = [*(branch.value for branch in written.branches), written.otherwise]
            return tags.ONE_OF, [self._value(scope, value) for value in values]
        if type(written) is tree.ArrayInitializer:
            return tags.ARRAY, [self._value(scope, element) for element in written.elements]
        return self._value(scope, written.initializer) if type(written) is tree.NewArray else None

    def _variable(self, scope: Scope, name: str) -> Plain:
        holder = _holder(scope, name)
        if holder is None:
            return FIELD_VALUE, fields.id_of_field_named(scope, name)
        if (holder, name) not in self._variables and holder.parent is None and holder.source.id.endswith(")"):
            self._variables[holder, name] = PARAMETER_VALUE, holder.source.id, list(holder.variables).index(name)
        return self._variables.get((holder, name))


def _fields_filled_by(method: MethodSymbol) -> list[tuple[int, str]]:
    """Pair parameters with the fields into which the compiler or Lombok stores them. Most of those have no names."""
    declaration = method.declaration
    if not declaration.effects and (method.name != tree.CONSTRUCTOR or method.owner.kind != "record"):
        return []
    names = [each.name for each in declaration.parameters]
    written = [each.name for each in declaration.effects if each.use == WRITES] if declaration.effects else names
    if not any(names) and len(written) == len(names):
        return list(enumerate(written))
    return [(position, name) for position, name in enumerate(names) if name in written]


def _holder(scope: Scope, name: str) -> Scope | None:
    """Return the scope that declares a local variable, which may stand around an anonymous or local class."""
    current: Scope | None = scope
    while current and name not in current.variables:
        context = current.context
        if current.parent or not context.around:
            current = current.parent
        else:
            current = None if scope.resolution.table.field(context.cls, name) else context.around
    return current


def _literal(literal: tree.Literal) -> Plain:
    if literal.type == "char":
        return string_value(f'"{literal.text[1:-1]}"')
    if decimal := _DECIMAL.fullmatch(literal.text.replace("_", "")):
        return int(decimal[1])
    return (tags.ONE_OF, []) if literal.type == "null" else literal.text


def _spelt_type(resolution: Resolution, value: inference.Value) -> str:
    if isinstance(value, inference.PendingCall) and type(value.returns) is ClassType:
        return value.returns.cls.id
    return spelling(resolution, value) if isinstance(value, Type) else UNKNOWN_CLASS
