"""What a class declares or inherits (JLS 8.2, 8.3, 8.4.8), and what a functional interface asks for (JLS 9.8)."""

from __future__ import annotations

from collections.abc import Sequence

from kg_action.java.resolve.symbols import ClassSymbol, MethodSymbol
from kg_action.java.resolve.types import ClassType, Type, as_super, erasure, substitute
from kg_action.java.syntax import model as m

ABSTRACT_METHODS = "<abstract>"
_OBJECT_METHODS = (("equals", 1), ("hashCode", 0), ("toString", 0))


class Lookup:
    """What one name means in one class. A file's result depends on the look-ups it made."""

    def __init__(self, cls: ClassSymbol, name: str) -> None:
        self.cls = cls
        self.name = name
        self.methods: tuple[MethodSymbol, ...] = ()
        self.field_type: Type | None = None
        self.field_owner = cls
        self.field_is_static = False
        self.dependencies: frozenset[int] | None = None  # The memo of dependencies.py.
        self._by_arity: dict[int, tuple[MethodSymbol, ...]] = {}

    def taking(self, count: int) -> tuple[MethodSymbol, ...]:
        found = self._by_arity.get(count)
        if found is None:
            found = self._by_arity[count] = tuple([each for each in self.methods if takes(each, count)])
        return found

    def field_type_in(self, receiver: Type) -> Type | None:
        declared = self.field_type
        if declared is None or self.field_is_static or not self.field_owner.all_parameters:
            return declared
        view = as_super(receiver, self.field_owner)
        return substitute(declared, view.bindings) if view and view.arguments else erasure(declared)


def takes(method: MethodSymbol, count: int) -> bool:
    return method.arity == count or (bool(method.flags & m.VARARGS) and count >= method.arity - 1)


def find_field(cls: ClassSymbol, name: str) -> Lookup:
    lookup: Lookup | None = cls.lookups.get(("field", name))
    if lookup is None:
        lookup = cls.lookups["field", name] = Lookup(cls, name)
        hidden: set[ClassSymbol] = set()
        for owner in cls.ancestors:
            field = owner.fields.get(name)
            if field and owner is not cls and not cls.inherits(field.flags, owner):
                hidden.update(owner.ancestors)  # A field that is not inherited still hides those above it.
            elif field and (owner not in hidden or owner.is_interface):
                lookup.field_type = owner.body_scope.resolve(field.type)
                lookup.field_owner = owner
                lookup.field_is_static = bool(field.flags & m.STATIC)
                break
    return lookup


def find_methods(cls: ClassSymbol, name: str) -> Lookup:
    lookup: Lookup | None = cls.lookups.get(name)
    if lookup is None:
        lookup = cls.lookups[name] = Lookup(cls, name)
        lookup.methods = tuple(cls.methods.get(name, ()) if name == m.CONSTRUCTOR else _member_methods(cls, name))
    return lookup


def find_abstract_methods(interface: ClassSymbol) -> Lookup:
    lookup: Lookup | None = interface.lookups.get(ABSTRACT_METHODS)
    if lookup is None:
        lookup = interface.lookups[ABSTRACT_METHODS] = Lookup(interface, ABSTRACT_METHODS)
        lookup.methods = tuple(
            method
            for name in abstract_names(interface)
            for method in find_methods(interface, name).methods
            if method.flags & m.ABSTRACT and (name, method.arity) not in _OBJECT_METHODS
        )
    return lookup


def abstract_names(cls: ClassSymbol) -> dict[str, None]:
    return {method.name: None for owner in cls.ancestors for method in owner.all_methods if method.flags & m.ABSTRACT}


def inherited_methods(cls: ClassSymbol, name: str) -> list[MethodSymbol]:
    """Every supertype's methods of that name that the class could inherit, overridden or not."""
    return [
        method
        for owner in cls.ancestors
        if name in owner.methods and owner is not cls
        for method in owner.methods[name]
        if cls.inherits(method.flags, owner) and not (method.flags & m.STATIC and owner.is_interface)
    ]


def _member_methods(cls: ClassSymbol, name: str) -> Sequence[MethodSymbol]:
    groups = [[method] for method in cls.methods.get(name, ())]  # Each has one signature.
    for method in inherited_methods(cls, name):
        if cls.is_interface and method.flags & m.PROTECTED:
            continue
        for group in groups:
            if group[0].owner is not method.owner and have_same_signature(group[0], method, cls):
                group.append(method)
                break
        else:
            groups.append([method])
    return [group[0] if group[0].owner is cls or len(group) == 1 else _prevailing(group, cls) for group in groups]


def have_same_signature(method: MethodSymbol, other: MethodSymbol, cls: ClassSymbol) -> bool:
    """JLS 8.4.2, by erasure: methods that differ only beyond it could not stand in one class."""
    if method.arity != other.arity:
        return False
    if method.erased == other.erased:
        return True
    return all(map(_are_alike, _erased_in(method, cls), _erased_in(other, cls)))


def _erased_in(method: MethodSymbol, cls: ClassSymbol) -> Sequence[Type]:
    bindings = cls.ancestors[method.owner].bindings
    if not bindings:
        return method.erased
    bindings = {**bindings, **{each: substitute(each.bound, bindings) for each in method.type_parameters}}
    return [erasure(substitute(parameter, bindings)) for parameter in method.parameters]


def _are_alike(one: Type, other: Type) -> bool:
    return one is other or (
        type(one) is ClassType and type(other) is ClassType and may_be_one_class(one.cls, other.cls)
    )


def may_be_one_class(one: ClassSymbol, other: ClassSymbol) -> bool:
    """A library class is known by as much of its name as each file spells out; ours may be in two modules."""
    if one.name != other.name:
        return False
    if one.is_library and other.is_library:
        return f".{one.id}".endswith(f".{other.id}") or f".{other.id}".endswith(f".{one.id}")
    return "@" in one.id and one.id.partition("@")[0] == other.id.partition("@")[0]


def _prevailing(methods: list[MethodSymbol], cls: ClassSymbol) -> MethodSymbol:
    """Of inherited methods with one signature, superclasses' first, the one that javac binds to (JLS 8.4.8)."""
    root = cls.index.object.cls
    if not methods[0].owner.is_interface and not methods[0].flags & m.ABSTRACT:
        return methods[0]
    if methods[-1].owner is root and methods[0].owner.is_interface and not cls.is_interface:
        return methods[-1]
    kept = [
        method
        for method in methods
        if method.owner is not root and not any(_overrides(other, method) for other in methods)
    ]
    if len(kept) == 1 or not all(method.flags & m.ABSTRACT for method in kept):
        return next((method for method in kept if not method.owner.is_interface), None) or min(
            kept, key=lambda method: method.flags & m.ABSTRACT
        )
    # The JLS leaves the choice among abstract methods open. This is the order in which javac tries them.
    kept.sort(key=lambda method: (method.owner.is_interface, -_depth(method.owner), method.owner.id))
    kept[:2] = kept[1], kept[0]
    return next((method for method in kept if not any(_returns_narrower(each, method, cls) for each in kept)), kept[0])


def _overrides(method: MethodSymbol, other: MethodSymbol) -> bool:
    return method.owner is not other.owner and other.owner in method.owner.ancestors


def _depth(cls: ClassSymbol) -> int:
    depth, level = 0, {cls}
    while level:
        depth, level = depth + 1, {supertype.cls for each in level for supertype in each.supertypes}
        level.discard(cls.index.object.cls)
    return depth


def _returns_narrower(method: MethodSymbol, other: MethodSymbol, cls: ClassSymbol) -> bool:
    own, others = (substitute(each.returns, cls.ancestors[each.owner].bindings) for each in (method, other))
    if type(others) is not ClassType or (type(own) is ClassType and own.cls is others.cls):
        return False
    return others is cls.index.object or as_super(own, others.cls) is not None
