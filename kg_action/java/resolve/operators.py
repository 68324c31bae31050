"""Operators, and the pattern variables that conditions introduce (JLS 15.14 to 15.25, 6.3.1)."""

from collections.abc import Sequence

from kg_action.java.resolve import expressions
from kg_action.java.resolve.inference import Alternatives, PendingCall, Poly, Value
from kg_action.java.resolve.joins import promoted, type_of_choice
from kg_action.java.resolve.patterns import bind_pattern
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.subtyping import unboxed
from kg_action.java.resolve.types import BOOLEAN, BYTE, CHAR, INT, SHORT, Type, Unknown, upper_bound
from kg_action.java.syntax import model as m

Bindings = dict[str, Type]
_NONE: Bindings = {}
_COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">="))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_LOGICAL = frozenset(("&&", "||"))


def condition(scope: Scope, expression: m.Expression) -> tuple[Bindings, Bindings]:
    """Walk a boolean expression, and give the variables that it introduces when true and when false."""
    tag = expression[0]
    if tag == m.INSTANCEOF:
        tested = expressions.type_of(scope, expression[1])
        return bind_pattern(scope, expression[2], tested) if expression[2] else _NONE, _NONE
    if tag == m.UNARY and expression[1] == "!":
        when_true, when_false = condition(scope, expression[2])
        return when_false, when_true
    if tag == m.OPERATION and expression[2][-1][0] in _LOGICAL:
        return _logical(scope, expression[1], expression[2])
    expressions.type_of(scope, expression)
    return _NONE, _NONE


def given(scope: Scope, bindings: Bindings) -> Scope:
    return scope.nested(bindings) if bindings else scope


def _logical(scope: Scope, first: m.Expression, rest: Sequence[m.Expression]) -> tuple[Bindings, Bindings]:
    start = next(position for position, (operator, _) in enumerate(rest) if operator in _LOGICAL)
    when_true, when_false = condition(scope, (m.OPERATION, first, rest[:start]) if start else first)
    for operator, operand in rest[start:]:
        if operator == "&&":
            when_true, when_false = when_true | condition(given(scope, when_true), operand)[0], _NONE
        else:
            when_true, when_false = _NONE, when_false | condition(given(scope, when_false), operand)[1]
    return when_true, when_false


def test(scope: Scope, expression: m.Expression) -> Value:
    condition(scope, expression)
    return BOOLEAN


def unary(scope: Scope, expression: m.Expression) -> Value:
    if expression[1] == "!":
        return test(scope, expression)
    operand = expressions.type_of(scope, expression[2])
    return operand if expression[1] == "++" else promoted([operand])


def operation(scope: Scope, expression: m.Expression) -> Value:
    _, first, rest = expression
    if rest[-1][0] in _LOGICAL:
        return test(scope, expression)
    string = scope.resolution.index.string
    left = expressions.type_of(scope, first)
    for operator, operand in rest:
        right = expressions.type_of(scope, operand)
        if operator in _COMPARISONS or (operator != "+" and BOOLEAN in (unboxed(left), unboxed(right))):
            left = BOOLEAN
        elif operator == "+" and (left is string or string in (upper_bound(left), upper_bound(right))):
            left = string
        else:
            left = promoted([left] if operator in _SHIFTS else [left, right])
            if type(left) is Unknown:
                left = Unknown(may_be_ours=False)
    return left


def conditional(scope: Scope, expression: m.Expression) -> Value:
    _, branches, last = expression
    values = []
    for tested, branch in branches:
        when_true, when_false = condition(scope, tested)
        values.append(expressions.value_of(given(scope, when_true), branch))
        scope = given(scope, when_false)
    values.append(expressions.value_of(scope, last))
    # An int constant takes the type of a narrower operand (JLS 15.25.2).
    written = [*(branch for _, branch in branches), last]
    others = [value for value, each in zip(values, written, strict=True) if not (value is INT and each[0] == m.LITERAL)]
    if len(others) == 1 and isinstance(others[0], Type) and (narrow := unboxed(others[0])) in (BYTE, SHORT, CHAR):
        return narrow or INT
    return one_of(scope, values)


def one_of(scope: Scope, values: Sequence[Value]) -> Value:
    if all(_is_boxed_or_primitive(value) for value in values) or not any(isinstance(value, Poly) for value in values):
        return type_of_choice(scope.resolution.subtyping, [scope.settle(value) for value in values])
    return Alternatives(values)


def _is_boxed_or_primitive(value: Value) -> bool:
    known = value.returns if isinstance(value, PendingCall) else value
    return isinstance(known, Type) and unboxed(known) is not None
