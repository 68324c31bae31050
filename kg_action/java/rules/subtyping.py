"""Test subtyping (JLS 4.10) and conversions (JLS 5). Where a type has inference variables, a test records bounds."""

from collections.abc import Sequence

from kg_action.graph.flags import FINAL
from kg_action.java.model.table import SymbolTable
from kg_action.java.model.types import (
    NULL,
    PRIMITIVES,
    VOID,
    ArrayType,
    ClassType,
    InferenceVariable,
    Primitive,
    Type,
    TypeVariable,
    Wildcard,
    as_super,
    may_be_one_class,
    upper_bound,
    variables_in,
)
from kg_action.java.model.unknowns import UNKNOWN, Unknown

_MAX_DEPTH = 24  # Subtyping with wildcards is undecidable; real code stays far below this.
_MAX_STEPS = 20_000  # One question may take this many.
_ARRAY_SUPERTYPES = ("java.lang.Object", "java.lang.Cloneable", "java.io.Serializable")
_UNBOXED = {each.box: each for each in PRIMITIVES.values() if each is not VOID}


def unboxed(boxed: Type) -> Primitive | None:
    boxed = upper_bound(boxed)
    if type(boxed) is ClassType:
        return _UNBOXED.get(boxed.cls.id)
    return boxed if type(boxed) is Primitive else None


def _uncaptured(arguments: tuple[Type, ...], subtype: ClassType, supertype: ClassType) -> tuple[Type, ...]:
    """Only an expression's own type is captured: deeper down, a variable learns a wildcard's bound (JLS 18.2.3)."""
    captures = [each for each in subtype.captured.arguments if each not in subtype.arguments]
    return tuple(
        (inner.bound if outer.upper else inner.lower or inner)
        if type(outer) is Wildcard and type(inner) is TypeVariable and inner in captures
        else inner
        for inner, outer in zip(arguments, supertype.arguments, strict=False)
    )


class Subtyping:
    """An answer that depends on a library's hierarchy is yes, and counts in `doubts`."""

    def __init__(self, table: SymbolTable) -> None:
        self.table = table
        self.doubts = 0
        self.unchecked = 0  # This counts conversions from a raw type (JLS 5.1.9).
        self.trail: list[list[Type]] = []  # Each list that gains a bound is noted, so that a trial can be undone.
        self._depth = 0
        self._steps = 0

    def undo(self, mark: int) -> None:
        trail = self.trail
        while len(trail) > mark:
            trail.pop().pop()

    def boxed(self, plain: Type) -> Type:
        return self.table.jdk_type(plain.box) if type(plain) is Primitive else plain

    def is_compatible(self, source: Type, target: Type, *, loose: bool = True) -> bool:
        """Test a value against a parameter (JLS 5.3). A strict test neither boxes nor unboxes."""
        if source is target:
            return True
        if type(target) is Primitive:
            if isinstance(source, Unknown):
                return self._doubt()
            if type(source) is InferenceVariable:
                return loose and self._can_unbox(source, target)
            plain = unboxed(source) if loose or type(source) is Primitive else None
            return plain is not None and target in plain.supertypes
        if type(source) is Primitive:
            if not loose or source is VOID:
                return False
            source = self.boxed(source)
        return self.is_subtype(source, target)

    def _can_unbox(self, variable: InferenceVariable, target: Primitive) -> bool:
        """Test an inference variable against a primitive type (JLS 18.5.2.1)."""
        for bound in (*variable.equal, *variable.lower, *variable.upper):
            if plain := unboxed(bound):
                return target in plain.supertypes
        return self.is_same(variable, self.boxed(target))

    def is_subtype(self, subtype: Type, supertype: Type) -> bool:
        if subtype is supertype:
            return True
        if type(subtype) is InferenceVariable:
            return supertype is self.table.object or self._bound(subtype, subtype.upper, supertype)
        if subtype is NULL:
            return type(supertype) is not Primitive
        if type(supertype) is InferenceVariable:
            return type(subtype) is not Primitive and self._bound(supertype, supertype.lower, subtype)
        if isinstance(subtype, Unknown):
            return self._doubt(supertype, subtype)
        if type(supertype) is ClassType:
            return self._is_subclass(subtype, supertype)
        if isinstance(supertype, Unknown):
            return self._doubt(subtype, supertype)
        if type(subtype) is TypeVariable:
            return self._is_below(subtype, supertype) or self.is_subtype(subtype.bound, supertype)
        if type(subtype) is ArrayType and type(supertype) is ArrayType:
            if type(subtype.element) is Primitive or type(supertype.element) is Primitive:
                return subtype.element is supertype.element
            return self.is_subtype(subtype.element, supertype.element)
        return supertype in subtype.supertypes if type(subtype) is Primitive else self._is_below(subtype, supertype)

    def _is_below(self, subtype: Type, captured: Type) -> bool:
        lower = captured.lower if type(captured) is TypeVariable else None
        return lower is not None and self.is_subtype(subtype, lower)

    def _is_subclass(self, subtype: Type, supertype: ClassType) -> bool:
        cls = supertype.cls
        if cls.is_intersection:
            return all(self.is_subtype(subtype, part) for part in cls.supertypes)
        view = as_super(subtype, cls)
        if view is None:
            return self._may_be_subclass(upper_bound(subtype), supertype)
        if view is supertype or not supertype.arguments:
            return True
        if not view.arguments:
            self.unchecked += 1
            return True
        arguments = view.arguments
        if self._depth and supertype.open and type(subtype) is ClassType and subtype.has_wildcards:
            arguments = _uncaptured(arguments, subtype, supertype)
        if not self._enter():
            return True
        result = all(map(self._contains, supertype.arguments, arguments))
        self._depth -= 1
        return result

    def _may_be_subclass(self, subtype: Type, supertype: ClassType) -> bool:
        cls = supertype.cls
        if type(subtype) is not ClassType:
            if isinstance(subtype, Unknown):
                return self._doubt(supertype, subtype)
            return cls.id in _ARRAY_SUPERTYPES and type(subtype) is ArrayType
        if (cls.is_library or "@" in cls.id) and any(may_be_one_class(cls, each) for each in subtype.cls.ancestors):
            return True
        # A library knows nothing of the project, so it can only extend the JDK's classes or another library's.
        if subtype.cls.library_ancestors and not cls.is_in_project and not cls.flags & FINAL:
            if subtype.cls.is_library and len(subtype.arguments) == len(supertype.arguments) and supertype.open:
                all(map(self._contains, supertype.arguments, subtype.captured.arguments))
                return self._doubt()
            return self._doubt(supertype)
        return False

    def _contains(self, outer: Type, inner: Type) -> bool:
        """Test whether the type argument `outer` contains `inner`, which has been captured (JLS 4.5.1)."""
        if type(outer) is not Wildcard:
            return self.is_same(inner, outer)
        if outer.upper:
            return self.is_subtype(inner, outer.upper)
        return outer.lower is None or self.is_subtype(outer.lower, inner)

    def is_same(self, one: Type, other: Type) -> bool:
        if one is other:
            return True
        if type(one) is InferenceVariable:
            return type(other) not in (Wildcard, Primitive) and self._bound(one, one.equal, other)
        if type(other) is InferenceVariable:
            return self.is_same(other, one)
        if isinstance(one, Unknown) or isinstance(other, Unknown):
            return self._doubt(one, other) if isinstance(other, Unknown) else self._doubt(other, one)
        if type(one) is ClassType and type(other) is ClassType:
            if one.cls is not other.cls and not may_be_one_class(one.cls, other.cls):
                return False
            return len(one.arguments) == len(other.arguments) and all(map(self.is_same, one.arguments, other.arguments))
        if type(one) is ArrayType and type(other) is ArrayType:
            return self.is_same(one.element, other.element)
        if type(one) is Wildcard and type(other) is Wildcard:
            if one.lower or other.lower:
                return one.lower is not None and other.lower is not None and self.is_same(one.lower, other.lower)
            return self.is_same(one.upper or self.table.object, other.upper or self.table.object)
        return False

    def _doubt(self, tainted: Type | None = None, unknown: Type = UNKNOWN) -> bool:
        """Count a doubt and answer yes. What would have been inferred from the unknown type becomes unknown too."""
        self.doubts += 1
        for variable in variables_in(tainted) if tainted else ():
            self._bound(variable, variable.lower, unknown)
        return True

    def _bound(self, variable: InferenceVariable, bounds: list[Type], bound: Type) -> bool:
        """Add a bound, and what follows from it (JLS 18.3)."""
        if bound in bounds or not self._enter():
            return True
        bounds.append(bound)
        self.trail.append(bounds)
        holds = self._incorporate(variable, bounds, bound)
        self._depth -= 1
        return holds

    def _incorporate(self, variable: InferenceVariable, bounds: list[Type], bound: Type) -> bool:
        equal, lower, upper = variable.equal, variable.lower, variable.upper
        holds = True
        if type(bound) is InferenceVariable:
            opposite = bound.equal if bounds is equal else bound.upper if bounds is lower else bound.lower
            holds = self._bound(bound, opposite, variable)
        if bounds is not upper:
            for above in upper + equal if bounds is lower else upper[:]:
                holds &= self.is_subtype(bound, above)
        if bounds is not lower:
            for below in lower + equal if bounds is upper else lower[:]:
                holds &= self.is_subtype(below, bound)
        if bounds is equal:
            for same in equal[:]:
                holds &= self.is_same(same, bound)
        elif bounds is upper and type(bound) is ClassType and bound.arguments:
            holds &= self._agree_on_arguments(bound, upper[:])
        return holds

    def _agree_on_arguments(self, bound: ClassType, others: Sequence[Type]) -> bool:
        """A class has one parameterization of each supertype, so two upper bounds must share theirs."""
        holds = True
        for other in others:
            if type(other) is ClassType and other is not bound and not (other.has_wildcards or bound.has_wildcards):
                one, two = as_super(bound, other.cls) or bound, as_super(other, bound.cls) or other
                if one.cls is two.cls and one.arguments and two.arguments:
                    holds &= self.is_same(one, two)
        return holds

    def _enter(self) -> bool:
        self._steps = self._steps + 1 if self._depth else 0
        if self._depth >= _MAX_DEPTH or self._steps > _MAX_STEPS:
            return False
        self._depth += 1
        return True
