"""Find the type that several values share: a least upper bound (JLS 4.10.4) or a promoted number (JLS 5.6)."""

from collections.abc import Sequence

from kg_action.java.model.types import (
    BOOLEAN,
    INT,
    NULL,
    UNBOUNDED,
    VOID,
    ArrayType,
    ClassSymbol,
    ClassType,
    Primitive,
    Type,
    as_super,
    upper_bound,
)
from kg_action.java.model.unknowns import UNKNOWN, Unknown
from kg_action.java.rules.subtyping import Subtyping, unboxed


def promoted(operands: Sequence[Type]) -> Type:
    widest = INT
    for operand in operands:
        plain = unboxed(operand)
        if plain is None:
            return operand if isinstance(operand, Unknown) else UNKNOWN
        if plain in widest.supertypes:
            widest = plain
    return widest


def type_of_choice(subtyping: Subtyping, values: Sequence[Type]) -> Type:
    """Return the type of a conditional or switch expression that has no target (JLS 15.25, 15.28.1)."""
    distinct = [each for each in dict.fromkeys(values) if each is not VOID]
    if len(distinct) < 2:
        return distinct[0] if distinct else UNKNOWN
    plain = [unboxed(each) for each in distinct]
    if all(plain):
        for widest in plain:
            if widest and all(each and widest in each.supertypes for each in plain):
                return widest
        if BOOLEAN not in plain:
            return INT
    known = [each for each in distinct if not isinstance(each, Unknown)]
    if len(known) == 1 and type(known[0]) is Primitive:
        return known[0]
    return least_upper_bound(subtyping, [subtyping.boxed(each) for each in distinct])


def least_upper_bound(subtyping: Subtyping, types: Sequence[Type], depth: int = 0) -> Type:
    types = [each for each in dict.fromkeys(types) if each is not NULL]
    known = [each for each in types if not isinstance(each, Unknown)]
    if len(known) < 2:
        return known[0] if known else types[0] if types else NULL
    for candidate in known:
        if _is_above_all(subtyping, candidate, known):
            return candidate
    table = subtyping.table
    bounds = [upper_bound(each) for each in known]
    elements = [each.element for each in bounds if type(each) is ArrayType and type(each.element) is not Primitive]
    if len(elements) == len(bounds):
        return least_upper_bound(subtyping, elements, depth).array
    classes = [each.cls for each in bounds if type(each) is ClassType]
    if len(classes) < len(bounds):
        return table.object
    shared = [cls for cls in classes[0].ancestors if all(cls in other.ancestors for other in classes)]
    above_others = {supertype.cls for cls in shared for supertype in cls.supertypes} | {table.object.cls}
    minimal = [cls for cls in shared if cls not in above_others] or [table.object.cls]
    if minimal == [table.object.cls] and any(cls.library_ancestors for cls in classes):
        return UNKNOWN
    parts = [_shared_view(subtyping, cls, bounds, depth) for cls in minimal]
    return table.intersection(parts)


def _is_above_all(subtyping: Subtyping, candidate: Type, types: Sequence[Type]) -> bool:
    before = subtyping.doubts, subtyping.unchecked
    holds = all(subtyping.is_subtype(each, candidate) for each in types)
    after = subtyping.doubts, subtyping.unchecked
    subtyping.doubts, subtyping.unchecked = before
    return holds and before == after


def _shared_view(subtyping: Subtyping, cls: ClassSymbol, types: Sequence[Type], depth: int) -> ClassType:
    views = [view.arguments if (view := as_super(each, cls)) else () for each in types]
    if not all(views):
        return cls.raw
    arguments = []
    for given in zip(*views, strict=False):
        if len(set(given)) == 1:
            arguments.append(given[0])
        else:
            # The exact answer can be infinite, as it is for Integer and String.
            arguments.append(UNBOUNDED if depth else least_upper_bound(subtyping, given, 1).extends_wildcard)
    return cls.of(tuple(arguments))
