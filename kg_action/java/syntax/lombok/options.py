"""Read the options of Lombok's annotations, and apply the naming rules that they share."""

from collections.abc import Iterable

from kg_action.graph.flags import PRIVATE, PROTECTED, PUBLIC
from kg_action.java.syntax import tree
from kg_action.java.syntax.lombok.config import Config

# Each element's value is spelt as text: a constant by its simple name, and an array with commas between its items.
Options = dict[str, str]
Annotations = dict[str, Options]

_ACCESS_LEVELS = {"PROTECTED": PROTECTED, "PRIVATE": PRIVATE, "PACKAGE": 0, "MODULE": 0, "NONE": None}


def by_simple_name(annotations: Iterable[tree.Annotation]) -> Annotations:
    return {
        each.type.name.rpartition(".")[2]: {element.name: _spelling(element.value) for element in each.elements}
        for each in annotations
    }


def on_class_with_defaults(annotations: Iterable[tree.Annotation], config: Config) -> Annotations:
    """Return a class's annotations, with an @Accessors that holds what lombok.config says of accessors."""
    on_class = by_simple_name(annotations)
    defaults = {name: config[key] for name in ("fluent", "prefix") if (key := f"lombok.accessors.{name}") in config}
    return on_class | {"Accessors": defaults | on_class.get("Accessors", {})}


def accessor_options(on_class: Annotations, field: tree.FieldDeclaration) -> Options:
    return on_class["Accessors"] | by_simple_name(field.annotations).get("Accessors", {})


def access_of(options: Options, element: str) -> int | None:
    """Return the flags that an AccessLevel element asks for, or None for AccessLevel.NONE."""
    return _ACCESS_LEVELS.get(options.get(element, ""), PUBLIC)


def capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def property_name(on_class: Annotations, field: tree.FieldDeclaration) -> str | None:
    """Return the field's name without its @Accessors prefix, or None if Lombok generates nothing for it."""
    options = accessor_options(on_class, field)
    if "prefix" not in options:
        return None if field.name.startswith("$") else field.name
    for prefix in options["prefix"].split(","):
        rest = field.name.removeprefix(prefix)
        if field.name.startswith(prefix) and rest and not (prefix[-1:].isalpha() and rest[0].islower()):
            return rest[0].lower() + rest[1:]
    return None


def _spelling(value: tree.Expression) -> str:
    match value:
        case tree.StringLiteral(value=text) | tree.Literal(text=text) | tree.Name(name=text):
            return text
        case tree.Chain(steps=[*_, tree.FieldAccess(name=name)]):
            return name
        case tree.ArrayInitializer(elements=elements):
            return ",".join(map(_spelling, elements))
    return ""
