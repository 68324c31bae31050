"""Check a method's body against its head: its result, its lack of an instance and its exceptions (JLS 8.4.7, 11.2)."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple

from kg_action.graph.flags import STATIC
from kg_action.graph.flaws import UNCHECKED, Cause
from kg_action.java.binding.scope import Scope
from kg_action.java.checking.conversions import is_closed, shown
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.types import VOID, ClassSymbol, ClassType, Type
from kg_action.java.syntax import tree

Placed = tuple[int, Cause, str]  # This is a flaw's line, its cause and its subject.

_DECLARING = (tree.LocalVariable, tree.Parameter, tree.Catch, tree.TypePattern)
_COMPLETING = (tree.Chain, tree.Assignment, tree.Unary, tree.LocalVariable, tree.ForEach)


def parts_in(whole: object, *closed: type) -> Iterator[object]:
    """Yield all the syntax in something, but none inside a class or inside a part of the kinds in `closed`."""
    waiting = [whole]
    while waiting:
        if type(part := waiting.pop()) is tuple:
            waiting += reversed(part)
        elif isinstance(part, Struct):
            yield part
            waiting += () if isinstance(part, (tree.ClassDeclaration, *closed)) else reversed(astuple(part))


def line_of(syntax: object) -> int:
    """A chain's value comes from its last step. A literal has no line."""
    last = syntax.steps[-1] if type(syntax) is tree.Chain else syntax
    return next(filter(None, (getattr(part, "line", 0) for part in parts_in((last, syntax)))), 0)


def check_result(method: MethodSymbol, body: tree.Statement) -> Iterator[Placed]:
    bare = any(type(part) is tree.Return and part.value is None for part in parts_in(body, tree.Lambda))
    if method.returns is not VOID and (bare or _surely_completes(body)):
        yield 0, Cause.NO_RESULT, shown(method.returns)


def check_static(scope: Scope, method: MethodSymbol, body: tree.Statement) -> Iterator[Placed]:
    if not method.flags & STATIC:
        return
    parts, table, cls = list(parts_in((method.declaration, body))), scope.resolution.table, method.owner
    local = {part.name for part in parts if isinstance(part, _DECLARING)}
    # A label of a `switch` may be an enum's constant, whatever else has its name.
    labels = {id(each) for part in parts if type(part) is tree.Case for each in part.constants}
    for part in parts:
        if isinstance(part, tree.This | tree.Super):
            yield 0, Cause.NO_INSTANCE, "this"
        elif type(part) is tree.Name and part.name not in local and id(part) not in labels:
            if (field := table.field(cls, part.name)) and not field.flags & STATIC:
                yield part.line, Cause.NO_INSTANCE, f"{field.owner.name}#{part.name}"
        elif type(part) is tree.NamedType and scope.types.find(part.name) in cls.all_parameters:
            yield part.line, Cause.NO_INSTANCE, part.name


def uncovered(switch: tree.Switch, selector: Type) -> list[str]:
    """Name the constants that a switch expression on an enum lacks (JLS 15.28.1). A default has no label."""
    cls = selector.cls if type(selector) is ClassType else None
    labels = [each for case in switch.cases for each in case.constants or [None]]
    names = {each.name for each in labels if type(each) is tree.Name}
    if type(cls) is not DeclaredClass or cls.kind != "enum" or not cls.is_in_project or len(names) < len(labels):
        return []
    # Only a constant's type stands on no line, since nobody wrote it.
    fields = (each for each in cls.declaration.fields if each.type == tree.NamedType(cls.name))
    return [f"{cls.name}#{each.name}" for each in fields if each.name not in names]


def handled_in(scope: Scope, method: MethodSymbol, body: tree.Statement) -> set[Type]:
    """The tree does not keep what a `try` covers, so any `catch` of the method counts."""
    if any(each.type.name.endswith("SneakyThrows") for each in method.declaration.annotations):
        return {scope.resolution.table.jdk_type("java.lang.Throwable")}
    caught = (each for part in parts_in(body) if type(part) is tree.Catch for each in part.types)
    return set(map(scope.types.resolve, (*method.declaration.throws, *caught)))


def checked_exceptions(method: MethodSymbol) -> list[ClassSymbol]:
    thrown = (method.scope.resolve(each) for each in method.declaration.throws)
    classes = (each.cls for each in thrown if type(each) is ClassType and is_closed(each.cls))
    return [cls for cls in classes if not any(each.id in UNCHECKED for each in cls.ancestors)]


def may_cover(handled: Iterable[Type], thrown: ClassSymbol) -> bool:
    return any(type(each) is not ClassType or each.cls in thrown.ancestors for each in handled)


def _surely_completes(body: tree.Statement) -> bool:
    """A `throw` is kept as a block, so only the kind of the last statement can tell."""
    if type(body) is not tree.Block or not body.statements:
        return type(body) is tree.Block
    last = body.statements[-1]
    return isinstance(last, _COMPLETING) or (type(last) is tree.If and last.branches[-1].condition is not None)
