"""Compare the fields that a body of a request or a response has, as Jackson would write them."""

import re
from collections.abc import Iterator, Sequence

from kg_action.analysis.changes import Change
from kg_action.analysis.review.api import is_property
from kg_action.analysis.review.declarations import plain_type
from kg_action.analysis.review.model import REQUIRED, Aspect, Detail
from kg_action.analysis.view import View
from kg_action.frameworks.values.properties import arguments_by_annotation, property_name
from kg_action.graph import ids
from kg_action.graph.flags import TRANSIENT
from kg_action.graph.model import FIELD, Node
from kg_action.store.store import Store

_DEEPEST = 3
_REQUIRING = ("NotNull", "NotBlank", "NotEmpty")
_OWN_FORM = ("JsonSerialize", "JsonValue")
# The types in each of these are written alike.
_FORMS = (
    ("List", "Set", "Collection", "Iterable", "SortedSet", "ArrayList"),
    ("int", "long", "short", "Integer", "Long", "Short", "BigInteger"),
    ("double", "float", "Double", "Float", "BigDecimal"),
    ("boolean", "Boolean"),
    ("String", "UUID", "URI"),
)
# A handler may write anything in one of these.
_OF_ANY_FORM = (
    "",
    "?",
    "void",
    "Object",
    "String",
    "byte[]",
    "Response",
    "ResponseEntity",
    "JsonNode",
    "Flux",
    "Stream",
)
_FORM_OF = {name: names[0] for names in _FORMS for name in names}


class Bodies:
    def __init__(self, changes: Sequence[Change], *, base: View, head: View) -> None:
        self._base = base
        self._head = head
        self._known: dict[tuple[str, str, int], list[tuple[str, str]]] = {}
        fields = (each.node for each in changes if each.node.kind == FIELD and not head.is_test(each.node.file))
        self.may_differ = any(
            view.store.declares(each.id) and _is_written(view.store, view.store.node(each.id))
            for each in fields
            for view in (base, head)
        )

    def differences(self, aspect: Aspect, old_type: str, new_type: str) -> Iterator[Detail]:
        for before, after in self._between(old_type, new_type, _DEEPEST):
            is_required = after.endswith(REQUIRED) and not before.endswith(REQUIRED)
            is_retyped = before and after and _form(before) != _form(after)
            breaks = is_retyped or (is_required if aspect is Aspect.BODY_FIELD else not after)
            if aspect is Aspect.RESPONSE_FIELD:
                before, after = before.removesuffix(REQUIRED), after.removesuffix(REQUIRED)
            yield from [Detail(aspect, before, after, bool(breaks))] * (before != after)

    def _between(self, old_type: str, new_type: str, depth: int) -> list[tuple[str, str]]:
        """Give the text of each field that differs, before and after. A text starts with the path to its field."""
        key = old_type, new_type, depth
        if key not in self._known:
            pairs = zip(_classes_in(self._base, old_type), _classes_in(self._head, new_type), strict=False)
            self._known[key] = [each for old, new in pairs if depth for each in self._of_classes(old, new, depth)]
        return self._known[key]

    def _of_classes(self, old_class: str, new_class: str, depth: int) -> Iterator[tuple[str, str]]:
        old, new = _fields(self._base, old_class), _fields(self._head, new_class)
        if old is None or new is None:
            return
        for name in {**new, **old}:
            (before, old_type), (after, new_type) = old.get(name, ("", "")), new.get(name, ("", ""))
            if before != after:
                yield before, after
            elif old_type != old_class:
                for inner in self._between(old_type, new_type, depth - 1):
                    yield inner[0] and f"{name}.{inner[0]}", inner[1] and f"{name}.{inner[1]}"


def is_number(plain: str) -> bool:
    return _form(plain) in ("int", "double")


def is_reshaped(before: str, after: str) -> bool:
    """Say whether only one of two types is written as an array."""
    forms = [_form(each).partition("<")[0] if not each.endswith("[]") else "List" for each in (before, after)]
    return forms.count("List") == 1 and not any(each in _OF_ANY_FORM for each in (*forms, before, after))


def _is_written(store: Store, field: Node) -> bool:
    return not field.is_static and (
        is_property(store, field) or "JsonProperty" in map(ids.type_name, field.annotations)
    )


def _form(text: str) -> str:
    return re.sub(r"\w+", lambda word: _FORM_OF.get(word[0], word[0]), text.removesuffix(REQUIRED))


def _classes_in(view: View, spelt: str) -> list[str]:
    """Take the innermost first, which is the payload of whatever wraps it."""
    names = (each for each in re.findall(r"[^<>,\[\]\s]+", spelt) if not each.startswith("java."))
    return [each for each in names if view.store.declares(each)][::-1]


def _fields(view: View, cls: str) -> dict[str, tuple[str, str]] | None:
    """Give each property's text and its type, unless the class chooses its own form or has no field at all."""
    store, found = view.store, dict[str, tuple[str, str]]()
    owners = [store.node(each) for each in view.hierarchy.lineage(cls) if store.declares(each)]
    if (
        any(ids.type_name(each) in _OWN_FORM for owner in owners for each in owner.annotations)
        or owners[0].kind == "enum"
    ):
        return None
    fields = [each for owner in owners for each in store.fields(owner.id)]
    for field in fields:
        if not field.flags & TRANSIENT and _is_written(store, field):
            marks = arguments_by_annotation(view.wiring.code, field)
            if "JsonIgnore" not in marks:
                name = marks.get("JsonProperty", {}).get("value") or property_name(store, field)
                spelt = store.described(field.id).type
                is_required = not marks.keys().isdisjoint(_REQUIRING)
                found.setdefault(name, (f"{name}: {plain_type(spelt)}{REQUIRED * is_required}", spelt))
    return found if fields else None
