"""Add Lombok's constructors, accessors, methods of Object, loggers and name constants to a class."""

import re

from msgspec.structs import replace

from kg_action.graph.flags import ACCESS, DELEGATE, FINAL, IMPLICIT, PRIVATE, PUBLIC, STATIC
from kg_action.graph.model import CALLS
from kg_action.graph.references import READS, WRITES
from kg_action.java.syntax import tree
from kg_action.java.syntax.draft import STRING, ClassDraft, writing
from kg_action.java.syntax.lombok.builders import add_builders
from kg_action.java.syntax.lombok.config import Config
from kg_action.java.syntax.lombok.effects import effects_of_object_method
from kg_action.java.syntax.lombok.options import (
    Annotations,
    access_of,
    accessor_options,
    by_simple_name,
    capitalized,
    on_class_with_defaults,
    property_name,
)

_CONSTRUCTOR_ANNOTATIONS = ("NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor")
_LOGGERS = {
    "Log": "java.util.logging.Logger",
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "JBossLog": "org.jboss.logging.Logger",
    "Flogger": "com.google.common.flogger.FluentLogger",
}


def expand_lombok(draft: ClassDraft, config: Config) -> None:
    for nested in draft.classes:
        expand_lombok(nested, config)
    on_class = on_class_with_defaults(draft.annotations, config)
    _apply_modifiers(draft, on_class, config)
    settable = [each for each in draft.instance_fields if _is_settable(each)]
    _add_constructors(draft, on_class, settable, config)
    getters = {field.name: _add_accessors(draft, on_class, field, config) for field in draft.fields}
    _add_object_methods(draft, on_class, getters)
    add_builders(draft, on_class, settable, config)
    if "FieldNameConstants" in on_class:
        _add_name_constants(draft, on_class, config)
    _add_logger(draft, on_class, config)


def _apply_modifiers(draft: ClassDraft, on_class: Annotations, config: Config) -> None:
    if "UtilityClass" in on_class:
        draft.fields = [replace(each, flags=each.flags | STATIC) for each in draft.fields]
        draft.methods = [replace(each, flags=each.flags | STATIC) for each in draft.methods]
        for nested in draft.classes:
            nested.flags |= STATIC
    defaults = on_class.get("FieldDefaults", {})
    makes_final = "true" in (defaults.get("makeFinal"), config.get("lombok.fielddefaults.defaultfinal"))
    is_private = config.get("lombok.fielddefaults.defaultprivate") == "true"
    access = access_of(defaults, "level") if "level" in defaults else PRIVATE if is_private else 0
    for position, field in enumerate(draft.fields):
        on_field = by_simple_name(field.annotations)
        flags = field.flags | (DELEGATE if "Delegate" in on_field else 0)
        if not flags & STATIC:
            flags |= FINAL if (makes_final or "Value" in on_class) and "NonFinal" not in on_field else 0
            flags |= 0 if flags & ACCESS or "PackagePrivate" in on_field else access or 0
        draft.fields[position] = replace(field, flags=flags)
    for position, method in enumerate(draft.methods):
        if "Delegate" in by_simple_name(method.annotations):
            draft.methods[position] = replace(method, flags=method.flags | DELEGATE)


def _is_settable(field: tree.FieldDeclaration) -> bool:
    has_value = field.body is not None and "Default" not in by_simple_name(field.annotations)
    return not (field.flags & FINAL and has_value) and not field.name.startswith("$")


def _add_constructors(
    draft: ClassDraft, on_class: Annotations, settable: list[tree.FieldDeclaration], config: Config
) -> None:
    required = [
        each
        for each in settable
        if each.body is None and (each.flags & FINAL or "NonNull" in by_simple_name(each.annotations))
    ]
    for annotation, fields in zip(_CONSTRUCTOR_ANNOTATIONS, ([], required, settable), strict=True):
        if annotation in on_class:
            options = on_class[annotation]
            _add_constructor(draft, fields, access_of(options, "access") or 0, options.get("staticName"))
    if "StandardException" in on_class:
        cause = tree.NamedType("java.lang.Throwable")
        for parameters in ([], [STRING], [cause], [STRING, cause]):
            draft.add_implicit(tree.CONSTRUCTOR, tree.VOID, parameters)
    if draft.has_constructor or draft.kind != "class":
        return
    if "Builder" in on_class:
        _add_constructor(draft, settable, 0, None)
    elif "Value" in on_class:
        _add_constructor(draft, settable, PUBLIC, on_class["Value"].get("staticConstructor"))
    elif "Data" in on_class:
        _add_constructor(draft, required, PUBLIC, on_class["Data"].get("staticConstructor"))
    is_data = "Value" in on_class or "Data" in on_class
    if is_data and config.get("lombok.noargsconstructor.extraprivate") == "true" and draft.superclass is None:
        _add_constructor(draft, [], PRIVATE, None)


def _add_constructor(draft: ClassDraft, fields: list[tree.FieldDeclaration], access: int, factory: str | None) -> None:
    parameters = [each.type for each in fields]
    flags = PRIVATE if factory else access
    draft.add_implicit(tree.CONSTRUCTOR, tree.VOID, parameters, flags=flags, effects=writing(fields))
    if factory and factory.isidentifier():
        draft.add_implicit(
            factory,
            draft.own_type,
            parameters,
            flags=access | STATIC,
            type_parameters=draft.type_parameters,
            effects=[tree.Effect(CALLS, tree.CONSTRUCTOR, len(fields))],
        )


def _add_accessors(draft: ClassDraft, on_class: Annotations, field: tree.FieldDeclaration, config: Config) -> str:
    """Add the accessors that are asked for, and return the name that the field's getter would have."""
    name = property_name(on_class, field)
    if not name:
        return ""
    on_field = by_simple_name(field.annotations)
    is_fluent = accessor_options(on_class, field).get("fluent") == "true"
    is_boolean = type(field.type) is tree.NamedType and field.type.name == "boolean"
    uses_is = is_boolean and config.get("lombok.getter.noisprefix") != "true"
    stem = name[2:] if uses_is and name.startswith("is") and name[2:3].isupper() else capitalized(name)
    if config.get("lombok.accessors.capitalization", "").lower() == "beanspec" and name[1:2].isupper():
        stem = name

    def requested_access(annotation: str, implied_by: tuple[str, ...]) -> int | None:
        if annotation in on_field:
            return access_of(on_field[annotation], "value")
        if field.flags & STATIC:
            return None
        if annotation in on_class:
            return access_of(on_class[annotation], "value")
        return PUBLIC if any(each in on_class for each in implied_by) else None

    def add(access: int | None, method: str, returns: tree.Type, types: list[tree.Type], *effects: tree.Effect) -> None:
        if access is not None and not draft.declares(method, len(types)):
            flags = access | (field.flags & STATIC)
            draft.add_implicit(method, returns, types, flags=flags, line=field.span.line, effects=effects)

    getter, write = name if is_fluent else ("is" if uses_is else "get") + stem, tree.Effect(WRITES, field.name)
    add(requested_access("Getter", ("Data", "Value")), getter, field.type, [], tree.Effect(READS, field.name))
    if not field.flags & FINAL:
        # A setter is always taken to chain. Code that compiles uses its result only if it does.
        returns = tree.VOID if field.flags & STATIC else draft.own_type
        add(requested_access("Setter", ("Data",)), name if is_fluent else f"set{stem}", returns, [field.type], write)
    if _is_settable(field):
        copy = tree.Effect(CALLS, tree.CONSTRUCTOR, tree.MOST_PARAMETERS)
        add(requested_access("With", ("Wither",)), f"with{stem}", draft.own_type, [field.type], write, copy)
    return getter


def _add_object_methods(draft: ClassDraft, on_class: Annotations, getters: dict[str, str]) -> None:
    def add(annotation: str, name: str, returns: tree.Type, *parameters: tree.Type) -> None:
        options = on_class.get(annotation, {})
        effects = list(effects_of_object_method(draft, name, len(parameters), annotation, options, getters))
        draft.add_implicit(name, returns, parameters, effects=effects)

    wants_all = "Data" in on_class or "Value" in on_class
    if (wants_all or "ToString" in on_class) and not draft.declares("toString", 0):
        add("ToString", "toString", STRING)
    wants_equality = wants_all or "EqualsAndHashCode" in on_class
    if wants_equality and not draft.declares("equals", 1) and not draft.declares("hashCode", 0):
        add("EqualsAndHashCode", "equals", tree.NamedType("boolean"), tree.NamedType("java.lang.Object"))
        add("EqualsAndHashCode", "hashCode", tree.NamedType("int"))


def _add_name_constants(draft: ClassDraft, on_class: Annotations, config: Config) -> None:
    options = on_class["FieldNameConstants"]
    name = options.get("innerTypeName") or config.get("lombok.fieldnameconstants.innertypename", "")
    is_enum = options.get("asEnum") == "true"
    holder = draft.nested_class(name if name.isidentifier() else "Fields", "enum" if is_enum else "class")
    for field in draft.instance_fields:
        marks = {each.type.name.rpartition("FieldNameConstants.")[2] for each in field.annotations}
        if "Include" in marks or not ("Exclude" in marks or options.get("onlyExplicitlyIncluded") == "true"):
            constant = field.name
            if config.get("lombok.fieldnameconstants.uppercase") == "true":
                constant = re.sub("(?<=.)(?=[A-Z])", "_", constant).upper()
            written = holder.own_type if is_enum else STRING
            effects = (tree.Effect(READS, field.name, on=tree.ON_OUTER),)
            flags = PUBLIC | STATIC | FINAL | IMPLICIT
            holder.fields.append(tree.FieldDeclaration(constant, flags, written, field.span, effects=effects))


def _add_logger(draft: ClassDraft, on_class: Annotations, config: Config) -> None:
    # A custom logger is declared as its type and then its factory, or as the factory alone.
    custom = config.get("lombok.log.custom.declaration", "").partition("(")[0].split()
    loggers = _LOGGERS | ({"CustomLog": custom[0] if custom[1:] else custom[0].rpartition(".")[0]} if custom else {})
    for annotation, logger in loggers.items():
        if annotation in on_class:
            name, flags = config.get("lombok.log.fieldname", "log"), PRIVATE | STATIC | FINAL | IMPLICIT
            draft.fields.append(tree.FieldDeclaration(name, flags, tree.NamedType(logger), draft.span))
