"""Find the variables that a pattern declares (JLS 14.30)."""

from kg_action.java.binding import fields
from kg_action.java.binding.implicit_calls import call_implicitly
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import ClassType, Type, as_super, substitute, upper_bound
from kg_action.java.model.unknowns import UNKNOWN
from kg_action.java.rules.inference import Inference, fresh_variables
from kg_action.java.syntax import tree
from kg_action.java.walk import statements, written_types


def variables_of(scope: Scope, pattern: tree.Pattern, tested: Type) -> dict[str, Type]:
    matched = tested if statements.is_var(pattern.type) else written_types.resolve(scope, pattern.type)
    if type(pattern) is tree.TypePattern:
        return {pattern.name: matched} if pattern.name else {}
    types = _component_types(scope, matched, tested)
    if type(matched) is ClassType and type(pattern.type) is tree.NamedType:
        for field in scope.resolution.table.components(matched.cls):
            call_implicitly(scope, matched, field.name, pattern.type.line)
    variables: dict[str, Type] = {}
    for position, component in enumerate(pattern.components):
        variables |= variables_of(scope, component, types[position] if position < len(types) else UNKNOWN)
    return variables


def _component_types(scope: Scope, record: Type, tested: Type) -> list[Type]:
    if type(record) is not ClassType:
        return []
    components = scope.resolution.table.components(record.cls)
    if record.is_raw:
        record = _inferred(scope, record, tested)
    return [fields.field_type(component, record) for component in components]


def _inferred(scope: Scope, record: ClassType, tested: Type) -> Type:
    """Infer a record's type arguments, so that `Some(var x)` against an Option<Cart> is a Some<Cart> (JLS 18.5.5)."""
    subtyping = scope.resolution.subtyping
    generic = substitute(record.cls.this_type, fresh_variables(subtyping, record.cls.parameters, {}))
    tested = upper_bound(tested)
    if type(tested) is ClassType and tested.arguments and (view := as_super(generic, tested.cls)):
        subtyping.is_same(view, tested.captured)
    return Inference(subtyping).instantiate(generic)
