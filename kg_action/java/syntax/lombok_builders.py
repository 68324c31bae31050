"""Lombok's @Builder, @SuperBuilder and @Singular."""

import re

from kg_action.java.syntax import model as m
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.lombok_options import capitalized, property_name
from kg_action.java.syntax.model import FieldDecl, TypeRef

_ANY: TypeRef = (m.WILDCARD, None, None)
_PLURAL_ENDINGS = (
    ("children$", "child"),
    ("people$", "person"),
    ("indices$", "index"),
    ("(?<=[^aeiou])ies$", "y"),
    ("(?<=ss|sh|ch|us)es$|(?<=x)es$|(?<=alias)es$|s$", ""),
)


def add_builders(draft: ClassDraft, settable: list[FieldDecl]) -> None:
    properties = [each._replace(name=property_name(draft, each) or each.name) for each in settable]
    if "Builder" in draft.annotations:
        _add_builder(draft, draft.annotations["Builder"], properties, draft.own_type, draft.type_parameters)
    if "SuperBuilder" in draft.annotations:
        _add_super_builder(draft, draft.annotations["SuperBuilder"], properties)
    for method in list(draft.methods):
        if method.annotations and "Builder" in method.annotations:
            pairs = zip(method.parameter_names, method.parameter_types, strict=True)
            parameters = [FieldDecl(name, 0, written, method.span) for name, written in pairs]
            is_constructor = method.name == m.CONSTRUCTOR
            built = draft.own_type if is_constructor else method.returns
            generic = draft.type_parameters if is_constructor else method.type_parameters
            _add_builder(draft, method.annotations["Builder"], parameters, built, generic)


def _add_builder(
    draft: ClassDraft,
    options: dict[str, str],
    properties: list[FieldDecl],
    built: TypeRef,
    generic: tuple[m.TypeParameter, ...],
) -> None:
    default_name = capitalized(_name_of(built).rpartition(".")[2]) + "Builder"
    builder = _builder_class(draft, _named(options, "builderClassName", default_name), generic)
    _fill(builder, options, properties, builder.own_type, built)
    _add_entry_points(draft, options, builder.own_type, generic)


def _add_super_builder(draft: ClassDraft, options: dict[str, str], properties: list[FieldDecl]) -> None:
    name = f"{draft.name}Builder"
    variables = tuple(variable for variable, _ in draft.type_parameters)
    own = (("C", (draft.own_type,)), ("B", ((m.GENERIC, name, (*variables, "C", "B"), None),)))
    builder = _builder_class(draft, name, draft.type_parameters + own)
    # The grammar also lets a class extend an array.
    if draft.superclass and draft.superclass[0] != m.ARRAY and builder.superclass is None:
        parent = _name_of(draft.superclass)
        arguments = () if isinstance(draft.superclass, str) else draft.superclass[2]
        builder.superclass = (m.GENERIC, f"{parent}.{parent.rpartition('.')[2]}Builder", (*arguments, "C", "B"), None)
    _fill(builder, options, properties, "B", "C")
    any_builder = (m.GENERIC, name, (*variables, _ANY, _ANY), None)
    draft.add_implicit(m.CONSTRUCTOR, "void", (any_builder,), flags=m.PROTECTED)
    _add_entry_points(draft, options, any_builder, draft.type_parameters)


def _builder_class(draft: ClassDraft, name: str, generic: tuple[m.TypeParameter, ...]) -> ClassDraft:
    for nested in draft.classes:
        if nested.name == name:
            return nested
    draft.classes.append(ClassDraft(name, "class", m.PUBLIC | m.STATIC | m.IMPLICIT, (draft.span[0],) * 3, generic))
    return draft.classes[-1]


def _fill(
    builder: ClassDraft, options: dict[str, str], properties: list[FieldDecl], own: TypeRef, built: TypeRef
) -> None:
    prefix = _named(options, "setterPrefix", "")

    def add(name: str, line: int, *parameters: TypeRef) -> None:
        if not builder.declares(name, len(parameters)):
            builder.add_implicit(name, own, parameters, line=line)

    for each in properties:
        line = each.span[0]
        builder.fields.append(FieldDecl(each.name, m.PRIVATE, each.type))
        singular = (each.annotations or {}).get("Singular")
        setter = prefix + capitalized(each.name) if prefix else each.name
        if singular is None or each.type[0] != m.GENERIC:
            add(setter, line, each.type)
        else:
            elements = tuple(map(_element, each.type[2]))
            many = "java.util.Map" if len(elements) == 2 else "java.util.Collection"
            add(setter, line, (m.GENERIC, many, tuple((m.WILDCARD, element, None) for element in elements), None))
            one = _named(singular, "value", _singular(each.name))
            add(prefix + capitalized(one) if prefix else one, line, *elements)
            add(f"clear{capitalized(each.name)}", line)
    build = _named(options, "buildMethodName", "build")
    if not builder.declares(build, 0):
        builder.add_implicit(build, built)


def _add_entry_points(
    draft: ClassDraft, options: dict[str, str], builder: TypeRef, generic: tuple[m.TypeParameter, ...]
) -> None:
    name = options.get("builderMethodName", "builder")
    if name.isidentifier() and not draft.declares(name, 0):
        draft.add_implicit(name, builder, flags=m.PUBLIC | m.STATIC, type_parameters=generic)
    if options.get("toBuilder") == "true" and not draft.declares("toBuilder", 0):
        draft.add_implicit("toBuilder", builder)


def _named(options: dict[str, str], element: str, default: str) -> str:
    return options[element] if options.get(element, "").isidentifier() else default


def _name_of(written: TypeRef) -> str:
    return str(written if isinstance(written, str) else written[1] if written[0] == m.GENERIC else "Array")


def _element(argument: TypeRef) -> TypeRef:
    return (argument[1] or "java.lang.Object") if argument[0] == m.WILDCARD else argument


def _singular(plural: str) -> str:
    for ending, replacement in _PLURAL_ENDINGS:
        if match := re.search(ending, plural):
            return plural[: match.start()] + replacement or plural
    return plural
