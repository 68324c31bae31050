"""Put together the SQL of the statements in MyBatis's XML, with the fragments that they include."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from kg_action.frameworks.data.xml_wiring import STATEMENT, STATEMENTS, place_of
from kg_action.frameworks.findings import Outside
from kg_action.java.syntax.decoding import decode_source
from kg_action.project.xml_files import Element, MalformedXml, read_xml
from kg_action.snapshot.limits import Unread

_MOST_INCLUDES = 200  # Fragments that each include the next one twice would otherwise take for ever.
_DEEPEST = 100


class MappedStatement(NamedTuple):
    namespace: str
    place: Outside
    texts: list[str]


def mapped_statements(contents: Mapping[str, bytes | Unread]) -> Iterator[MappedStatement]:
    mappers = {}
    for path, content in contents.items():
        # The family that links the XML reports what cannot be read.
        with suppress(MalformedXml):
            if isinstance(content, bytes) and (root := read_xml(decode_source(content, None).text, ("mapper",))):
                mappers[path] = root.attributes.get("namespace", "").strip(), root
    elements = {
        (_kind(each), f"{namespace}.{each.attributes.get('id')}"): (namespace, each)
        for namespace, root in mappers.values()
        for each in root.children
    }
    for path, (namespace, root) in mappers.items():
        for element in root.children:
            if element.name in STATEMENTS:
                place = place_of(path, element, STATEMENT, element.attributes.get("id", ""))
                yield MappedStatement(namespace, place, _Statement(elements).texts(namespace, element))


def _kind(element: Element) -> str:
    return STATEMENT if element.name in STATEMENTS else element.name


class _Statement:
    def __init__(self, elements: Mapping[tuple[str, str], tuple[str, Element]]) -> None:
        self._elements = elements
        self._includes = 0

    def texts(self, namespace: str, statement: Element) -> list[str]:
        """A statement also runs its `selectKey`, and the nested selects of its result map."""
        texts, waiting, seen = [], [(namespace, statement)], {id(statement)}
        for space, element in waiting:
            if element.name != "resultMap":
                texts.append(self._text(space, element, {}, 0))
            for each in (element, *element.descendants()):
                further = [(space, each)] if each.name == "selectKey" else []
                for attribute, kind in (("resultMap", "resultMap"), ("extends", "resultMap"), ("select", STATEMENT)):
                    further += self._named(kind, space, each.attributes.get(attribute, ""))
                waiting += [other for other in further if id(other[1]) not in seen]
                seen.update(id(other) for _, other in further)
        return texts

    def _named(self, kind: str, namespace: str, name: str) -> list[tuple[str, Element]]:
        found = self._elements.get((kind, f"{namespace}.{name}")) or self._elements.get((kind, name))
        return [found] if found else []

    def _text(self, namespace: str, element: Element, properties: Mapping[str, str], depth: int) -> str:
        keyword = element.name if element.name in ("where", "set") else ""
        pieces = [keyword, element.attributes.get("prefix", ""), element.attributes.get("open", "")]
        for each in element.content if depth < _DEEPEST else ():
            if isinstance(each, str):
                pieces.append(_filled(each, properties))
            elif each.name == "include" and self._includes < _MOST_INCLUDES:
                self._includes += 1
                given = {one.attributes.get("name", ""): one.attributes.get("value", "") for one in each.children}
                inner = {**properties, **{name: _filled(value, properties) for name, value in given.items()}}
                fragments = self._named("sql", namespace, _filled(each.attributes.get("refid", ""), properties))
                pieces += [self._text(*fragment, inner, depth + 1) for fragment in fragments]
            elif each.name == "choose" and " ".join(pieces).lower().split()[-1:] in (["from"], ["join"]):
                pieces.append(" join ".join(self._text(namespace, one, properties, depth + 1) for one in each.children))
            elif each.name != "selectKey":
                is_repeated = each.name == "foreach" and each.attributes.get("separator") == ";"
                pieces += [";" * is_repeated, self._text(namespace, each, properties, depth + 1)]
        return " ".join([*pieces, element.attributes.get("close", ""), element.attributes.get("suffix", "")])


def _filled(text: str, properties: Mapping[str, str]) -> str:
    for name, value in properties.items():
        text = text.replace(f"${{{name}}}", value) if "${" not in value else text
    return text
