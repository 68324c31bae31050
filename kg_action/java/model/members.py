"""Work out what a class declares or inherits (JLS 8.2, 8.3, 8.4.8). Only the symbol table may ask."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse, takewhile

from kg_action.graph.flags import ABSTRACT, PRIVATE, PROTECTED, STATIC
from kg_action.java.model.declared import DeclaredClass, FieldSymbol, MethodSymbol, erased_name
from kg_action.java.model.declarers import Declarers
from kg_action.java.model.types import ClassSymbol, ClassType, Type, as_super, erasure, may_be_one_class, substitute
from kg_action.java.syntax.tree import CONSTRUCTOR

_FEW_METHODS = 8
_OBJECT_METHODS = (("equals", 1), ("hashCode", 0), ("toString", 0))


def find_field(declarers: Declarers, cls: ClassSymbol, name: str) -> FieldSymbol | None:
    hidden: set[ClassSymbol] = set()
    for owner in declarers.of_field(cls, name):
        field = owner.fields[name]
        if owner is not cls and not cls.inherits(field.flags, owner):
            if owner not in hidden:
                hidden.update(owner.ancestors)  # A field that is not inherited still hides those above it.
        elif owner not in hidden or owner.is_interface:
            return field
    return None


def declared_ancestors(cls: ClassSymbol) -> list[DeclaredClass]:
    return [owner for owner in cls.ancestors if type(owner) is DeclaredClass]


class MethodInheritance:
    def __init__(self, declarers: Declarers) -> None:
        self._declarers = declarers
        self._passed_on: defaultdict[str, dict[ClassSymbol, list[MethodSymbol]]] = defaultdict(dict)

    def members(self, cls: ClassSymbol, name: str) -> Sequence[MethodSymbol]:
        """Return the methods of that name that a call on the class can mean: one for each signature."""
        own = cls.methods.get(name, []) if type(cls) is DeclaredClass else []
        inherited = [] if name == CONSTRUCTOR else self._inherited(cls, name)
        if cls.is_interface:
            inherited = [method for method in inherited if not method.flags & PROTECTED]
        if not inherited or (not own and all(method.owner is inherited[0].owner for method in inherited)):
            return own or inherited
        groups = {method: [method] for method in own}
        firsts = _BySignature(cls, own)
        for method in inherited:
            first = next((each for each in firsts.matching(method) if each.owner is not method.owner), method)
            if first is method:
                firsts.add(method)
            groups.setdefault(first, []).append(method)
        return [
            first if first.owner is cls or len(group) == 1 else _prevailing(group, cls)
            for first, group in groups.items()
        ]

    def abstract_members(self, interface: ClassSymbol) -> list[MethodSymbol]:
        """Return the methods that a lambda for this interface would have to implement (JLS 9.8)."""
        declared = (method for owner in declared_ancestors(interface) for method in owner.all_methods)
        return [
            method
            for name in dict.fromkeys([method.name for method in declared if method.flags & ABSTRACT])
            for method in self.members(interface, name)
            if method.flags & ABSTRACT and (name, method.arity) not in _OBJECT_METHODS
        ]

    def overridden(self, cls: ClassSymbol, methods: Sequence[MethodSymbol]) -> list[list[MethodSymbol]]:
        """For each of some methods of one name, return the inherited ones that have its signature in `cls`."""
        inherited = self._inherited(cls, methods[0].name)
        if not inherited:
            return [[] for _ in methods]
        by_signature = _BySignature(cls, inherited)
        return [by_signature.matching(method) for method in methods]

    def _inherited(self, cls: ClassSymbol, name: str) -> list[MethodSymbol]:
        above = self._above(cls, name)
        if type(cls) is not DeclaredClass or name not in cls.methods:
            self._passed_on[name][cls] = above  # This spares its subclasses the search.
        return [
            method
            for method in above
            if cls.inherits(method.flags, method.owner) and not (method.flags & STATIC and method.owner.is_interface)
        ]

    def _above(self, cls: ClassSymbol, name: str) -> list[MethodSymbol]:
        """Return the ancestors' methods of that name in the ancestors' order, without those already overridden."""
        if len(cls.supertypes) == 1 and (known := self._passed_on[name].get(cls.supertypes[0].cls)) is not None:
            return known
        owners = self._declarers.of_method(cls, name)
        if owners and owners[0] is cls:
            del owners[0]
        if not owners:
            return []
        pending = list(takewhile(lambda owner: owner not in self._passed_on[name], owners))
        for owner in reversed(pending):  # Starting from the top keeps the recursion shallow.
            self._passed_on_by(owner, name)
        nearest, remaining = [], owners
        while remaining:
            nearest.append(remaining[0])
            remaining = list(filterfalse(remaining[0].ancestors.__contains__, remaining))
        if len(nearest) == 1:
            return self._passed_on_by(nearest[0], name)
        found = {method for owner in nearest for method in self._passed_on_by(owner, name)}
        return [method for owner in owners for method in owner.methods[name] if method in found]

    def _passed_on_by(self, owner: DeclaredClass, name: str) -> list[MethodSymbol]:
        if owner not in self._passed_on[name]:
            own, above = owner.methods[name], self._above(owner, name)
            if above:
                overriders = _BySignature(owner, [each for each in own if not each.flags & (STATIC | PRIVATE)])
                above = [each for each in above if not (_can_override(owner, each) and overriders.matching(each))]
            self._passed_on[name][owner] = own + above
        return self._passed_on[name][owner]


def _can_override(cls: ClassSymbol, method: MethodSymbol) -> bool:
    """An interface that repeats a method of Object does not replace it, since every class still inherits Object's."""
    return cls.inherits(method.flags, method.owner) and (method.owner.is_interface or not cls.is_interface)


class _BySignature:
    """This finds methods with the same signature in `cls` (JLS 8.4.2), without comparing every pair of many.

    Erasures are enough to compare, because methods that differ only beyond them could not stand in one class.
    """

    def __init__(self, cls: ClassSymbol, methods: Iterable[MethodSymbol]) -> None:
        self._cls = cls
        self._methods = list(methods)
        self._by_names: dict[tuple[str, ...], list[MethodSymbol]] = {}
        self._indexed = 0

    def add(self, method: MethodSymbol) -> None:
        self._methods.append(method)

    def matching(self, method: MethodSymbol) -> list[MethodSymbol]:
        rivals = self._methods if len(self._methods) <= _FEW_METHODS else self._spelt_like(method)
        return [other for other in rivals if other.arity == method.arity and self._are_same(method, other)]

    def _are_same(self, method: MethodSymbol, other: MethodSymbol) -> bool:
        if method.erased == other.erased:
            return True
        return all(map(_are_alike, _erased_in(method, self._cls), _erased_in(other, self._cls)))

    def _spelt_like(self, method: MethodSymbol) -> list[MethodSymbol]:
        for other in self._methods[self._indexed :]:
            for names in _spellings(other, self._cls):
                self._by_names.setdefault(names, []).append(other)
        self._indexed = len(self._methods)
        return list({other: None for names in _spellings(method, self._cls) for other in self._by_names.get(names, ())})


def _spellings(method: MethodSymbol, cls: ClassSymbol) -> list[tuple[str, ...]]:
    return [tuple(map(erased_name, each)) for each in dict.fromkeys((_erased_in(method, cls), method.erased))]


def _erased_in(method: MethodSymbol, cls: ClassSymbol) -> tuple[Type, ...]:
    view = cls.view_of(method.owner) if method.arity and method.owner is not cls else None
    if view is None or not view.arguments:
        return method.erased
    known = view.substitution
    known = known | {each: substitute(each.bound, known) for each in method.type_parameters}
    return tuple([erasure(substitute(parameter, known)) for parameter in method.parameters])


def _are_alike(one: Type, other: Type) -> bool:
    return one is other or (
        type(one) is ClassType and type(other) is ClassType and may_be_one_class(one.cls, other.cls)
    )


def _prevailing(methods: list[MethodSymbol], cls: ClassSymbol) -> MethodSymbol:
    """Return the one that javac binds to, of inherited methods with one signature and in the ancestors' order."""
    root = cls.system.object.cls
    if not methods[0].owner.is_interface and not methods[0].flags & ABSTRACT:
        return methods[0]
    if methods[-1].owner is root and methods[0].owner.is_interface and not cls.is_interface:
        return methods[-1]
    kept = nearest_of([method for method in methods if method.owner is not root])
    if len(kept) == 1 or not all(method.flags & ABSTRACT for method in kept):
        return next((method for method in kept if not method.owner.is_interface), None) or min(
            kept, key=lambda method: method.flags & ABSTRACT
        )
    # JLS 8.4.8 leaves the choice among abstract methods open. This is the order in which javac tries them.
    kept.sort(key=lambda method: (method.owner.is_interface, -_depth(method.owner), method.owner.id))
    kept[:2] = kept[1], kept[0]
    return next((method for method in kept if not any(_returns_narrower(each, method, cls) for each in kept)), kept[0])


def nearest_of(methods: list[MethodSymbol]) -> list[MethodSymbol]:
    """Leave out each method whose class is an ancestor of another method's class."""
    if len(methods) < 2:
        return methods
    above = {ancestor for each in methods for ancestor in each.owner.ancestors if ancestor is not each.owner}
    return [method for method in methods if method.owner not in above]


def _depth(cls: ClassSymbol) -> int:
    depth, level = 0, {cls}
    while level:
        depth, level = depth + 1, {supertype.cls for each in level for supertype in each.supertypes}
        level.discard(cls.system.object.cls)
    return depth


def _returns_narrower(method: MethodSymbol, other: MethodSymbol, cls: ClassSymbol) -> bool:
    own, others = (_returns_in(each, cls) for each in (method, other))
    if type(others) is not ClassType or (type(own) is ClassType and own.cls is others.cls):
        return False
    return others is cls.system.object or as_super(own, others.cls) is not None


def _returns_in(method: MethodSymbol, cls: ClassSymbol) -> Type:
    view = cls.view_of(method.owner)
    return substitute(method.returns, view.substitution) if view else method.returns
