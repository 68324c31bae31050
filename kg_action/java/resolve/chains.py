"""Names, field accesses, array accesses and calls, one after another (JLS 6.5.2, 15.10.3, 15.11)."""

from collections.abc import Sequence

from kg_action.java.resolve import calls, expressions, libraries
from kg_action.java.resolve.inference import Value
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.symbols import ClassSymbol
from kg_action.java.resolve.types import (
    FOREIGN,
    IMPORTED,
    INT,
    UNKNOWN,
    ArrayType,
    ClassType,
    Type,
    Unknown,
    upper_bound,
)
from kg_action.java.syntax import model as m


def variable(scope: Scope, name: str) -> Type:
    return scope.variables.get(name) or scope.context.variable(name) or _inherited_from_library(scope)


def follow(scope: Scope, head: m.Expression | None, steps: Sequence[m.Expression]) -> tuple[Value, bool]:
    """The chain's value, and whether the chain is only the name of a type."""
    value: Value = IMPORTED
    names_type = guessed = through_super = False
    if type(head) is str:
        found = scope.variables.get(head) or scope.context.variable(head)
        if found:
            value = found
        else:
            value, names_type, used = _type_or_package(scope, head, steps)
            steps = steps[used:]
    elif head is not None:
        value = expressions.value_of(scope, head)
        through_super = head[0] == m.SUPER
    for step in steps:
        receiver = value if isinstance(value, Type) else scope.settle(value)
        if type(step) is str:
            value, names_type = _field(scope, receiver, step, names_type)
        elif step[0] == m.CALL:
            _, name, arguments, type_arguments, line = step
            given = tuple([scope.types.resolve(each) for each in type_arguments]) if type_arguments else ()
            call = Call(
                receiver, expressions.values_of(scope, arguments) if arguments else (), given, False, through_super
            )
            if head is None:
                value, guessed = calls.call_unqualified(scope, name, call, line)
                head = step
            else:
                value, guessed = calls.call_on(scope, name, call, line, guessed=guessed)
            names_type = False
        else:
            expressions.type_of(scope, step[1])
            value = element_of(receiver)
        through_super = False
    return value, names_type


def element_of(array: Type) -> Type:
    array = upper_bound(array)
    if type(array) is ArrayType:
        return array.element
    return Unknown(array.clues, may_be_ours=array.may_be_ours) if type(array) is Unknown else UNKNOWN


def _type_or_package(scope: Scope, name: str, steps: Sequence[m.Expression]) -> tuple[Type, bool, int]:
    """A name that is no variable is a type, or else starts a package. Also says how many steps that took."""
    found = scope.types.find(name)
    if isinstance(found, ClassSymbol):
        return _library_name(found) if found.is_library and steps else found.raw, True, 0
    if found:
        return found, True, 0
    package = name
    for used, step in enumerate(steps, 1):
        if type(step) is not str:
            break
        if cls := scope.types.file.in_package(package, step):
            return cls.raw, True, used
        package += "." + step
    if name[:1].islower():
        return _inherited_from_library(scope), False, 0
    return _library_name(scope.resolution.index.library(name)), False, 0


def _library_name(cls: ClassSymbol) -> Type:
    return cls.index.interned(Unknown(may_be_ours=False, maker=cls, names_class=True))


def _field(scope: Scope, receiver: Type, name: str, names_type: bool) -> tuple[Type, bool]:
    owner = upper_bound(receiver)
    if type(owner) is ArrayType:
        return INT, False
    if type(owner) is ClassType:
        if found := scope.resolution.field_type(owner, owner.cls, name):
            return found, False
        if names_type and not (member := scope.types.file.member_or_library(owner.cls, [name])).is_library:
            return member.raw, True
        if not owner.cls.has_library_ancestor:
            return UNKNOWN, False
    return libraries.field_of_library(owner), False


def _inherited_from_library(scope: Scope) -> Type:
    """A name that nothing of ours declares is a field that a library class passes on, or one imported from it."""
    heir = next((cls for cls in scope.context.outward() if cls.has_library_ancestor), None)
    return libraries.field_of_library(heir.this_type) if heir else FOREIGN
