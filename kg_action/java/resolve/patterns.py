"""Patterns (JLS 14.30)."""

from kg_action.java.resolve.inference import Inference, fresh_variables
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.types import UNKNOWN, ClassType, Type, as_super, substitute, upper_bound
from kg_action.java.syntax import model as m


def bind_pattern(scope: Scope, pattern: m.Pattern, tested: Type) -> dict[str, Type]:
    written, name, components = pattern
    matched = tested if written == "var" else scope.types.resolve(written)
    if components is None:
        return {name: matched} if name else {}
    types = _component_types(scope, matched, tested)
    bindings: dict[str, Type] = {}
    for position, component in enumerate(components):
        bindings |= bind_pattern(scope, component, types[position] if position < len(types) else UNKNOWN)
    return bindings


def _component_types(scope: Scope, record: Type, tested: Type) -> list[Type]:
    if type(record) is not ClassType:
        return []
    cls = record.cls
    if record.is_raw:
        record = _inferred(scope, record, tested)
    names = [name for name, field in cls.fields.items() if name and not field.flags & m.STATIC]
    return [scope.resolution.field_type(record, cls, name) or UNKNOWN for name in names]


def _inferred(scope: Scope, record: ClassType, tested: Type) -> Type:
    """JLS 18.5.5: `Some(var x)` against an Option<Cart> is a Some<Cart>."""
    subtyping = scope.resolution.subtyping
    generic = substitute(record.cls.this_type, fresh_variables(subtyping, record.cls.parameters, {}))
    tested = upper_bound(tested)
    if type(tested) is ClassType and tested.arguments and (view := as_super(generic, tested.cls)):
        subtyping.is_same(view, tested.captured)
    return Inference(subtyping).instantiate(generic)
