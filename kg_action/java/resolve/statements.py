"""Walk statements (JLS 14), keeping each variable in scope for exactly as long as Java does (JLS 6.3)."""

from collections.abc import Callable

from kg_action.java.resolve import chains, classes, expressions, libraries, operators
from kg_action.java.resolve.inference import Value
from kg_action.java.resolve.joins import least_upper_bound
from kg_action.java.resolve.patterns import bind_pattern
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.types import ClassType, Type, as_super, upper_bound
from kg_action.java.syntax import model as m


def walk(scope: Scope, statement: m.Statement) -> None:
    rule = _RULES.get(statement[0])
    if rule:
        rule(scope, statement)
    else:
        expressions.type_of(scope, statement)


def switch_expression(scope: Scope, switch: m.Expression) -> Value:
    results: list[Value] = []
    _switch(scope, switch, results)
    return operators.one_of(scope, results)


def _switch(scope: Scope, switch: m.Expression, results: list[Value] | None) -> None:
    selector = expressions.type_of(scope, switch[1])
    shared = scope.nested()  # A variable declared under one label is in scope under the later ones.
    if results is not None:
        shared.yielded = results
    for pattern, guard, statements, is_value in switch[2]:
        case = shared.nested(bind_pattern(shared, pattern, selector)) if pattern else shared
        if guard:
            case = operators.given(case, operators.condition(case, guard)[0])
        for statement in statements:
            walk(case, (m.YIELD, statement) if is_value and results is not None else statement)


def _block(scope: Scope, block: m.Statement) -> None:
    inner = scope.nested()
    for statement in block[1]:
        walk(inner, statement)


def _local(scope: Scope, local: m.Statement) -> None:
    _, written, name, initializer = local
    if written == "var" and initializer:
        scope.variables[name] = expressions.type_of(scope, initializer)
        return
    declared = scope.variables[name] = scope.types.resolve(written)
    if initializer:
        expressions.type_of(scope, initializer, declared)


def _if(scope: Scope, statement: m.Statement) -> None:
    """When only one branch completes normally, its pattern variables outlive the statement (JLS 6.3.2.2)."""
    _, branches, otherwise, otherwise_completes = statement
    failed: operators.Bindings = {}
    survivors = []
    for tested, branch, completes in branches:
        when_true, when_false = operators.condition(operators.given(scope, failed), tested)
        walk(operators.given(scope, failed | when_true), branch)
        if completes:
            survivors.append(failed | when_true)
        failed |= when_false
    if otherwise != m.NOTHING:
        walk(operators.given(scope, failed), otherwise)
    if otherwise_completes:
        survivors.append(failed)
    for name, matched in survivors[0].items() if survivors else ():
        if all(name in other for other in survivors):
            scope.variables[name] = matched


def _loop(scope: Scope, loop: m.Statement) -> None:
    when_true, when_false = operators.condition(scope, loop[1])
    for statement in loop[2]:
        walk(operators.given(scope, when_true), statement)
    scope.variables |= when_false


def _for_each(scope: Scope, loop: m.Statement) -> None:
    _, written, name, iterable, body = loop
    iterated = expressions.type_of(scope, iterable)
    walk(
        scope.nested({name: _iterated_type(scope, iterated) if written == "var" else scope.types.resolve(written)}),
        body,
    )


def _iterated_type(scope: Scope, iterable: Type) -> Type:
    index = scope.resolution.index
    if type(upper_bound(iterable)) is not ClassType:
        return chains.element_of(iterable)
    view = as_super(iterable, index.jdk_type("java.lang.Iterable").cls)
    if view is None:
        return libraries.field_of_library(iterable)
    return view.arguments[0] if view.arguments else index.object


def _catch(scope: Scope, clause: m.Statement) -> None:
    _, written, name, body = clause
    caught = least_upper_bound(scope.resolution.subtyping, [scope.types.resolve(each) for each in written])
    walk(scope.nested({name: caught}), body)


def _return(scope: Scope, statement: m.Statement) -> None:
    if isinstance(scope.returned, list):
        scope.returned.append(expressions.value_of(scope, statement[1]))
    else:
        expressions.type_of(scope, statement[1], scope.returned)


def _yield(scope: Scope, statement: m.Statement) -> None:
    if scope.yielded is None:
        expressions.type_of(scope, statement[1])
    else:
        scope.yielded.append(expressions.value_of(scope, statement[1]))


_RULES: dict[int, Callable[[Scope, m.Statement], None]] = {
    m.BLOCK: _block,
    m.LOCAL: _local,
    m.LOCAL_CLASS: lambda scope, statement: classes.walk_local_class(scope, statement[1]),
    m.IF: _if,
    m.LOOP: _loop,
    m.FOR_EACH: _for_each,
    m.CATCH: _catch,
    m.RETURN: _return,
    m.YIELD: _yield,
    m.SWITCH: lambda scope, statement: _switch(scope, statement, None),
}
