"""Read XML into plain elements. Expat fetches nothing: with no handler for them, it skips outside entities and DTDs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from xml.parsers import expat

_DEEPEST = 200


@dataclass
class Element:
    """Names are without their prefixes. `content` holds the texts and the elements inside."""

    name: str
    attributes: dict[str, str]
    line: int
    content: "list[Element | str]"
    last_line: int = 0

    @property
    def children(self) -> "list[Element]":
        return [each for each in self.content if isinstance(each, Element)]

    def descendants(self) -> "Iterator[Element]":
        for child in self.children:
            yield child
            yield from child.descendants()

    def meaning(self) -> list[object]:
        """Return what the element says, without its layout, its comments and its lines."""
        inside = (each.meaning() if isinstance(each, Element) else each.split() for each in self.content)
        return [self.name, sorted(self.attributes.items()), *filter(None, inside)]


class MalformedXml(Exception):
    """The message completes "the file is ..."."""


class _OtherRoot(Exception):
    pass


def read_xml(text: str, roots: Collection[str]) -> Element | None:
    """Return the root element if it is one of these. Of any other file, only the start is read."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    open_elements = [Element("", {}, 0, [])]

    def start(name: str, attributes: dict[str, str]) -> None:
        element = Element(name.rpartition(":")[2], attributes, parser.CurrentLineNumber, [])
        if len(open_elements) == 1 and element.name not in roots:
            raise _OtherRoot
        if len(open_elements) > _DEEPEST:
            raise MalformedXml(f"nested more than {_DEEPEST} levels deep")
        open_elements[-1].content.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        open_elements.pop().last_line = parser.CurrentLineNumber

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: open_elements[-1].content.append(text)
    try:
        parser.Parse(text, True)
    except _OtherRoot:
        return None
    except expat.ExpatError as error:
        raise MalformedXml(f"malformed XML ({error})") from error
    return open_elements[0].children[0]


def find(elements: list[Element], path: str) -> list[Element]:
    for name in path.split("/"):
        elements = [child for element in elements for child in element.children if child.name == name]
    return elements


def texts(elements: list[Element], path: str) -> list[str]:
    return [own_text(element) for element in find(elements, path)]


def own_text(element: Element) -> str:
    return "".join(each for each in element.content if isinstance(each, str)).strip()
