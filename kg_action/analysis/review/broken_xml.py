"""Find the mappers' methods that lost their statement, and the XML that names a class or a method that is gone."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from kg_action.analysis.changes import REMOVED, Change
from kg_action.analysis.names import short_name
from kg_action.analysis.review.model import Broken, file_node
from kg_action.analysis.view import View
from kg_action.frameworks.data.xml_wiring import STATEMENT, STATEMENTS
from kg_action.graph import ids
from kg_action.graph.flaws import Cause
from kg_action.graph.model import METHOD, Node
from kg_action.java.syntax.decoding import decode_source
from kg_action.project.xml_files import Element, MalformedXml, read_xml
from kg_action.store.files import grouped

_HOLDING_SQL = re.compile(r"(?:org\.apache\.ibatis\.annotations\.)?(?:Select|Insert|Update|Delete|Flush)(?:Provider)?")


def without_statements(changes: Sequence[Change], *, base: View, head: View) -> Iterator[Broken]:
    """MyBatis throws when such a method is called. A mapper is an interface that had statements in the base."""
    old = _files_of_statements(base)
    methods = {each.node.id for each in changes if each.node.kind == METHOD and not each.is_in_body}
    owners = filter(base.store.declares, set(map(ids.owner_of, methods)))
    mappers = {cls: base.store.node(cls).file for cls in owners if any(map(_has_sql, base.store.members(cls)))}
    mappers |= {ids.owner_of(method): path for method, path in old.items()}
    if not mappers or head.wiring.unreadable():
        return
    own = (each for each in methods if ids.owner_of(each) in mappers)
    fresh = {each for each in own if not base.store.declares(each) or _has_sql(base.store.node(each))}
    for method in filter(head.store.declares, (old.keys() | fresh) - _files_of_statements(head).keys()):
        node = head.store.node(method)
        is_served = _has_sql(node) or not _is_closed(head, node.owner) or head.store.below(node.owner)
        if node.kind == METHOD and node.is_abstract and not is_served:
            yield Broken(node, node.line, Cause.NO_STATEMENT, mappers[node.owner].rpartition("/")[2])


def naming_the_removed(
    changes: Sequence[Change], may_be_elsewhere: Callable[[str], bool], *, base: View, head: View
) -> Iterator[Broken]:
    in_xml, elements_in = base.wiring.in_xml, cache(partial(_elements_by_value, head))
    for node in (each.node for each in changes if each.status == REMOVED):
        links = (*in_xml.links_to.get(node.id, ()), *in_xml.links_from.get(node.id, ()))
        ends = {end for link in links for end in (link.source, link.target)}
        for path in {in_xml.outside[end].file for end in ends if end in in_xml.outside}:
            if node.is_type:
                name = ids.qualified_name(node.id)
                has_copy = any(ids.qualified_name(each.id) == name for each in head.store.named(node.name))
                found = [] if has_copy or may_be_elsewhere(node.id) else elements_in(path).get(name, [])
            else:
                found = _naming_method(head, node, elements_in(path)) if _is_gone(head, node) else []
            yield from (Broken(file_node(path, e.line), e.line, Cause.MISSING, short_name(node.id)) for e in found)


def _has_sql(method: Node) -> bool:
    return any(map(_HOLDING_SQL.fullmatch, method.annotations))


def _files_of_statements(view: View) -> dict[str, str]:
    in_xml = view.wiring.in_xml
    places = (each for each in in_xml.outside.values() if each.kind == STATEMENT)
    return {link.source: place.file for place in places for link in in_xml.links_to.get(place.id, ())}


def _is_closed(view: View, cls: str) -> bool:
    """Say whether no class outside the project may give it a method."""
    return all(each.startswith("java.lang.") or view.store.declares(each) for each in view.hierarchy.ancestors_of(cls))


def _is_gone(head: View, method: Node) -> bool:
    is_known = method.kind == METHOD and head.store.declares(method.owner) and _is_closed(head, method.owner)
    return is_known and not head.hierarchy.methods(method.owner, [method.name])


def _naming_method(head: View, method: Node, elements: dict[str, list[Element]]) -> list[Element]:
    name = method.name
    spelt = name[3:4].lower() + name[4:] if name.startswith("set") else name
    naming = [each for value in dict.fromkeys((name, spelt)) for each in elements.get(value, ())]
    around = elements.get(ids.qualified_name(method.id), ())
    own = [each for each in naming if any(cls.line <= each.line <= cls.last_line for cls in around)]
    # A statement may also be run by another one, or by its name.
    is_statement = any(each.name in STATEMENTS for each in own)
    return [] if is_statement and (len(own) > 1 or head.store.strings.holding([(name, name)])) else own


def _elements_by_value(view: View, path: str) -> dict[str, list[Element]]:
    """List the elements under each value of their attributes. A nested class is spelt as in Java."""
    [content] = view.require_sources().snapshot.read_others([path])
    try:
        text = decode_source(content, None).text if isinstance(content, bytes) else ""
        root = read_xml(text, ("beans", "mapper")) if text else None
    except MalformedXml:
        return {}
    elements = (root, *root.descendants()) if root else ()
    return grouped((value.replace("$", "."), each) for each in elements for value in set(each.attributes.values()))
