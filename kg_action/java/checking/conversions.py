"""Say whether a value may fit a type (JLS 5). Inference is not exact, so only fixed type arguments count."""

from kg_action.graph.flags import FINAL
from kg_action.java.model.declared import MethodSymbol, erased_name
from kg_action.java.model.types import (
    BOOLEAN,
    NULL,
    VOID,
    ArrayType,
    ClassSymbol,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    erasure,
    parts_of,
    upper_bound,
)
from kg_action.java.rules.functions import FunctionExpression
from kg_action.java.rules.inference import Alternatives, PendingCall, Value
from kg_action.java.rules.subtyping import Subtyping, unboxed


def may_fit(subtyping: Subtyping, value: Value, target: Type) -> bool:
    if isinstance(value, Alternatives):
        return all(may_fit(subtyping, each, target) for each in value.values)
    if value is VOID or target is VOID:
        return value is target or not _is_known(value)
    mark = len(subtyping.trail)
    if isinstance(value, FunctionExpression):
        is_fit = not _is_known(target) or value.may_stand_for(subtyping, target)
    else:
        source = value.returns if isinstance(value, PendingCall) else value
        is_fit = not (isinstance(source, Type) and _is_known(source) and _is_known(target)) or _may_convert(
            subtyping, source, target
        )
    subtyping.undo(mark)
    return is_fit


def may_be_number(operand: Type) -> bool:
    return not _is_known(operand) or unboxed(operand) not in (None, BOOLEAN, VOID) or may_be_misjudged(operand)


def may_be_misjudged(value: Value) -> bool:
    """Where inference finds nothing it gives a bound, which is mostly Object. A function's type is all inference."""
    known = value.returns if isinstance(value, PendingCall) else value
    if not isinstance(known, Type) or type(known) is TypeVariable:
        return True
    return type(known) is ClassType and known is known.cls.system.object


def is_closed(cls: ClassSymbol) -> bool:
    """Say whether all members of a class are known."""
    return not cls.library_ancestors and not any("@" in each.id for each in cls.ancestors)


def label(method: MethodSymbol) -> str:
    return f"{method.owner.name or method.owner.superclass.cls.name}#{method.id.rpartition('#')[2]}"


def shown(value: Value) -> str:
    known = value.returns if isinstance(value, PendingCall) else value
    if not isinstance(known, Type) or known is NULL:
        return "null" if known is NULL else "an expression"
    if type(known) is ClassType and known.arguments and _is_fixed(known):
        return f"{known.cls.name}<{', '.join(map(shown, known.arguments))}>"
    return known.name if type(known) is TypeVariable and known.name != "capture" else erased_name(erasure(known))


def _may_convert(subtyping: Subtyping, source: Type, target: Type) -> bool:
    given, wanted = upper_bound(source), erasure(target)
    while type(given) is ArrayType and type(wanted) is ArrayType:
        given, wanted = upper_bound(given.element), wanted.element
    # What looks like a library's class may be generated, and so extend one of the project's.
    if type(given) is ClassType and type(wanted) is ClassType and given.cls.library_ancestors:
        return wanted.cls in given.cls.ancestors or not wanted.cls.flags & FINAL
    if _is_fixed(source) and _is_fixed(target):
        return subtyping.is_compatible(source, target)
    if wanted is not erasure(target) and Primitive in (type(given), type(wanted)):
        return given is wanted  # The elements of an array are neither widened nor boxed.
    return subtyping.is_compatible(given, wanted)


def _is_known(value: Value) -> bool:
    known = value.returns if isinstance(value, PendingCall) else value
    while type(known) is ArrayType or type(known) is TypeVariable:
        known = known.element if type(known) is ArrayType else upper_bound(known)
    if type(known) is ClassType:
        return not any("@" in each.id for each in known.cls.ancestors)
    return type(known) is Primitive or known is NULL


def _is_fixed(whole: Type) -> bool:
    """Nothing is inferred to be a subtype of a final class, so such an argument was written or is exact."""
    if type(whole) is not ClassType:
        return type(whole) is Primitive or whole is NULL
    return all(type(part) is ClassType and (part is whole or part.cls.flags & FINAL) for part in parts_of(whole))
