"""Options and naming rules that Lombok's annotations share."""

from kg_action.java.syntax import model as m
from kg_action.java.syntax.draft import ClassDraft

_ACCESS_LEVELS = {"PROTECTED": m.PROTECTED, "PRIVATE": m.PRIVATE, "PACKAGE": 0, "MODULE": 0, "NONE": None}


def access_of(options: dict[str, str], element: str) -> int | None:
    """The flags for an AccessLevel element, or None for AccessLevel.NONE."""
    return _ACCESS_LEVELS.get(options.get(element, "").rpartition(".")[2], m.PUBLIC)


def capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def property_name(draft: ClassDraft, field: m.FieldDecl) -> str | None:
    """The field's name without its @Accessors prefix; None where Lombok generates nothing for it."""
    options = (field.annotations or {}).get("Accessors") or draft.annotations.get("Accessors", {})
    if "prefix" not in options:
        return None if field.name.startswith("$") else field.name
    for prefix in options["prefix"].strip("{}").split(","):
        rest = field.name.removeprefix(prefix)
        if field.name.startswith(prefix) and rest and not (prefix[-1:].isalpha() and rest[0].islower()):
            return rest[0].lower() + rest[1:]
    return None
