"""Add what Lombok's @Builder, @SuperBuilder and @Singular generate."""

import re
from typing import NamedTuple

from kg_action.graph.flags import IMPLICIT, PRIVATE, PROTECTED, PUBLIC, STATIC
from kg_action.graph.model import CALLS
from kg_action.graph.references import READS, WRITES
from kg_action.java.syntax import tree
from kg_action.java.syntax.draft import ClassDraft, writing
from kg_action.java.syntax.lombok.config import Config
from kg_action.java.syntax.lombok.options import Annotations, Options, by_simple_name, capitalized, property_name

# A builder of @SuperBuilder has these two type variables, for the class that it builds and for itself.
_BUILT, _SELF = tree.NamedType("C"), tree.NamedType("B")
_PLURAL_ENDINGS = (
    ("children$", "child"),
    ("people$", "person"),
    ("indices$", "index"),
    ("(?<=[^aeiou])ies$", "y"),
    ("(?<=ss|sh|ch|us)es$|(?<=x)es$|(?<=alias)es$|s$", ""),
)


class _Property(NamedTuple):
    """A builder has a method for each field of the class, or for each parameter of the annotated method."""

    name: str
    declaration: tree.FieldDeclaration
    is_field: bool


def add_builders(
    draft: ClassDraft, on_class: Annotations, settable: list[tree.FieldDeclaration], config: Config
) -> None:
    defaults = {"builderClassName": config.get("lombok.builder.classname", "*Builder")}
    properties = [_Property(property_name(on_class, each) or each.name, each, is_field=True) for each in settable]
    if "Builder" in on_class:
        creates = tree.Effect(CALLS, tree.CONSTRUCTOR, len(properties), tree.ON_OUTER)
        _add_builder(draft, defaults | on_class["Builder"], properties, creates, draft.own_type, draft.type_parameters)
    if "SuperBuilder" in on_class:
        _add_super_builder(draft, on_class["SuperBuilder"], properties)
    for method in list(draft.methods):
        options = by_simple_name(method.annotations).get("Builder")
        if options is not None:
            parameters = [
                _Property(
                    each.name,
                    tree.FieldDeclaration(each.name, 0, each.type, method.span, None, each.annotations),
                    is_field=False,
                )
                for each in method.parameters
            ]
            runs = tree.Effect(CALLS, method.name, len(parameters), tree.ON_OUTER, method.span.line)
            if method.name == tree.CONSTRUCTOR:
                _add_builder(draft, defaults | options, parameters, runs, draft.own_type, draft.type_parameters)
            else:
                _add_builder(draft, defaults | options, parameters, runs, method.returns, method.type_parameters)


def _add_builder(
    draft: ClassDraft,
    options: Options,
    properties: list[_Property],
    runs: tree.Effect,
    built: tree.Type,
    generic: tuple[tree.TypeParameter, ...],
) -> None:
    stem = capitalized(built.name.rpartition(".")[2] if type(built) is tree.NamedType else "Array")
    name = options["builderClassName"].replace("*", stem)
    builder = draft.nested_class(name if name.isidentifier() else f"{stem}Builder", generic=generic)
    _add_setters(builder, options, properties, builder.own_type)
    _add_build(builder, options, built, runs)
    _add_entry_points(draft, options, properties, builder.own_type, generic)


def _add_super_builder(draft: ClassDraft, options: Options, properties: list[_Property]) -> None:
    name = f"{draft.name}Builder"
    variables = draft.own_type.arguments or ()
    own_parameters = (
        tree.TypeParameter(_BUILT.name, (draft.own_type,)),
        tree.TypeParameter(_SELF.name, (tree.NamedType(name, (*variables, _BUILT, _SELF)),)),
    )
    builder = draft.nested_class(name, generic=draft.type_parameters + own_parameters)
    parent = draft.superclass
    effects = []
    if type(parent) is tree.NamedType and builder.superclass is None:
        parent_builder = f"{parent.name}.{parent.name.rpartition('.')[2]}Builder"
        builder.superclass = tree.NamedType(parent_builder, (*(parent.arguments or ()), _BUILT, _SELF))
        effects.append(tree.Effect(CALLS, tree.CONSTRUCTOR, 1, tree.ON_SUPER))
    _add_setters(builder, options, properties, _SELF)
    _add_build(builder, options, _BUILT, tree.Effect(CALLS, tree.CONSTRUCTOR, 1, tree.ON_OUTER, draft.span.line))
    any_builder = tree.NamedType(name, (*variables, tree.Wildcard(), tree.Wildcard()))
    effects += writing([each.declaration for each in properties])
    draft.add_implicit(tree.CONSTRUCTOR, tree.VOID, [any_builder], flags=PROTECTED, effects=effects)
    _add_entry_points(draft, options, properties, any_builder, draft.type_parameters)


def _add_setters(builder: ClassDraft, options: Options, properties: list[_Property], own: tree.Type) -> None:
    prefix = _named(options, "setterPrefix", "")

    def add(name: str, sets: _Property, *parameters: tree.Type) -> None:
        # The value reaches the field only through `build`, but this is the call that says which field is meant.
        effects = [tree.Effect(WRITES, sets.declaration.name, on=tree.ON_OUTER)] if sets.is_field else []
        if not builder.declares(name, len(parameters)):
            builder.add_implicit(name, own, parameters, line=sets.declaration.span.line, effects=effects)

    for each in properties:
        written = each.declaration.type
        builder.fields.append(tree.FieldDeclaration(each.name, PRIVATE | IMPLICIT, written, each.declaration.span))
        singular = by_simple_name(each.declaration.annotations).get("Singular")
        setter = prefix + capitalized(each.name) if prefix else each.name
        if singular is None or type(written) is not tree.NamedType or written.arguments is None:
            add(setter, each, written)
        else:
            elements = tuple(map(_element, written.arguments))
            many = "java.util.Map" if len(elements) == 2 else "java.util.Collection"
            add(setter, each, tree.NamedType(many, tuple(tree.Wildcard(upper=element) for element in elements)))
            one = _named(singular, "value", _singular(each.name))
            add(prefix + capitalized(one) if prefix else one, each, *elements)
            add(f"clear{capitalized(each.name)}", each)


def _add_build(builder: ClassDraft, options: Options, built: tree.Type, runs: tree.Effect) -> None:
    name = _named(options, "buildMethodName", "build")
    if not builder.declares(name, 0):
        builder.add_implicit(name, built, effects=[runs])


def _add_entry_points(
    draft: ClassDraft,
    options: Options,
    properties: list[_Property],
    builder: tree.Type,
    generic: tuple[tree.TypeParameter, ...],
) -> None:
    name = options.get("builderMethodName", "builder")
    if name.isidentifier() and not draft.declares(name, 0):
        draft.add_implicit(name, builder, flags=PUBLIC | STATIC, type_parameters=generic)
    if options.get("toBuilder") == "true" and not draft.declares("toBuilder", 0):
        draft.add_implicit(
            "toBuilder", builder, effects=[tree.Effect(READS, each.declaration.name) for each in properties]
        )


def _named(options: Options, element: str, default: str) -> str:
    return options[element] if options.get(element, "").isidentifier() else default


def _element(argument: tree.Type) -> tree.Type:
    return (argument.upper or tree.NamedType("java.lang.Object")) if type(argument) is tree.Wildcard else argument


def _singular(plural: str) -> str:
    for ending, replacement in _PLURAL_ENDINGS:
        if match := re.search(ending, plural):
            return plural[: match.start()] + replacement or plural
    return plural
