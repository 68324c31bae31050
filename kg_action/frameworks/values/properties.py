"""Read a field together with its getter, since libraries take their annotations from either."""

import re

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.store.store import Store


def getters_of(store: Store, field: Node) -> list[Node]:
    named, stem = store.file(field.file).named, field.name[:1].upper() + field.name[1:]
    methods = (each for name in (field.name, f"get{stem}", f"is{stem}") for each in named.get(name, ()))
    return [each for each in methods if each.kind == METHOD and each.owner == field.owner and not each.parameters]


def property_name(store: Store, field: Node) -> str:
    """A library goes by the getter, so `boolean isOn` with `isOn()` is the property `on`."""
    is_own = store.node(field.owner).kind != "record" and any(
        each.name == field.name for each in getters_of(store, field)
    )
    stem = re.fullmatch("is([A-Z])(.*)", field.name) if is_own else None
    return stem[1].lower() + stem[2] if stem else field.name


def arguments_by_annotation(code: Code, field: Node) -> dict[str, dict[str, str]]:
    """Each annotation goes by its simple name."""
    return {
        ids.type_name(each.type): {key: code.spelt(Term(node.file, value)) for key, value in each.elements.items()}
        for node in (field, *getters_of(code.store, field))
        if node.annotations
        for each in code.store.described(node.id).annotations
    }
