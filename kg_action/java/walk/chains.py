"""Follow names, field accesses, calls and array accesses, one after another (JLS 6.5.2, 15.10.3, 15.11, 15.12)."""

from collections.abc import Sequence

from kg_action.graph.model import INFERRED
from kg_action.graph.references import ENTERS, LIBRARY, Binding
from kg_action.java.binding import calls, fields, libraries
from kg_action.java.binding.recording import record, record_class
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import INT, ArrayType, ClassSymbol, ClassType, Type, upper_bound
from kg_action.java.model.unknowns import NO_RECEIVER, UNKNOWN, LibraryClassName, Unknown
from kg_action.java.rules.inference import Value
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree
from kg_action.java.walk import expressions, written_types


def variable(scope: Scope, name: tree.Name, access: fields.Access = fields.READ) -> Type:
    found = fields.variable_named(scope, name.name, name.line, access)
    if not found and scope.resolution.checker:
        scope.resolution.checker.saw_no_variable(scope, name)
    return found or fields.undeclared_variable(scope, name.name, name.line, access, may_be_type=False)


def follow(
    scope: Scope, head: tree.Expression | None, steps: Sequence[tree.Step], access: fields.Access = fields.READ
) -> tuple[Value, bool]:
    """Return the chain's value, and whether the chain only names a type. `access` is that of its last step."""
    value: Value = NO_RECEIVER
    names_type = guessed = through_super = on_this = False
    if type(head) is tree.Name:
        if found := fields.variable_named(scope, head.name, head.line):
            value = found
        else:
            value, names_type, used = _type_or_package(scope, head, steps)
            steps = steps[used:]
            if steps and type(steps[0]) is tree.FieldAccess and isinstance(value, Unknown):
                _record_entry(scope, head, value, steps)
    elif head is not None:
        value = expressions.value_of(scope, head)
        through_super, on_this = type(head) is tree.Super, type(head) is tree.This and head.qualifier is None
    describer, checker = scope.resolution.describer, scope.resolution.checker
    before: tree.Expression | tree.Step | None = head
    for step in steps:
        receiver = value if isinstance(value, Type) else scope.settle(value)
        if type(step) is tree.MethodCall:
            written = step.type_arguments
            given = tuple([written_types.resolve(scope, each) for each in written]) if written else ()
            arguments = expressions.values_of(scope, step.arguments) if step.arguments else ()
            call = Call(receiver, arguments, given, False, through_super, on_this)
            if receiver is NO_RECEIVER:
                value, guessed = calls.call_unqualified(scope, step.name, call, step.line)
            else:
                value, guessed = calls.call_on(scope, step.name, call, step.line, guessed=guessed)
            if checker:
                checker.saw_call(scope, step.name, call, step.line, names_type=names_type)
            names_type = False
            describer.saw_call(scope, before, step, call)
        elif type(step) is tree.FieldAccess:
            value, names_type = _field(scope, receiver, step, names_type, access if step is steps[-1] else fields.READ)
            describer.saw_field(scope, before, step, receiver)
        else:
            expressions.type_of(scope, step.index)
            value = element_of(receiver)
            describer.saw_element(scope, before, step)
        through_super = on_this = False
        before = step
    return value, names_type


def element_of(array: Type) -> Type:
    array = upper_bound(array)
    if type(array) is ArrayType:
        return array.element
    return (
        Unknown(array.candidates, may_be_in_project=array.may_be_in_project) if isinstance(array, Unknown) else UNKNOWN
    )


def _type_or_package(scope: Scope, head: tree.Name, steps: Sequence[tree.Step]) -> tuple[Type, bool, int]:
    """Take a name that is no variable for a type, or else for the start of a package.

    Return what it gives, whether that is known to be a type, and how many steps belong to its name.
    """
    found = scope.types.find(head.name)
    if isinstance(found, ClassSymbol):
        record_class(scope, found, head.line)
        return libraries.class_name(scope, found) if found.is_library and steps else found.raw, True, 0
    if found:
        return found, True, 0
    package = head.name
    for used, step in enumerate(steps, 1):
        if type(step) is not tree.FieldAccess:
            break
        if cls := scope.types.file.in_package(package, step.name):
            record_class(scope, cls, step.line)
            return cls.raw, True, used
        if _names_library_class(head.name, package, step.name):
            record_class(scope, cls := scope.types.file.qualified_class(f"{package}.{step.name}"), step.line)
            return libraries.class_name(scope, cls) if steps[used:] else cls.raw, True, used
        package += "." + step.name
    undeclared = fields.undeclared_variable(scope, head.name, head.line)
    if head.name[:1].islower():
        if scope.resolution.checker and not any(
            type(each) is tree.FieldAccess and each.name[:1].isupper() for each in steps
        ):
            scope.resolution.checker.saw_no_variable(scope, head)
        return undeclared, False, 0
    return libraries.class_name(scope, scope.resolution.table.library(head.name)), False, 0


def _names_library_class(first: str, package: str, name: str) -> bool:
    """In `limits.MAX`, the first name is more likely a field that a library's class passes on."""
    return package.islower() and name[0].isupper() and (package != first or not name.isupper())


def _record_entry(scope: Scope, head: tree.Name, value: Unknown, steps: Sequence[tree.Step]) -> None:
    """Note whose code `Json.MAPPER.write(x)` runs, or `org.lib.Json.write(x)`. The call's own binding cannot say."""
    call = next((step for step in steps if type(step) is tree.MethodCall), None)
    names = [head.name, *(step.name for step in steps if type(step) is tree.FieldAccess)]
    in_full = next((".".join(names[: end + 1]) for end, name in enumerate(names) if name[:1].isupper()), "")
    if call and (cls := value.cls.id if type(value) is LibraryClassName else in_full):
        record(scope, Binding(ENTERS, call.name, cls, LIBRARY, INFERRED, is_implicit=True), call.line)


def _field(
    scope: Scope, receiver: Type, step: tree.FieldAccess, names_type: bool, access: fields.Access
) -> tuple[Type, bool]:
    owner = upper_bound(receiver)
    if type(owner) is ArrayType:
        return INT, False
    if type(owner) is ClassType:
        if found := fields.field_of(scope, owner, step.name, step.line, access):
            return found, False
        if names_type and not (member := scope.types.file.member_or_library(owner.cls, [step.name])).is_library:
            record_class(scope, member, step.line)
            return member.raw, True
    return fields.undeclared_field(scope, owner, step.name, step.line, access), False
