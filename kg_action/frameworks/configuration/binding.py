"""Find the key of each property of a class that is bound to a prefix, as by @ConfigurationProperties."""

import re
from collections.abc import Iterator

from kg_action.frameworks.configuration.keys import ALL_BELOW, ANY_PART, as_key, dashed
from kg_action.frameworks.findings import KeyUse
from kg_action.frameworks.values.code import Code
from kg_action.graph.description import LocalValue, OneOf, ParameterValue, Result, Value
from kg_action.graph.model import CONSTRUCTOR, INFERRED, Node
from kg_action.store.hierarchy import UPPER_BOUND, simple_name, split_type

_BINDING = (
    "org.springframework.boot.context.properties.ConfigurationProperties",
    "org.eclipse.microprofile.config.inject.ConfigProperties",
    "io.smallrye.config.ConfigMapping",
    "io.micronaut.context.annotation.ConfigurationProperties",
)
_RENAMING = ("org.springframework.boot.context.properties.bind.Name", "io.smallrye.config.WithName")
_ACCESSOR = re.compile(r"(get|is|set)([A-Z].*)")
_PLAIN = ("java.lang.", "java.time.", "java.math.", "java.net.", "java.io.", "java.nio.")
_MOST_PROPERTIES = 5000  # Classes that each hold the next one twice would otherwise take for ever.
_DEEPEST = 12

_Property = tuple[str, str, list[Node]]  # These are its name, its type, and the members that get its value.


def bound_keys(code: Code) -> Iterator[KeyUse]:
    for node in code.annotations.bearers(_BINDING):
        for use in code.annotations.on(node.id, _BINDING):
            for prefix in code.texts(use.first("prefix", "value")) or [""]:
                bound = node.id if node.is_type else code.store.described(node.id).type
                if not prefix or as_key(prefix):
                    yield from _below(code, as_key(prefix), bound, node._replace(line=use.line), use.label)


def fields_given(code: Code, method: Node, position: int) -> list[Node]:
    """Return the fields into which a method stores a parameter, also after converting it."""
    description, parameter = code.store.description_of(method.file), ParameterValue(method.id, position)

    def holds(value: Value, depth: int) -> bool:
        parts: list[Value] = []
        if type(value) is Result:
            parts = [description.call(value.call).on, *description.call(value.call).arguments]
            parts = parts if description.call(value.call).receiver.startswith("java.") else []
        elif type(value) is LocalValue:
            parts = description.values_of(value)
        elif type(value) is OneOf:
            parts = value.values
        return value == parameter or (depth < 3 and any(holds(each, depth + 1) for each in parts))

    own = (each for each in description.assignments if each.source == method.id and holds(each.value, 0))
    return [code.store.node(each.field.field) for each in own if code.store.declares(each.field.field)]


def _below(code: Code, prefix: str, bound: str, root: Node, label: str) -> Iterator[KeyUse]:
    waiting: list[tuple[str, str, list[Node], tuple[str, ...]]] = [(prefix, bound, [root], ())]
    for key, spelt, members, around in waiting:
        cls, arguments = split_type(spelt.removeprefix(UPPER_BOUND).removesuffix("[]"))
        is_bean = code.store.declares(cls) and code.store.node(cls).kind != "enum"
        if arguments and not is_bean and cls.startswith("java.util."):
            inner = f"{key}.{ANY_PART}" if simple_name(cls).endswith("Map") else key
            waiting.append((inner, arguments[-1], members, around))
            continue
        properties = list(_properties(code, cls)) if is_bean and cls not in around else []
        if len(waiting) < _MOST_PROPERTIES and len(around) < _DEEPEST:
            waiting += [(f"{key}.{name}".lstrip("."), held, given, (*around, cls)) for name, held, given in properties]
        # A library's class has properties that we cannot see, and the key of a map of texts may hold dots.
        is_open = key.endswith(ANY_PART) or not (is_bean or _is_plain(code, cls)) or cls in around
        if key and (not properties or _extends_a_library(code, cls)):
            whole = f"{key.removesuffix(f'.{ANY_PART}')}.{ALL_BELOW}" if is_open or properties else key
            yield from (KeyUse(each.id, each.line, whole, label, INFERRED) for each in members)


def _is_plain(code: Code, cls: str) -> bool:
    is_primitive = cls.islower() and "." not in cls
    return is_primitive or code.store.declares(cls) or (cls.startswith(_PLAIN) and "Object" not in cls)


def _extends_a_library(code: Code, cls: str) -> bool:
    edges = (edge for each in code.hierarchy.lineage(cls) for edge in code.store.above_outside(each))
    return any(edge.relation == "extends" and not edge.target.startswith("java.lang.") for edge in edges)


def _properties(code: Code, cls: str) -> Iterator[_Property]:
    """A property has a setter, a getter with a field of its name, or a parameter of the only constructor."""
    store, lineage = code.store, code.hierarchy.lineage(cls)
    fields = {each.name: each for owner in reversed(lineage) for each in store.fields(owner) if not each.is_static}
    found: dict[str, _Property] = {}
    for method in (each for each in code.hierarchy.methods(cls) if not each.is_static):
        accessor, declared = _ACCESSOR.fullmatch(method.name), store.described(method.id)
        name = accessor[2][0].lower() + accessor[2][1:] if accessor else method.name
        field = fields.get(name) or (fields.get(accessor[2]) or fields.get(f"is{accessor[2]}") if accessor else None)
        if accessor and accessor[1] == "set" and len(declared.parameters) == 1:
            given = fields_given(code, method, 0) or ([field] if field else [])
            is_plain = method.implicit or (field and given == [field])
            found[name] = name, declared.parameters[0].type, given if is_plain else [method, *given]
        elif not declared.parameters and (field or (method.is_abstract and store.node(cls).kind == "interface")):
            found.setdefault(name, (name, declared.type, [field or method]))
    constructors = [each for each in store.members(cls) if each.kind == CONSTRUCTOR and each.parameters]
    for constructor in constructors if len(constructors) == 1 or store.node(cls).kind == "record" else ():
        for position, parameter in enumerate(store.described(constructor.id).parameters):
            given = fields_given(code, constructor, position)
            if name := parameter.name or (given[0].name if given else ""):
                uses = code.annotations.among(constructor.file, parameter.annotations, _RENAMING)
                renamed = [text for use in uses for text in code.texts(use.first("value"))]
                own = renamed[0] if renamed else name, parameter.type, given or [constructor]
                found[name] = own if renamed else found.get(name, own)
    for name, spelt, members in found.values():
        uses = [use for each in members for use in code.annotations.on(each.id, _RENAMING)]
        renamed = [text for use in uses for text in code.texts(use.first("value"))]
        yield renamed[0] if renamed else dashed(name), spelt, members
