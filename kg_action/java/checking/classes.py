"""Check a class against its supertypes: what it must implement, and how it overrides (JLS 8.1.1.1, 8.4.8.3)."""

from collections.abc import Iterator

from kg_action.graph.flags import ABSTRACT, FINAL, IMPLICIT, PRIVATE, PROTECTED, PUBLIC, STATIC
from kg_action.graph.flaws import Cause, Flaw
from kg_action.java.binding.scope import Resolution
from kg_action.java.checking.bodies import checked_exceptions, may_cover
from kg_action.java.checking.conversions import is_closed, label, may_fit
from kg_action.java.model.declared import DeclaredClass, MethodSymbol
from kg_action.java.model.overload_sets import takes
from kg_action.java.model.types import Primitive, substitute
from kg_action.java.syntax import tree


def check_class(resolution: Resolution, cls: DeclaredClass) -> Iterator[Flaw]:
    if cls.flags & IMPLICIT or any("@" in each.id for each in cls.ancestors):
        return
    line, above = cls.declaration.span.line, cls.superclass.cls
    if above.is_in_project and above.kind == "class" and above.flags & FINAL:
        yield Flaw(cls.id, line, Cause.CLASH, f"final {above.name}")
    elif above.is_in_project and above.is_interface and not cls.is_interface:
        yield Flaw(cls.id, line, Cause.CLASH, f"interface {above.name}")
    yield from (Flaw(cls.id, line, Cause.UNIMPLEMENTED, label(each)) for each in _unimplemented(resolution, cls))
    fields = [each for each in cls.declaration.fields if not each.flags & IMPLICIT]
    first_fields = {each.name: each for each in reversed(fields)}
    for field in (each for each in fields if first_fields[each.name] is not each):
        yield Flaw(cls.id, field.span.line, Cause.CLASH, f"{cls.name}#{field.name}")
    for methods in cls.methods.values():
        written = [each for each in methods if not each.flags & IMPLICIT]
        firsts = {each.erased: each for each in reversed(written)}
        for method in written:
            found = [(Cause.CLASH, label(first))] if (first := firsts[method.erased]) is not method else []
            found += _check_override(resolution, cls, method) if method.name != tree.CONSTRUCTOR else ()
            yield from (Flaw(method.id, method.declaration.span.line, *each) for each in found)


def check_implicit_super(resolution: Resolution, cls: DeclaredClass) -> Iterator[tuple[Cause, str]]:
    above = cls.superclass.cls
    if cls.writes_superclass and above.is_in_project and "@" not in above.id:
        constructors = resolution.table.methods(above, tree.CONSTRUCTOR).methods
        if constructors and not any(takes(each, 0) for each in constructors):
            yield Cause.ARGUMENTS, label(constructors[0])


def _unimplemented(resolution: Resolution, cls: DeclaredClass) -> Iterator[MethodSymbol]:
    table, top = resolution.table, cls
    while type(above := top.superclass.cls) is DeclaredClass and above is not top:
        top = above
    # A library's superclass or a delegate may have the method. An enum's constants are checked as classes.
    is_open = top.superclass.cls.is_library or table.delegates(cls)
    if cls.is_interface or cls.flags & ABSTRACT or is_open or _has_constant_bodies(resolution, cls):
        return
    # A library's interface may extend the JDK's, and give its methods a default.
    owners = {
        each: None for each in cls.ancestors if each is not cls and (each.is_in_project or not cls.library_ancestors)
    }
    for name in dict.fromkeys(name for owner in owners for name in table.method_names(owner)):
        for method in table.methods(cls, name).methods:
            if (
                method.flags & ABSTRACT
                and (method.owner in owners or method.owner is cls)
                and not _comes_with_record(cls, method)
            ):
                yield method


def _comes_with_record(cls: DeclaredClass, method: MethodSymbol) -> bool:
    return cls.kind == "record" and (method.name, method.arity) in (("equals", 1), ("hashCode", 0), ("toString", 0))


def _has_constant_bodies(resolution: Resolution, cls: DeclaredClass) -> bool:
    values = (resolution.bodies[each.body] for each in cls.declaration.fields if each.body is not None)
    return cls.kind == "enum" and any(
        type(each) is tree.Return and type(each.value) is tree.New and each.value.body for each in values
    )


def _check_override(resolution: Resolution, cls: DeclaredClass, method: MethodSymbol) -> Iterator[tuple[Cause, str]]:
    same = resolution.table.same_signature(cls, method)
    for other in same:
        if _clashes(resolution, cls, method, other):
            yield Cause.CLASH, label(other)
            return
    is_marked = any(each.type.name == "Override" for each in method.declaration.annotations)
    is_accessor = cls.kind == "record" and not method.arity and method.name in cls.fields
    if is_marked and not same and is_closed(cls) and not is_accessor:
        yield Cause.OVERRIDES_NOTHING, "@Override"


def _clashes(resolution: Resolution, cls: DeclaredClass, method: MethodSymbol, other: MethodSymbol) -> bool:
    if other.flags & IMPLICIT or (cls.is_interface and not other.owner.is_interface):
        return False
    if other.flags & FINAL or (method.flags ^ other.flags) & STATIC or _openness(method) < _openness(other):
        return True
    view = cls.view_of(other.owner)
    wanted = substitute(other.returns, view.substitution) if view else other.returns
    if Primitive in (type(wanted), type(method.returns)):
        is_substitutable = wanted is method.returns
    else:
        is_substitutable = may_fit(resolution.subtyping, method.returns, wanted)
    # The JDK's exceptions are not in the index.
    allowed = [other.scope.resolve(each) for each in other.declaration.throws]
    thrown = checked_exceptions(method) if other.owner.is_in_project else []
    return not is_substitutable or not all(may_cover(allowed, each) for each in thrown)


def _openness(method: MethodSymbol) -> int:
    return 3 if method.flags & PUBLIC else 2 if method.flags & PROTECTED else 0 if method.flags & PRIVATE else 1
