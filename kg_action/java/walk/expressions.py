"""Give the value of an expression (JLS 15): its type, or a poly expression that still waits for a target."""

from collections.abc import Sequence
from typing import assert_never

from kg_action.graph.references import LITERAL
from kg_action.java.binding import fields
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import NULL, PRIMITIVES, ClassSymbol, ClassType, Type, erasure
from kg_action.java.model.unknowns import UNKNOWN
from kg_action.java.rules.inference import Functional, Value
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree
from kg_action.java.walk import chains, creation, lambdas, method_references, operators, statements, written_types


def value_of(scope: Scope, expression: tree.Expression) -> Value:  # noqa: C901 (it has one branch for each kind)
    if type(expression) is tree.Chain:
        return chains.follow(scope, expression.head, expression.steps)[0]
    if type(expression) is tree.Name:
        return chains.variable(scope, expression)
    if type(expression) is tree.StringLiteral:
        return scope.resolution.table.string
    if type(expression) is tree.Literal:
        return PRIMITIVES.get(expression.type, NULL)
    if type(expression) is tree.This:
        return (_qualifier(scope, expression.qualifier) if expression.qualifier else scope.context.cls).this_type
    if type(expression) is tree.New:
        return creation.new_instance(scope, expression)
    if type(expression) is tree.Operation:
        return operators.operation(scope, expression)
    if type(expression) is tree.Assignment:
        return _assignment(scope, expression)
    if type(expression) is tree.ClassLiteral:
        return _class_literal(scope, expression)
    if type(expression) is tree.Lambda:
        return lambdas.Lambda(scope, expression)
    if type(expression) is tree.Unary:
        return operators.unary(scope, expression)
    if type(expression) is tree.Cast:
        return _cast(scope, expression)
    if type(expression) is tree.Conditional:
        return operators.conditional(scope, expression)
    if type(expression) is tree.Super:
        return _super(scope, expression)
    if type(expression) is tree.MethodReference:
        return _method_reference(scope, expression)
    if type(expression) is tree.ConstructorCall:
        return creation.constructor_call(scope, expression)
    if type(expression) is tree.NewArray:
        return _new_array(scope, expression)
    if type(expression) is tree.ArrayInitializer:
        return type_of(scope, expression, UNKNOWN)
    if type(expression) is tree.InstanceOf:
        return operators.test(scope, expression)
    if type(expression) is tree.Switch:
        return statements.switch_expression(scope, expression)
    if type(expression) is tree.Annotation:
        return written_types.annotation(scope, expression)
    if type(expression) is tree.Unreadable:
        return UNKNOWN
    assert_never(expression)


def values_of(scope: Scope, arguments: Sequence[tree.Expression]) -> list[Value]:
    return [value_of(scope, argument) for argument in arguments]


def type_of(scope: Scope, expression: tree.Expression, target: Type | None = None) -> Type:
    if target is not None and type(expression) is tree.ArrayInitializer:
        element_type = chains.element_of(target)
        for element in expression.elements:
            type_of(scope, element, element_type)
        return target
    value = value_of(scope, expression)
    if target is not None and scope.resolution.checker:
        scope.resolution.checker.saw_value(scope, expression, value, target)
    return value if isinstance(value, Type) else scope.settle(value, target)


def type_of_variable(scope: Scope, variable: tree.Expression, access: fields.Access) -> Type:
    """Walk an expression that is assigned to, and return its type."""
    if type(variable) is tree.Name:
        return chains.variable(scope, variable, access)
    if type(variable) is tree.Chain:
        return scope.settle(chains.follow(scope, variable.head, variable.steps, access)[0])
    return type_of(scope, variable)


def _qualifier(scope: Scope, written: tree.NamedType) -> ClassSymbol:
    written_types.walk(scope, written)
    return scope.types.class_of(written)


def _super(scope: Scope, expression: tree.Super) -> Value:
    """`Name.super` is an interface of this class, or the superclass of an enclosing one (JLS 15.12.1)."""
    cls = scope.context.cls
    if expression.qualifier is None:
        return cls.superclass
    named = _qualifier(scope, expression.qualifier)
    return cls.view_of(named) or named.raw if named.is_interface or named.is_library else named.superclass


def _new_array(scope: Scope, expression: tree.NewArray) -> Value:
    created = written_types.resolve(scope, expression.type)
    for size in expression.sizes:
        type_of(scope, size)
    if expression.initializer:
        type_of(scope, expression.initializer, created)
    return created


def _cast(scope: Scope, expression: tree.Cast) -> Value:
    types = [written_types.resolve(scope, written) for written in expression.types]
    classes = [each for each in types if type(each) is ClassType]
    target = scope.resolution.table.intersection(classes) if len(classes) > 1 else types[0]
    value = value_of(scope, expression.operand)
    scope.settle(value, target if isinstance(value, Functional) else None)
    return target


def _assignment(scope: Scope, expression: tree.Assignment) -> Value:
    access = fields.WRITE if expression.operator == "=" else fields.READ_AND_WRITE
    variable = type_of_variable(scope, expression.variable, access)
    value = type_of(scope, expression.value, variable if expression.operator == "=" else None)
    if scope.resolution.checker and operators.is_arithmetic(expression.operator[:-1], variable, value):
        scope.resolution.checker.saw_arithmetic(scope, (variable, value), expression.line)
    if expression.operator == "+=" and variable is scope.resolution.table.string:
        operators.convert_to_string(scope, value, expression.value, expression.line)
    scope.resolution.describer.saw_assignment(scope, expression)
    return variable


def _class_literal(scope: Scope, expression: tree.ClassLiteral) -> Value:
    resolution = scope.resolution
    around, scope.source.naming = scope.source.naming, LITERAL
    named = resolution.subtyping.boxed(erasure(written_types.resolve(scope, expression.type)))
    scope.source.naming = around
    return resolution.table.jdk_type("java.lang.Class").cls.of((named,))


def _method_reference(scope: Scope, expression: tree.MethodReference) -> Value:
    qualifier = expression.qualifier
    value: Value
    if isinstance(qualifier, tree.NamedType | tree.ArrayType | tree.Wildcard):
        value, names_type = written_types.resolve(scope, qualifier), True
    elif type(qualifier) is tree.Chain:
        value, names_type = chains.follow(scope, qualifier.head, qualifier.steps)
    else:
        value, names_type = chains.follow(scope, qualifier, ())
    given = tuple([written_types.resolve(scope, each) for each in expression.type_arguments])
    is_on_this = type(qualifier) is tree.This and qualifier.qualifier is None
    call = Call(scope.settle(value), (), given, is_from_subclass=type(qualifier) is tree.Super, is_on_this=is_on_this)
    return method_references.MethodReference(scope, call, names_type, expression)
