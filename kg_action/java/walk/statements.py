"""Walk statements (JLS 14), keeping each variable in scope for exactly as long as Java does (JLS 6.3)."""

from kg_action.java.binding import fields, libraries
from kg_action.java.binding.implicit_calls import call_implicitly
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import ClassType, Type, as_super, upper_bound
from kg_action.java.model.unknowns import Unknown
from kg_action.java.rules.inference import Value
from kg_action.java.rules.joins import least_upper_bound
from kg_action.java.syntax import tree
from kg_action.java.walk import chains, classes, expressions, operators, patterns, written_types


def walk(scope: Scope, statement: tree.Statement) -> None:
    # Here and for expressions, the commonest kinds come first. A `match` would cost several times as much.
    if type(statement) is tree.Chain:
        expressions.type_of(scope, statement)
    elif type(statement) is tree.Block:
        inner = scope.nested()
        for each in statement.statements:
            walk(inner, each)
    elif type(statement) is tree.LocalVariable:
        _local_variable(scope, statement)
    elif type(statement) is tree.Return:
        _return(scope, statement.value)
    elif type(statement) is tree.If:
        _if(scope, statement)
    elif type(statement) is tree.ForEach:
        _for_each(scope, statement)
    elif type(statement) is tree.Loop:
        _loop(scope, statement)
    elif type(statement) is tree.Catch:
        _catch(scope, statement)
    elif type(statement) is tree.Switch:
        _switch(scope, statement, None)
    elif type(statement) is tree.Yield:
        _yield(scope, statement.value)
    elif type(statement) is tree.Resource:
        _resource(scope, statement)
    elif type(statement) is tree.LocalClass:
        classes.walk_local_class(scope, statement.declaration)
    else:
        expressions.type_of(scope, statement)


def switch_expression(scope: Scope, switch: tree.Switch) -> Value:
    results: list[Value] = []
    _switch(scope, switch, results)
    return operators.one_of(scope, results)


def is_var(written: tree.Type) -> bool:
    return type(written) is tree.NamedType and written.name == tree.VAR.name


def _switch(scope: Scope, switch: tree.Switch, results: list[Value] | None) -> None:
    selector = expressions.type_of(scope, switch.selector)
    shared = scope.nested()  # A variable declared under one label is in scope under the later ones.
    if results is not None:
        shared.yielded = results
        if scope.resolution.checker:
            scope.resolution.checker.saw_switch_expression(scope, switch, selector)
    for case in switch.cases:
        for constant in case.constants:
            _case_constant(scope, constant, upper_bound(selector))
        inner = shared
        for pattern in case.patterns:
            inner = inner.nested(patterns.variables_of(inner, pattern, selector))
        if case.guard:
            inner = operators.given(inner, operators.condition(inner, case.guard).when_true)
        scope.resolution.describer.enter_case(inner, switch, case, has_value=results is not None)
        for statement in case.body:
            walk(inner, statement)
        if case.value and results is not None:
            _yield(inner, case.value)
        elif case.value:
            walk(inner, case.value)
        scope.resolution.describer.leave_case()


def _case_constant(scope: Scope, constant: tree.Expression, selector: Type) -> None:
    """In a switch on an enum, a simple name is one of that enum's constants, whatever is in scope (JLS 14.11.1)."""
    if (
        type(constant) is tree.Name
        and type(selector) is ClassType
        and (selector.cls.kind == "enum" or selector.cls.is_library)
    ):
        if not fields.field_of(scope, selector, constant.name, constant.line):
            fields.undeclared_field(scope, selector, constant.name, constant.line, fields.READ)
    elif type(constant) is tree.Name and isinstance(selector, Unknown):
        if not fields.variable_named(scope, constant.name, constant.line):
            fields.undeclared_field(scope, selector, constant.name, constant.line, fields.READ)
    else:
        expressions.type_of(scope, constant)


def _local_variable(scope: Scope, local: tree.LocalVariable) -> None:
    if local.annotations:
        written_types.walk_annotations(scope, local.annotations)
    if local.initializer and is_var(local.type):
        scope.variables[local.name] = expressions.type_of(scope, local.initializer)
    else:
        declared = scope.variables[local.name] = written_types.resolve(scope, local.type)
        if local.initializer:
            expressions.type_of(scope, local.initializer, declared)
    scope.resolution.describer.saw_local(scope, local)


def _resource(scope: Scope, resource: tree.Resource) -> None:
    if type(resource.value) is tree.LocalVariable:
        _local_variable(scope, resource.value)
        closed = scope.variables[resource.value.name]
    else:
        closed = expressions.type_of(scope, resource.value)
    call_implicitly(scope, closed, "close", resource.line)


def _if(scope: Scope, statement: tree.If) -> None:
    """A pattern variable outlives the statement if every branch that can complete has it (JLS 6.3.2.2)."""
    failed: operators.Variables = {}
    after_failures = scope
    completing = []
    for branch in statement.branches:
        introduced = operators.condition(after_failures, branch.condition) if branch.condition else operators.NOTHING
        walk(operators.given(after_failures, introduced.when_true), branch.body)
        if branch.may_complete:
            completing.append(failed | introduced.when_true)
        if introduced.when_false:
            failed |= introduced.when_false
            after_failures = scope.nested(failed)
    if statement.branches[-1].condition:
        completing.append(failed)
    for name, matched in completing[0].items() if completing else ():
        if all(name in other for other in completing):
            scope.variables[name] = matched


def _loop(scope: Scope, loop: tree.Loop) -> None:
    introduced = operators.condition(scope, loop.condition) if loop.condition else operators.NOTHING
    for statement in loop.repeated:
        walk(operators.given(scope, introduced.when_true), statement)
    scope.variables |= introduced.when_false


def _for_each(scope: Scope, loop: tree.ForEach) -> None:
    iterable, variable = expressions.type_of(scope, loop.iterable), loop.variable
    call_implicitly(scope, iterable, "iterator", loop.line)
    written_types.walk_annotations(scope, variable.annotations)
    declared = _iterated_type(scope, iterable) if is_var(variable.type) else written_types.resolve(scope, variable.type)
    inner = scope.nested({variable.name: declared})
    scope.resolution.describer.enter_loop(inner, loop)
    walk(inner, loop.body)


def _iterated_type(scope: Scope, iterable: Type) -> Type:
    table = scope.resolution.table
    if type(upper_bound(iterable)) is not ClassType:
        return chains.element_of(iterable)
    view = as_super(iterable, table.jdk_type("java.lang.Iterable").cls)
    if view is None:
        return libraries.field_of_library(iterable)
    return view.arguments[0] if view.arguments else table.object


def _catch(scope: Scope, clause: tree.Catch) -> None:
    written_types.walk_annotations(scope, clause.annotations)
    alternatives = [written_types.resolve(scope, each) for each in clause.types]
    walk(scope.nested({clause.name: least_upper_bound(scope.resolution.subtyping, alternatives)}), clause.body)


def _return(scope: Scope, value: tree.Expression | None) -> None:
    if value is None:
        return
    if isinstance(scope.returned, list):
        scope.returned.append(expressions.value_of(scope, value))
    else:
        expressions.type_of(scope, value, scope.returned)
    scope.resolution.describer.saw_return(scope, value)


def _yield(scope: Scope, value: tree.Expression) -> None:
    if scope.yielded is None:
        expressions.type_of(scope, value)
    else:
        scope.yielded.append(expressions.value_of(scope, value))
        scope.resolution.describer.saw_yield(scope, value)
