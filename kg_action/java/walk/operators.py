"""Walk operators, and find the pattern variables that conditions introduce (JLS 15.14 to 15.25, 6.3.1)."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.java.binding import fields
from kg_action.java.binding.implicit_calls import call_implicitly
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import BOOLEAN, BYTE, CHAR, INT, SHORT, Primitive, Type, upper_bound
from kg_action.java.model.unknowns import Unknown
from kg_action.java.rules.inference import Alternatives, PendingCall, Poly, Value
from kg_action.java.rules.joins import promoted, type_of_choice
from kg_action.java.rules.subtyping import unboxed
from kg_action.java.syntax import tree
from kg_action.java.walk import expressions, patterns

Variables = dict[str, Type]

_COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">="))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_OF_NUMBERS = frozenset(("-", "*", "/", "%", "<", ">", "<=", ">=", *_SHIFTS))
_LOGICAL = frozenset(("&&", "||"))


class Introduced(NamedTuple):
    when_true: Variables
    when_false: Variables


NOTHING = Introduced({}, {})


def condition(scope: Scope, expression: tree.Expression) -> Introduced:
    """Walk a boolean expression, and return the variables that it introduces."""
    if type(expression) is tree.InstanceOf:
        tested = expressions.type_of(scope, expression.operand)
        return Introduced(patterns.variables_of(scope, expression.pattern, tested), {})
    if type(expression) is tree.Unary and expression.operator == "!":
        negated = condition(scope, expression.operand)
        return Introduced(negated.when_false, negated.when_true)
    if type(expression) is tree.Operation and expression.operators[-1] in _LOGICAL:
        return _logical(scope, expression)
    tested = expressions.type_of(scope, expression)
    if scope.resolution.checker:
        scope.resolution.checker.saw_value(scope, expression, tested, BOOLEAN)
    return NOTHING


def given(scope: Scope, variables: Variables) -> Scope:
    return scope.nested(variables) if variables else scope


def test(scope: Scope, expression: tree.Expression) -> Value:
    condition(scope, expression)
    return BOOLEAN


def unary(scope: Scope, expression: tree.Unary) -> Value:
    if expression.operator == "!":
        return test(scope, expression)
    if expression.operator in ("++", "--"):
        return expressions.type_of_variable(scope, expression.operand, fields.READ_AND_WRITE)
    return promoted([expressions.type_of(scope, expression.operand)])


def operation(scope: Scope, expression: tree.Operation) -> Value:
    if expression.operators[-1] in _LOGICAL:
        return test(scope, expression)
    string = scope.resolution.table.string
    left = expressions.type_of(scope, expression.operands[0])
    for position, operator in enumerate(expression.operators, 1):
        right = expressions.type_of(scope, expression.operands[position])
        if scope.resolution.checker and is_arithmetic(operator, left, right):
            scope.resolution.checker.saw_arithmetic(scope, (left, right), expression.line)
        if operator in _COMPARISONS or (operator != "+" and BOOLEAN in (unboxed(left), unboxed(right))):
            left = BOOLEAN
        elif operator == "+" and (left is string or string in (upper_bound(left), upper_bound(right))):
            for part, written in ((left, expression.operands[0]), (right, expression.operands[position])):
                convert_to_string(scope, part, written, expression.line)
            left = string
        else:
            left = promoted([left] if operator in _SHIFTS else [left, right])
            if isinstance(left, Unknown):
                left = Unknown(may_be_in_project=False)
    return left


def is_arithmetic(operator: str, left: Type, right: Type) -> bool:
    """A sum may join texts, unless both its operands are primitive."""
    return operator in _OF_NUMBERS or (operator == "+" and type(left) is type(right) is Primitive)


def convert_to_string(scope: Scope, converted: Type, written: tree.Expression, line: int) -> None:
    """Record the `toString()` of a concatenation (JLS 5.1.11), on the operand's own line where it has one."""
    if converted is not scope.resolution.table.string and type(converted) is not Primitive:
        last = written.steps[-1] if type(written) is tree.Chain else written
        if isinstance(last, tree.Name | tree.FieldAccess | tree.MethodCall | tree.New):
            line = last.line
        call_implicitly(scope, converted, "toString", line)


def conditional(scope: Scope, expression: tree.Conditional) -> Value:
    values = []
    for branch in expression.branches:
        introduced = condition(scope, branch.condition)
        values.append(expressions.value_of(given(scope, introduced.when_true), branch.value))
        scope = given(scope, introduced.when_false)
    values.append(expressions.value_of(scope, expression.otherwise))
    # An int constant takes the type of a narrower operand (JLS 15.25.2).
    written = [*(branch.value for branch in expression.branches), expression.otherwise]
    others = [
        value for value, each in zip(values, written, strict=True) if not (value is INT and type(each) is tree.Literal)
    ]
    if len(others) == 1 and isinstance(others[0], Type) and (narrow := unboxed(others[0])) in (BYTE, SHORT, CHAR):
        return narrow or INT
    return one_of(scope, values)


def one_of(scope: Scope, values: Sequence[Value]) -> Value:
    if all(_is_boxed_or_primitive(value) for value in values) or not any(isinstance(value, Poly) for value in values):
        return type_of_choice(scope.resolution.subtyping, [scope.settle(value) for value in values])
    return Alternatives(values)


def _logical(scope: Scope, expression: tree.Operation) -> Introduced:
    operands, operators = expression.operands, expression.operators
    # The operators that bind more tightly come first, and together make the first operand.
    start = next(position for position, operator in enumerate(operators) if operator in _LOGICAL)
    first = tree.Operation(operands[: start + 1], operators[:start], expression.line) if start else operands[0]
    when_true, when_false = condition(scope, first)
    for operator, operand in zip(operators[start:], operands[start + 1 :], strict=True):
        if operator == "&&":
            when_true, when_false = when_true | condition(given(scope, when_true), operand).when_true, {}
        else:
            when_true, when_false = {}, when_false | condition(given(scope, when_false), operand).when_false
    return Introduced(when_true, when_false)


def _is_boxed_or_primitive(value: Value) -> bool:
    known = value.returns if isinstance(value, PendingCall) else value
    return isinstance(known, Type) and unboxed(known) is not None
