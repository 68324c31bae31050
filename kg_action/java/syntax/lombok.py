"""Add the members that Lombok would generate, so that calls to them bind as they do after compilation."""

from kg_action.java.syntax import model as m
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.lombok_builders import add_builders
from kg_action.java.syntax.lombok_options import access_of, capitalized, property_name
from kg_action.java.syntax.model import FieldDecl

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


def expand_lombok(draft: ClassDraft) -> None:
    for nested in draft.classes:
        expand_lombok(nested)
    _apply_modifiers(draft)
    _add_constructors(draft)
    for each in draft.fields:
        _add_accessors(draft, each)
    _add_object_methods(draft)
    add_builders(draft, [each for each in draft.instance_fields if _is_settable(each)])
    for annotation, logger in _LOGGERS.items():
        if annotation in draft.annotations:
            draft.fields.append(FieldDecl("log", m.PRIVATE | m.STATIC | m.FINAL, logger))


def _apply_modifiers(draft: ClassDraft) -> None:
    if "UtilityClass" in draft.annotations:
        draft.fields = [each._replace(flags=each.flags | m.STATIC) for each in draft.fields]
        draft.methods = [each._replace(flags=each.flags | m.STATIC) for each in draft.methods]
        for nested in draft.classes:
            nested.flags |= m.STATIC
    defaults = draft.annotations.get("FieldDefaults", {})
    for index, each in enumerate(draft.fields):
        if not each.flags & m.STATIC:
            final = _is_value(draft) or defaults.get("makeFinal") == "true"
            final = final and "NonFinal" not in (each.annotations or {})
            access = access_of(defaults, "level") if "level" in defaults and not each.flags & m.ACCESS else 0
            draft.fields[index] = each._replace(flags=each.flags | (m.FINAL if final else 0) | (access or 0))


def _is_value(draft: ClassDraft) -> bool:
    return "Value" in draft.annotations


def _is_settable(field: FieldDecl) -> bool:
    has_value = field.body != m.NO_BODY and "Default" not in (field.annotations or {})
    return not (field.flags & m.FINAL and has_value) and not field.name.startswith("$")


def _add_constructors(draft: ClassDraft) -> None:
    annotations = draft.annotations
    every = [each for each in draft.instance_fields if _is_settable(each)]
    required = [
        each
        for each in every
        if each.body == m.NO_BODY and (each.flags & m.FINAL or "NonNull" in (each.annotations or {}))
    ]
    for annotation, fields in zip(_CONSTRUCTOR_ANNOTATIONS, ([], required, every), strict=True):
        if annotation in annotations:
            options = annotations[annotation]
            _add_constructor(draft, fields, access_of(options, "access") or 0, options.get("staticName"))
    if "StandardException" in annotations:
        for parameters in ((), ("String",), ("Throwable",), ("String", "Throwable")):
            draft.add_implicit(m.CONSTRUCTOR, "void", parameters)
    if draft.declares(m.CONSTRUCTOR) or draft.kind != "class":
        return
    if "Builder" in annotations:
        _add_constructor(draft, every, 0, None)
    elif _is_value(draft):
        _add_constructor(draft, every, m.PUBLIC, annotations["Value"].get("staticConstructor"))
    elif "Data" in annotations:
        _add_constructor(draft, required, m.PUBLIC, annotations["Data"].get("staticConstructor"))


def _add_constructor(draft: ClassDraft, fields: list[FieldDecl], access: int, factory: str | None) -> None:
    parameters = tuple(each.type for each in fields)
    draft.add_implicit(m.CONSTRUCTOR, "void", parameters, flags=m.PRIVATE if factory else access)
    if factory and factory.isidentifier():
        generic = draft.type_parameters
        draft.add_implicit(factory, draft.own_type, parameters, flags=access | m.STATIC, type_parameters=generic)


def _add_accessors(draft: ClassDraft, field: FieldDecl) -> None:
    name = property_name(draft, field)
    if not name:
        return
    options = {**draft.annotations.get("Accessors", {}), **(field.annotations or {}).get("Accessors", {})}
    fluent = options.get("fluent") == "true"
    stem = capitalized(name)
    if field.type == "boolean" and name.startswith("is") and name[2:3].isupper():
        stem = name[2:]

    def add(annotation: str, implied_by: tuple[str, ...], method: str, returns: m.TypeRef, *types: m.TypeRef) -> None:
        access = _requested_access(draft, field, annotation, implied_by)
        if access is not None and not draft.declares(method, len(types)):
            draft.add_implicit(method, returns, types, flags=access | (field.flags & m.STATIC), line=field.span[0])

    getter = ("is" if field.type == "boolean" else "get") + stem
    add("Getter", ("Data", "Value"), name if fluent else getter, field.type)
    if not field.flags & m.FINAL:
        # lombok.config can chain setters too. Code that compiles uses a setter's result only if it does.
        returns = "void" if field.flags & m.STATIC else draft.own_type
        add("Setter", ("Data",), name if fluent else f"set{stem}", returns, field.type)
    if _is_settable(field):
        add("With", ("Wither",), f"with{stem}", draft.own_type, field.type)


def _requested_access(draft: ClassDraft, field: FieldDecl, annotation: str, implied_by: tuple[str, ...]) -> int | None:
    if field.annotations and annotation in field.annotations:
        return access_of(field.annotations[annotation], "value")
    if field.flags & m.STATIC:
        return None
    if annotation in draft.annotations:
        return access_of(draft.annotations[annotation], "value")
    return m.PUBLIC if any(name in draft.annotations for name in implied_by) else None


def _add_object_methods(draft: ClassDraft) -> None:
    both = "Data" in draft.annotations or _is_value(draft)
    if (both or "ToString" in draft.annotations) and not draft.declares("toString", 0):
        draft.add_implicit("toString", "java.lang.String")
    wants_equality = both or "EqualsAndHashCode" in draft.annotations
    if wants_equality and not draft.declares("equals", 1) and not draft.declares("hashCode", 0):
        draft.add_implicit("equals", "boolean", ("java.lang.Object",))
        draft.add_implicit("hashCode", "int")
