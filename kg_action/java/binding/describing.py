"""Watch a walk, and describe the file's declarations and values as `graph/description.py` defines them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kg_action.graph import description as described
from kg_action.graph import ids
from kg_action.graph.description import Description, FieldValue, LocalValue, OneOf, ParameterValue, Value
from kg_action.graph.model import CALLS
from kg_action.graph.references import READS, UNKNOWN_CLASS, WRITES, Binding
from kg_action.java.binding import fields
from kg_action.java.binding.recording import spelling
from kg_action.java.binding.scope import Resolution, Scope
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.types import ClassType, Type, erasure, upper_bound
from kg_action.java.model.unknowns import LibraryClassName
from kg_action.java.rules import inference
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree
from kg_action.java.syntax.literals import string_value

_DECIMAL = re.compile(r"(0|[1-9][0-9]{0,18})[lL]?")


class Describer:
    """The walk reports each part after the parts inside it, so the values of those are known by then."""

    def __init__(self) -> None:
        self._values: dict[int, Value] = {}  # These are keyed by the identity of the syntax.
        self._calls: list[described.Call] = []
        self._locals: list[list[Value]] = []
        self._local_numbers: dict[tuple[Scope, str], int] = {}
        self._held: defaultdict[str, list[Value]] = defaultdict(list)  # By the id of a field or a method.
        self._declarations: dict[str, described.Declaration] = {}

    def description(self, resolution: Resolution) -> Description:
        bindings = defaultdict(list)
        for binding, places in resolution.references.items():
            if binding.use == CALLS and not binding.is_implicit:
                name = tree.CONSTRUCTOR if tree.CONSTRUCTOR + "(" in ids.member_key(binding.target) else binding.name
                for source, line in dict.fromkeys(places):
                    bindings[source, line, name].append(binding)
        calls = [call._replace(targets=_targets(call, bindings[call[:3]])) for call in self._calls]
        declarations = {key: each._replace(values=self._held[key]) for key, each in self._declarations.items()}
        return Description.of(resolution.file.imports.on_demand, declarations, calls, self._locals)

    def saw_call(
        self, scope: Scope, before: tree.Expression | tree.Step | None, step: tree.MethodCall, call: Call
    ) -> None:
        self._add_call(scope, step, step.name, self._value(scope, before), call)

    def saw_creation(self, scope: Scope, written: tree.New | tree.ConstructorCall, call: Call) -> None:
        self._add_call(scope, written, tree.CONSTRUCTOR, None, call)

    def saw_field(
        self, scope: Scope, before: tree.Expression | tree.Step | None, step: tree.FieldAccess, receiver: Type
    ) -> None:
        owner = upper_bound(receiver)
        cls = owner.cls if isinstance(owner, ClassType | LibraryClassName) else None
        field = scope.resolution.table.field(cls, step.name) if cls else None
        field_id = field.id if field else f"{cls.id if cls else UNKNOWN_CLASS}#{step.name}"
        self._values[id(step)] = FieldValue(field_id, self._value(scope, before))

    def saw_annotation(self, scope: Scope, written: tree.Annotation) -> None:
        elements = {element.name: self._value(scope, element.value) for element in written.elements}
        cls = scope.types.class_of(written.type)
        self._values[id(written)] = described.Annotation(cls.id, elements, written.type.line)

    def saw_local(self, scope: Scope, local: tree.LocalVariable) -> None:
        self._local_numbers[scope, local.name] = len(self._locals)
        self._locals.append([self._value(scope, local.initializer)] if local.initializer else [])

    def saw_assignment(self, scope: Scope, assignment: tree.Assignment) -> None:
        variable, value = self._value(scope, assignment.variable), self._value(scope, assignment.value)
        if assignment.operator != "=":
            value = described.Operation([variable, value], [assignment.operator[:-1]])
        if type(variable) is FieldValue:
            self._held[variable.field].append(value)
        elif type(variable) is LocalValue:
            self._locals[variable.number].append(value)
        elif type(assignment.variable) is tree.Name and (holder := _holder(scope, assignment.variable.name)):
            # From here on, a parameter is one more local variable.
            self._local_numbers[holder, assignment.variable.name] = len(self._locals)
            self._locals.append([variable, value])

    def saw_return(self, scope: Scope, value: tree.Expression) -> None:
        """A field's initializer is walked as a `return`."""
        self._held[scope.source.id.removesuffix("=")].append(self._value(scope, value))

    def saw_class(self, scope: Scope, cls: DeclaredClass) -> None:
        resolution = scope.resolution
        self._declarations[cls.id] = described.Declaration(cls.flags, self._annotations(cls.declaration.annotations))
        for field in cls.fields.values():
            annotations = self._annotations(field.declaration.annotations)
            self._declarations[field.id] = described.Declaration(
                field.flags, annotations, spelling(resolution, field.type)
            )
            initializer = None if field.declaration.body is None else resolution.bodies[field.declaration.body]
            # The walk skips a literal, since it holds no name.
            if type(initializer) is tree.Return and isinstance(initializer.value, tree.Literal | tree.StringLiteral):
                self._held[field.id].append(self._value(scope, initializer.value))
        for method in cls.all_methods:
            self._add_method(scope, method)

    def _add_method(self, scope: Scope, method: MethodSymbol) -> None:
        resolution, declaration = scope.resolution, method.declaration
        parameters = [
            described.Parameter(written.name, spelling(resolution, known), self._annotations(written.annotations))
            for written, known in zip(declaration.parameters, method.parameters, strict=True)
        ]
        annotations, returns = self._annotations(declaration.annotations), spelling(resolution, method.returns)
        self._declarations[method.id] = described.Declaration(method.flags, annotations, returns, parameters)
        if declaration.default_value:
            self._held[method.id].append(self._value(scope, declaration.default_value))
        positions = {parameter.name: position for position, parameter in enumerate(parameters)}
        for effect in declaration.effects:
            field_id = f"{method.owner.id}#{effect.name}"
            if effect.use == WRITES and effect.name in positions:
                self._held[field_id].append(ParameterValue(method.id, positions[effect.name]))
            elif effect.use == READS and len(declaration.effects) == 1:
                self._held[method.id].append(FieldValue(field_id))

    def _annotations(self, written: Sequence[tree.Annotation]) -> list[described.Annotation]:
        return [found for each in written if type(found := self._values.get(id(each))) is described.Annotation]

    def _add_call(
        self, scope: Scope, written: tree.MethodCall | tree.New | tree.ConstructorCall, name: str, on: Value, call: Call
    ) -> None:
        arguments = [self._value(scope, argument) for argument in written.arguments]
        types = [_spelt_type(scope.resolution, argument) for argument in call.arguments]
        receiver = spelling(scope.resolution, call.receiver)
        self._values[id(written)] = described.Result(len(self._calls))
        self._calls.append(described.Call(scope.source.id, written.line, name, receiver, on, arguments, types, []))

    def _value(self, scope: Scope, written: tree.Expression | tree.Step | None) -> Value:
        match written:
            case tree.StringLiteral():
                return written.value
            case tree.Literal():
                return _literal(written)
            case tree.Name():
                return self._variable(scope, written.name)
            case tree.Chain():
                return self._value(scope, written.steps[-1] if written.steps else written.head)
            case tree.Operation():
                operands = [self._value(scope, operand) for operand in written.operands]
                return described.Operation(operands, list(written.operators))
            case tree.Conditional():
                values = [*(branch.value for branch in written.branches), written.otherwise]
                return OneOf([self._value(scope, value) for value in values])
            case tree.ArrayInitializer():
                return described.Array([self._value(scope, element) for element in written.elements])
            case tree.NewArray(initializer=inner) | tree.Cast(operand=inner):
                return self._value(scope, inner)
            case tree.ClassLiteral():
                return described.ClassValue(spelling(scope.resolution, erasure(scope.types.resolve(written.type))))
        return self._values.get(id(written))

    def _variable(self, scope: Scope, name: str) -> Value:
        holder = _holder(scope, name)
        if holder is None:
            return FieldValue(fields.id_of_field_named(scope, name))
        if (holder, name) in self._local_numbers:
            return LocalValue(self._local_numbers[holder, name])
        is_parameter = holder.parent is None and holder.source.id.endswith(")")
        return ParameterValue(holder.source.id, list(holder.variables).index(name)) if is_parameter else None


def _holder(scope: Scope, name: str) -> Scope | None:
    """Return the scope that declares a local variable, which may stand around an anonymous or local class."""
    current: Scope | None = scope
    while current and name not in current.variables:
        is_hidden = current.parent is None and scope.resolution.table.field(current.context.cls, name)
        current = None if is_hidden else current.parent or current.context.around
    return current


def _literal(literal: tree.Literal) -> Value:
    if literal.type == "char":
        return string_value(f'"{literal.text[1:-1]}"')
    if decimal := _DECIMAL.fullmatch(literal.text.replace("_", "")):
        return int(decimal[1])
    return OneOf([]) if literal.type == "null" else literal.text


def _spelt_type(resolution: Resolution, value: inference.Value) -> str:
    if isinstance(value, inference.PendingCall) and type(value.returns) is ClassType:
        return value.returns.cls.id
    return spelling(resolution, value) if isinstance(value, Type) else UNKNOWN_CLASS


def _targets(call: described.Call, on_its_line: list[Binding]) -> list[str]:
    """Several calls of one name may share a line. Their receivers and their numbers of arguments tell most apart."""
    bindings = [each for each in on_its_line if each.receiver == call.receiver] or on_its_line
    fitting = [each for each in bindings if len(ids.parameter_types(each.target)) == len(call.arguments)]
    return sorted({each.target for each in fitting or bindings})
