"""Link MyBatis mapper methods to their statements, and Spring's XML beans to the members that they name."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache

from kg_action.frameworks.data.web_xml import DESCRIPTORS, find_in_descriptors
from kg_action.frameworks.findings import EntryPoint, Finding, Link, Outside, Unreadable
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.lookups import methods_by_name
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, INFERRED, Node
from kg_action.java.syntax.decoding import decode_source
from kg_action.project.xml_files import Element, MalformedXml, read_xml
from kg_action.settings import LIFECYCLE, MESSAGE, SCHEDULE
from kg_action.snapshot.limits import Unread
from kg_action.store.files import grouped

STATEMENT = "statement"
STATEMENTS = ("select", "insert", "update", "delete")
_TYPE_ATTRIBUTES = ("type", "ofType", "javaType", "resultType", "parameterType", "typeHandler")
# Each of these elements names a bean with `ref` and one of its methods with `method`.
_KIND_OF_ELEMENT = {"scheduled": SCHEDULE, "listener": MESSAGE}
_LIFECYCLE_ATTRIBUTES = ("init-method", "destroy-method")


class Names:
    """Find the classes and members that XML names. Many elements name the same ones, so each is looked up once."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._methods = methods_by_name(code)
        self._copies = cache(self._find_copies)
        self.classes_called = cache(lambda name: [node.id for node in code.store.named(name) if node.kind == "class"])
        self.constructors = cache(lambda cls: [each for each in code.store.members(cls) if each.kind == CONSTRUCTOR])

    def methods(self, classes: list[str], name: str | None) -> list[Node]:
        return [each for cls in classes for each in self._methods(cls, name)] if name else []

    def classes(self, binary_name: str, path: str) -> list[str]:
        """Of several copies of a class, those in the file's own module are meant."""
        name = binary_name.strip().replace("$", ".")
        copies = self._copies(name.rpartition(".")[2]) if name else {}
        return copies.get((name, self._code.module_of(path))) or copies.get((name, None), [])

    def _find_copies(self, simple_name: str) -> dict[tuple[str, str | None], list[str]]:
        """Group the classes of a simple name by their qualified name, both with their module and without."""
        classes = (node for node in self._code.store.named(simple_name) if node.is_type and not node.is_local)
        return grouped(
            ((ids.qualified_name(node.id), module), node.id)
            for node in classes
            for module in (self._code.module_of(node.file), None)
        )


def find_in_xml(code: Code, contents: Mapping[str, bytes | Unread]) -> Iterator[Finding]:
    roots = {}
    for path, content in contents.items():
        try:
            if isinstance(content, Unread):
                yield Unreadable(path, content.cause)
            elif content and (root := read_xml(decode_source(content, None).text, ("beans", "mapper", *DESCRIPTORS))):
                roots[path] = root
        except MalformedXml as error:
            yield Unreadable(path, str(error))
    names = Names(code)
    for path, root in roots.items():
        if root.name not in DESCRIPTORS:
            yield from _mapper(names, path, root) if root.name == "mapper" else _beans(names, path, root)
    descriptors = {path: root for path, root in roots.items() if root.name in DESCRIPTORS}
    yield from find_in_descriptors(code, descriptors, names.classes)


def _mapper(names: Names, path: str, mapper: Element) -> Iterator[Finding]:
    # Any statement may use the result maps and the fragments, so an edit to one counts for all.
    shared = [each.meaning() for each in mapper.children if each.name not in STATEMENTS]
    shared_digest = _digest(shared)
    interfaces = names.classes(mapper.attributes.get("namespace", ""), path)
    for element in mapper.children:
        name = element.attributes.get("id", "")
        place = place_of(path, element, STATEMENT if element.name in STATEMENTS else element.name, name)
        links = [
            Link(place.id, each.line, cls, "a type in a MyBatis mapper")
            for each in (element, *element.descendants())
            for attribute in _TYPE_ATTRIBUTES
            if attribute in each.attributes
            for cls in names.classes(each.attributes[attribute], path)
        ]
        if element.name in STATEMENTS:
            links += [
                Link(each.id, each.line, place.id, "its MyBatis statement") for each in names.methods(interfaces, name)
            ]
        if links:
            yield place._replace(digest=_digest([shared_digest, element.meaning()]))
            yield from links


def _beans(names: Names, path: str, root: Element) -> Iterator[Finding]:
    elements = list(root.descendants())
    by_name = {
        name: each
        for each in elements
        if each.name == "bean"
        for name in (each.attributes.get("id", ""), *each.attributes.get("name", "").replace(",", " ").split())
    }

    def classes_of(name: str | None) -> list[str]:
        """A bean that this file does not define is taken for a component with that default name."""
        if name in by_name:
            return names.classes(by_name[name].attributes.get("class", ""), path)
        return names.classes_called(name[0].upper() + name[1:]) if name else []

    for element in elements:
        attributes = element.attributes
        place = place_of(path, element, element.name, attributes.get("id") or attributes.get("name") or element.name)
        found: list[Finding] = []
        if element.name == "bean":
            classes = names.classes(attributes.get("class", ""), path)
            found += _of_bean(names, place, element, classes, root)
            factories = classes_of(attributes.get("factory-bean")) or classes
            found += _links(place, names.methods(factories, attributes.get("factory-method")), "factory-method")
        elif element.name in _KIND_OF_ELEMENT:
            methods = names.methods(classes_of(attributes.get("ref")), attributes.get("method"))
            rest = (f"{key}={value}" for key, value in attributes.items() if key not in ("ref", "method"))
            trigger = " ".join((f"<{element.name}>", *rest))
            found += [EntryPoint(each.id, _KIND_OF_ELEMENT[element.name], trigger, f"in {path}") for each in methods]
            found += _links(place, methods, f"<{element.name}>")
        elif element.name == "aspect":
            for advice in element.children:
                methods = names.methods(classes_of(attributes.get("ref")), advice.attributes.get("method"))
                found += _links(place._replace(line=advice.line), methods, f"<{advice.name}> advice")
        yield from [place._replace(digest=_digest(element.meaning())), *found] if found else []


def _of_bean(names: Names, place: Outside, bean: Element, classes: list[str], root: Element) -> Iterator[Finding]:
    yield from (Link(place.id, place.line, cls, "a bean's class in XML") for cls in classes)
    for attribute in _LIFECYCLE_ATTRIBUTES:
        methods = names.methods(classes, bean.attributes.get(attribute) or root.attributes.get(f"default-{attribute}"))
        yield from _links(place, methods, attribute)
        yield from (EntryPoint(each.id, LIFECYCLE, attribute, f"in {place.file}") for each in methods)
    properties = [(each.attributes.get("name", ""), each.line) for each in bean.children if each.name == "property"]
    properties += [(key[2:].removesuffix("-ref"), bean.line) for key in bean.attributes if key.startswith("p:")]
    for name, line in properties:
        setters = names.methods(classes, f"set{name[:1].upper()}{name[1:]}")
        yield from _links(place._replace(line=line), setters, "a bean's property")
    if "factory-method" not in bean.attributes:
        given = sum(each.name == "constructor-arg" for each in bean.children) + sum(
            key[:2] == "c:" for key in bean.attributes
        )
        constructors = [each for cls in classes for each in names.constructors(cls)]
        fitting = [each for each in constructors if len(each.parameters) == given]
        yield from _links(place, fitting or constructors, "a bean's constructor")


def _links(place: Outside, members: list[Node], convention: str) -> list[Link]:
    provenance = INFERRED if len(members) == 1 else AMBIGUOUS
    return [Link(place.id, place.line, each.id, f"{convention} in XML", provenance) for each in members]


def place_of(path: str, element: Element, kind: str, name: str) -> Outside:
    return Outside(
        f"file:{path.replace('#', '%23')}:{element.line}:{name.replace('#', '%23')}",
        kind,
        name,
        path,
        element.line,
        element.last_line,
    )


def _digest(meaning: object) -> str:
    return hashlib.sha1(ascii(meaning).encode()).hexdigest()[:12]
