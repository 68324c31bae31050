"""Find the keys that annotations name and that calls ask for."""

import re
from collections.abc import Iterator

from kg_action.cancellation import stop_if_cancelled
from kg_action.frameworks.configuration.binding import bound_keys, fields_given
from kg_action.frameworks.configuration.keys import ALL_BELOW, ANY_PART, as_key, keys_named_in
from kg_action.frameworks.findings import KeyUse
from kg_action.frameworks.values.annotations import Use, nested_use
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, FIELD, Node
from kg_action.graph.references import UNKNOWN_CLASS, Binding
from kg_action.store.hierarchy import simple_name

PLACEHOLDERS = r"[$#]\{"
SETS = "sets"  # This is the way of a use that gives the key a value. Any other is named for its annotation or call.

_CONDITIONS = in_package(
    "org.springframework.boot.autoconfigure.condition", "ConditionalOnProperty", "ConditionalOnBooleanProperty"
)
# Each of these annotations names a key in that element.
_NAMING = {
    "org.eclipse.microprofile.config.inject.ConfigProperty": "name",
    "io.micronaut.context.annotation.Property": "name",
    "io.micronaut.context.annotation.Requires": "property",
    "io.quarkus.arc.properties.IfBuildProperty": "name",
    "io.quarkus.arc.lookup.LookupIfProperty": "name",
}
_SETTING = (
    "org.springframework.test.context.TestPropertySource",
    "org.springframework.boot.test.context.SpringBootTest",
    "org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest",
    "org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest",
)
_SPRING = (
    *in_package("org.springframework.core.env", "Environment", "ConfigurableEnvironment", "StandardEnvironment"),
    *in_package("org.springframework.core.env", "PropertyResolver", "ConfigurablePropertyResolver", "PropertySource"),
    "org.springframework.mock.env.MockEnvironment",
    "io.micronaut.context.env.Environment",
)
_PROPERTIES = (*_SPRING, "java.lang.System", "java.util.Properties")
_CONFIG = ("org.eclipse.microprofile.config.Config", "io.smallrye.config.SmallRyeConfig")
_TYPED = ("com.typesafe.config.Config", "org.apache.commons.configuration2.Configuration")
_BINDER = ("org.springframework.boot.context.properties.bind.Binder",)
# Each of these methods of those classes takes a key first.
_CALLS = {
    **dict.fromkeys(("getProperty", "getRequiredProperty", "containsProperty", "setProperty"), _PROPERTIES),
    **dict.fromkeys(("getValue", "getValues", "getOptionalValue", "getOptionalValues", "getConfigValue"), _CONFIG),
    **dict.fromkeys(("getString", "getInt", "getDouble", "getDuration", "getStringList"), _TYPED),
    **{f"get{each}": (f"java.lang.{each}", *_TYPED) for each in ("Boolean", "Integer", "Long")},
    **dict.fromkeys(("bind", "bindOrCreate"), _BINDER),
    **dict.fromkeys(("resolvePlaceholders", "resolveRequiredPlaceholders"), _SPRING),
    "getenv": ("java.lang.System",),
    "add": ("org.springframework.test.context.DynamicPropertyRegistry",),
}
# What these return has a class that only the library knows.
_GIVING = {"getEnvironment": _SPRING, "getConfig": _CONFIG, "get": _BINDER}


def declared_key_uses(code: Code, with_placeholders: list[str]) -> Iterator[KeyUse]:
    """Leave out the calls, whose arguments take most of the time."""
    yield from _in_placeholders(code, with_placeholders)
    yield from _named_by_annotations(code)
    yield from bound_keys(code)


def find_key_uses(code: Code, with_placeholders: list[str]) -> Iterator[KeyUse]:
    yield from declared_key_uses(code, with_placeholders)
    for name in _CALLS:
        stop_if_cancelled()
        yield from (use for site in _sites(code, name) for use in _of_call(code, site))


def _in_placeholders(code: Code, paths: list[str]) -> Iterator[KeyUse]:
    """A constant or a composed annotation takes its placeholder to the files that use it."""
    store, waiting, seen = code.store, list(paths), set(paths)
    composed: dict[str, set[str]] = {}
    for path in waiting:
        stop_if_cancelled()
        for node in store.file(path).nodes.values():
            found = list(_of_declaration(code, node)) if node.annotations else []
            yield from found
            if node.kind == "annotation":
                composed[node.id] = {each.key for each in found}
            if node.is_constant and any("{" in each for each in _constant_texts(code, node)):
                further = set(store.files_referring_to(node.id)) - seen
                seen |= further
                waiting += sorted(further)
    for annotation, keys in composed.items():
        wanted = (ids.qualified_name(annotation),)
        for node in code.annotations.bearers(wanted) if keys else ():
            for use in code.annotations.on(node.id, wanted):
                yield from (_use(node.id, use.line, key, use.label) for key in keys)


def _constant_texts(code: Code, field: Node) -> list[str]:
    declared = code.store.described(field.id)
    values = declared.values if field.kind == FIELD and declared.type == "java.lang.String" else []
    return [text for value in values for text in code.texts(Term(field.file, value))]


def _of_declaration(code: Code, node: Node) -> Iterator[KeyUse]:
    for annotation, members in _annotations_of(code, node):
        # MyBatis has placeholders of its own.
        if not annotation.type.startswith("org.apache.ibatis.") and not _is_mybatis(code, node, annotation):
            label = f"@{simple_name(annotation.type)}"
            for key in {key for text in _texts_in(code, Term(node.file, annotation)) for key in keys_named_in(text)}:
                yield from (_use(member, line, key, label) for member, line in members)


def _is_mybatis(code: Code, node: Node, annotation: Annotation) -> bool:
    imports = code.store.description_of(node.file).wildcard_imports
    return annotation.type in ("Select", "Insert", "Update", "Delete") and "org.apache.ibatis.annotations" in imports


def _annotations_of(code: Code, node: Node) -> Iterator[tuple[Annotation, list[tuple[str, int]]]]:
    """Yield each annotation with the declarations that get its value, and their lines."""
    if node.implicit and node.kind != FIELD:
        return
    declared = code.store.described(node.id)
    # An annotation on a setter is about its parameter.
    is_setter = node.name.startswith("set") and len(declared.parameters) == 1
    filled = [(each.id, each.line) for each in fields_given(code, node, 0)] if is_setter else []
    yield from ((each, [(node.id, each.line), *filled]) for each in declared.annotations)
    for position, parameter in enumerate(declared.parameters):
        fields = [(each.id, each.line) for each in fields_given(code, node, position)] if parameter.annotations else []
        yield from ((each, [(node.id, each.line), *fields]) for each in parameter.annotations)


def _texts_in(code: Code, term: Term) -> Iterator[str]:
    for item in term.items():
        if use := nested_use(item):
            # The message of a constraint has the expressions of Bean Validation.
            yield from (
                text for name, each in use.elements.items() if name != "message" for text in _texts_in(code, each)
            )
        else:
            yield from code.texts(item)


def _named_by_annotations(code: Code) -> Iterator[KeyUse]:
    wanted = (*_CONDITIONS, *_NAMING, *_SETTING)
    for node in code.annotations.bearers(wanted):
        for annotation, members in _annotations_of(code, node):
            for use in code.annotations.among(node.file, [annotation], wanted):
                way = SETS if use.name in _SETTING else use.label
                keys = filter(None, map(as_key, _keys_of(code, node, use)))
                yield from (_use(member, line, key, way) for key in keys for member, line in members)


def _keys_of(code: Code, node: Node, use: Use) -> list[str]:
    if use.name in _SETTING:
        texts = code.texts(use.first("properties", *["value"] * (use.label == "@SpringBootTest")))
        return [found[1] for text in texts for found in re.finditer(r"(?m)^\s*([\w.\[\]-]+)\s*[=:]", text)]
    if use.name in _NAMING:
        by_default = [f"{ids.qualified_name(node.id)}.{node.name}"] * (use.label == "@ConfigProperty")
        return code.texts(use.first(_NAMING[use.name])) or by_default
    prefixes = [each.strip().removesuffix(".") for each in code.texts(use.first("prefix"))] or [""]
    return [f"{prefix}.{name}".lstrip(".") for prefix in prefixes for name in code.texts(use.first("name", "value"))]


def _sites(code: Code, name: str) -> Iterator[Site]:
    classes = _CALLS[name]
    giving = [method for method, given in _GIVING.items() if given[0] in classes]

    def accepts(binding: Binding) -> bool:
        return (
            bool(giving) if binding.receiver == UNKNOWN_CLASS else code.hierarchy.is_one_of(binding.receiver, classes)
        )

    # Some of the names are common, and their classes are not.
    is_used = giving or any(code.store.files_naming_outside(simple_name(each)) for each in classes)
    for site in code.sites(name, accepts) if is_used else ():
        evaluation = code.evaluation()
        makers = (evaluation.site_of(each) for each in evaluation.leaves(site.receiver))
        if site.call.receiver != UNKNOWN_CLASS or any(each and _gives(each, giving) for each in makers):
            yield site


def _gives(site: Site, methods: list[str]) -> bool:
    return site.call.name in methods and (site.call.name != "get" or simple_name(site.call.receiver) == "Binder")


def _of_call(code: Code, site: Site) -> Iterator[KeyUse]:
    """Where the project's own method passes the key on, whoever calls that reads it."""

    def evaluate(evaluation: Evaluation, inner: Site) -> list[str]:
        return evaluation.texts(inner.argument(0))

    name = site.call.name
    for origin, texts in code.origins(site, evaluate):
        if name.startswith("resolve"):
            keys = [key for text in texts for key in keys_named_in(text)]
        else:
            keys = [f"{key}.{ALL_BELOW}" if name.startswith("bind") else key for key in map(as_key, texts) if key]
        way = SETS if name in ("setProperty", "add") else name
        yield from (_use(origin.call.source, origin.call.line, key, way) for key in keys)


def _use(member: str, line: int, key: str, way: str) -> KeyUse:
    is_vague = ANY_PART in key and not way.startswith("bind")
    return KeyUse(member, line, key, way, AMBIGUOUS if is_vague else EXTRACTED)
