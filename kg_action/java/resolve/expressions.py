"""The value of an expression (JLS 15): its type, or a poly expression that still waits for a target."""

from collections.abc import Callable, Sequence

from kg_action.java.resolve import chains, creation, lambdas, method_references, operators, statements
from kg_action.java.resolve.inference import Functional, Value
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.types import NULL, PRIMITIVES, UNKNOWN, ClassType, Type, erasure
from kg_action.java.syntax import model as m

_LITERALS: dict[str, Type] = {**PRIMITIVES, "null": NULL, "?": UNKNOWN}


def value_of(scope: Scope, expression: m.Expression) -> Value:
    if type(expression) is str:
        return scope.variables.get(expression) or chains.variable(scope, expression)
    return _RULES[expression[0]](scope, expression)


def values_of(scope: Scope, arguments: Sequence[m.Expression]) -> list[Value]:
    return [value_of(scope, argument) for argument in arguments]


def type_of(scope: Scope, expression: m.Expression, target: Type | None = None) -> Type:
    if target is not None and expression[0] == m.ARRAY_INITIALIZER:
        for element in expression[1]:
            type_of(scope, element, chains.element_of(target))
        return target
    value = value_of(scope, expression)
    return value if isinstance(value, Type) else scope.settle(value, target)


def _literal(scope: Scope, expression: m.Expression) -> Value:
    return _LITERALS.get(expression[1]) or scope.resolution.index.string


def _this(scope: Scope, expression: m.Expression) -> Value:
    if expression[1] is None:
        return scope.context.cls.this_type
    return scope.types.class_of(expression[1]).this_type


def _super(scope: Scope, expression: m.Expression) -> Value:
    """`Name.super` is an interface of this class, or the superclass of an enclosing one (JLS 15.12.1)."""
    cls = scope.context.cls
    if expression[1] is None:
        return cls.superclass
    named = scope.types.class_of(expression[1])
    return cls.ancestors.get(named, named.raw) if named.is_interface or named.is_library else named.superclass


def _new_array(scope: Scope, expression: m.Expression) -> Value:
    created = scope.types.resolve(expression[1])
    for part in expression[2]:
        type_of(scope, part, created if part[0] == m.ARRAY_INITIALIZER else None)
    return created


def _cast(scope: Scope, expression: m.Expression) -> Value:
    types = [scope.types.resolve(written) for written in expression[1]]
    classes = [each for each in types if type(each) is ClassType]
    target = scope.resolution.index.intersection(classes) if len(classes) > 1 else types[0]
    value = value_of(scope, expression[2])
    scope.settle(value, target if isinstance(value, Functional) else None)
    return target


def _assignment(scope: Scope, expression: m.Expression) -> Value:
    variable = type_of(scope, expression[1])
    type_of(scope, expression[2], variable)
    return variable


def _class_literal(scope: Scope, expression: m.Expression) -> Value:
    resolution = scope.resolution
    named = resolution.subtyping.boxed(erasure(scope.types.resolve(expression[1])))
    return resolution.index.jdk_type("java.lang.Class").cls.of((named,))


def _method_reference(scope: Scope, expression: m.Expression) -> Value:
    _, qualifier, written, name, type_arguments, line = expression
    value: Value
    if qualifier is None:
        value, names_type = scope.types.resolve(written), True
    elif qualifier[0] == m.CHAIN:
        value, names_type = chains.follow(scope, qualifier[1], qualifier[2])
    else:
        value, names_type = chains.follow(scope, qualifier, ())
    given = tuple([scope.types.resolve(each) for each in type_arguments])
    call = Call(scope.settle(value), (), given, is_from_subclass=qualifier is not None and qualifier[0] == m.SUPER)
    return method_references.MethodReference(scope, call, names_type, name, line)


# The grammar is recursive, and so are these modules' imports: the lambdas look a rule up when it is first needed.
_RULES: dict[int, Callable[[Scope, m.Expression], Value]] = {
    m.LITERAL: _literal,
    m.THIS: _this,
    m.SUPER: _super,
    m.CHAIN: lambda scope, expression: chains.follow(scope, expression[1], expression[2])[0],
    m.NEW: lambda scope, expression: creation.new_instance(scope, expression),
    m.NEW_ARRAY: _new_array,
    m.ARRAY_INITIALIZER: lambda scope, expression: type_of(scope, expression, UNKNOWN),
    m.CAST: _cast,
    m.ASSIGNMENT: _assignment,
    m.OPERATION: lambda scope, expression: operators.operation(scope, expression),
    m.UNARY: lambda scope, expression: operators.unary(scope, expression),
    m.INSTANCEOF: lambda scope, expression: operators.test(scope, expression),
    m.CONDITIONAL: lambda scope, expression: operators.conditional(scope, expression),
    m.SWITCH: lambda scope, expression: statements.switch_expression(scope, expression),
    m.LAMBDA: lambda scope, expression: lambdas.Lambda(scope, expression),
    m.METHOD_REFERENCE: _method_reference,
    m.CLASS_LITERAL: _class_literal,
    m.CONSTRUCTOR_CALL: lambda scope, expression: creation.constructor_call(scope, expression),
}
