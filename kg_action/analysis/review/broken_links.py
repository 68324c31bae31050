"""Find what compiles, but has lost its other end: a mapper's statement, a listener's senders, or a request's route."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kg_action.analysis.changes import ADDED, REMOVED, Change
from kg_action.analysis.names import short_name
from kg_action.analysis.review.model import Broken, file_node
from kg_action.analysis.review.triggers import Triggers
from kg_action.analysis.view import View
from kg_action.frameworks.data.xml_wiring import STATEMENT
from kg_action.frameworks.findings import EntryPoint, Link, Listening, Outside, Sending
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.graph import ids
from kg_action.graph.flaws import Cause
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, METHOD, Node
from kg_action.java.syntax.decoding import decode_source
from kg_action.project.xml_files import Element, MalformedXml, read_xml
from kg_action.settings import EVENT, HTTP, MESSAGE
from kg_action.store.hierarchy import known_class

_REQUESTING = re.compile("a request for |the route of ")


def without_statements(changes: Sequence[Change], *, base: View, head: View) -> Iterator[Broken]:
    """MyBatis throws when such a method is called. A mapper is an interface that had statements in the base."""
    if not changes and base.wiring.xml_digest == head.wiring.xml_digest:
        return
    old, new = _statements(base), _statements(head)
    mappers = {ids.owner_of(method): place.file for method, place in old.items()}
    fresh = [each.node.id for each in changes if each.status == ADDED and each.node.owner in mappers]
    for method in (
        each for each in (*(old.keys() - new.keys()), *fresh) if each not in new and head.store.declares(each)
    ):
        node = head.store.node(method)
        has_library = any(
            not each.startswith("java.") and not head.store.declares(each)
            for each in head.hierarchy.ancestors_of(node.owner)
        )
        is_annotated = any(
            re.fullmatch("(?:Select|Insert|Update|Delete|Flush).*", ids.type_name(each)) for each in node.annotations
        )
        is_served = has_library or is_annotated or head.store.below(node.owner) or head.wiring.unreadable()
        if node.kind == METHOD and node.is_abstract and not is_served:
            yield Broken(node, node.line, Cause.NO_STATEMENT, mappers[node.owner].rpartition("/")[2])


def naming_the_removed(changes: Sequence[Change], *, base: View, head: View) -> Iterator[Broken]:
    """Find the elements of XML that still name a class or a method that is gone."""
    removed = {each.node.id: each.node for each in changes if each.status == REMOVED and each.node.kind != CONSTRUCTOR}
    in_xml, seen = base.wiring.in_xml, set[tuple[str, int]]()
    for node in (each for each in removed.values() if not each.implicit or each.kind == METHOD):
        links = (*in_xml.links_to.get(node.id, ()), *in_xml.links_from.get(node.id, ()))
        places = (in_xml.outside.get(end) for link in links for end in (link.source, link.target))
        for place in filter(None, places) if _is_surely_gone(head, node) and node.owner not in removed else ():
            for element in _still_naming(head, place, node):
                if (place.file, element.line) not in seen:
                    seen.add((place.file, element.line))
                    yield Broken(file_node(place.file, element.line), element.line, Cause.MISSING, short_name(node.id))


def without_senders(triggers: Triggers, *, base: View, head: View) -> Iterator[Broken]:
    """Another program may feed a topic, so a listener of one counts only while its sender sends elsewhere."""
    for old, new in triggers.pairs(EVENT, MESSAGE):
        if not (old and new) or new.has_unseen_senders or not (before := _senders(base, old)) or _senders(head, new):
            continue
        node = head.store.node(new.member)
        if head.wiring.doubts(node, outward=False):
            continue
        if _is_never_made(head, new) if new.kind == EVENT else any(_still_sends(head, each) for each in before):
            yield Broken(node, node.line, Cause.NO_SENDER, new.trigger)


def without_routes(changes: Sequence[Change], triggers: Triggers, *, base: View, head: View) -> Iterator[Broken]:
    """Find the requests that were left as they were, in a client or a test, and that no route serves any more."""
    edited = {each.node.id for each in changes}
    for old, new in triggers.pairs(HTTP):
        if old is None or (new and new.trigger == old.trigger):
            continue
        handler = base.store.node(old.member)
        for link in {*base.wiring.links_to(handler), *base.wiring.requests_to(handler)}:
            # A handler may have several routes. The link of a declared client does not say which it is for.
            is_its_own = link.convention.endswith(old.trigger) or len(base.wiring.entry_points_of(handler)) == 1
            if (
                link.provenance == AMBIGUOUS
                or not is_its_own
                or not _REQUESTING.search(link.convention)
                or link.source in edited
            ):
                continue
            if head.store.declares(link.source) and not ids.is_place(link.source):
                sender = head.store.node(link.source)
                line = link.line + sender.line - base.store.node(link.source).line
                reads_edited = any(each.target in edited for each in head.store.bindings_in(sender))
                if not reads_edited and not any(each.line == line for each in head.wiring.requests_from(sender)):
                    yield Broken(sender, line, Cause.NO_ROUTE, old.trigger)


def _statements(view: View) -> Mapping[str, Outside]:
    in_xml = view.wiring.in_xml
    places = (each for each in in_xml.outside.values() if each.kind == STATEMENT)
    return {link.source: place for place in places for link in in_xml.links_to.get(place.id, ())}


def _is_surely_gone(head: View, node: Node) -> bool:
    """A supertype may have a method of that name, and a class may now be in another language."""
    store = head.store
    if node.is_type:
        return not any(ids.qualified_name(each.id) == ids.qualified_name(node.id) for each in store.named(node.name))
    ancestors = head.hierarchy.ancestors_of(node.owner)
    is_closed = all(each.startswith("java.lang.") or store.declares(each) for each in ancestors)
    return store.declares(node.owner) and is_closed and not head.hierarchy.methods(node.owner, [node.name])


def _still_naming(head: View, place: Outside, node: Node) -> Iterator[Element]:
    [content] = head.require_sources().snapshot.read_others([place.file])
    sources = head.require_sources()
    if not isinstance(content, bytes) or not content or sources.in_other_code.holding([(node.name, node.name)]):
        return
    try:
        root = read_xml(decode_source(content, None).text, ("beans", "mapper", "web-app"))
    except MalformedXml:
        return
    cls = ids.qualified_name(node.id)
    for element in (root, *root.descendants()) if root else ():
        said = {value.replace("$", ".") for value in element.attributes.values()}
        if node.is_type and cls in said:
            yield element
        elif not node.is_type and cls in said:
            # A statement may also be run by its name, or by another statement.
            is_statement = place.kind == STATEMENT
            names = {node.name, node.name[3:4].lower() + node.name[4:]} if node.name.startswith("set") else {node.name}
            inner = [
                each for each in (element, *element.descendants()) if not names.isdisjoint(each.attributes.values())
            ]
            is_used = is_statement and (len(inner) > 1 or head.store.strings.holding([(node.name, node.name)]))
            yield from [] if is_used else inner[:1]


def _senders(view: View, entry: EntryPoint) -> list[Link]:
    links = view.wiring.links_to(view.store.node(entry.member))
    return [each for each in links if not view.is_test(view.wiring.node(each.source).file)]


def _is_never_made(head: View, entry: EntryPoint) -> bool:
    """A library may publish its own events, and whoever is given an object may publish that."""
    store, heard = head.store, head.wiring.findings_of(EVENTS).of_kind(Listening)
    classes = [known_class(each.type) for each in heard if each.member == entry.member]
    if not classes or not all(map(store.declares, classes)):
        return False
    below = (each for cls in classes for each in head.hierarchy.at_or_below(cls))
    makers = (each for cls in below for each in store.members(cls) if each.kind == CONSTRUCTOR)
    callers = (store.node(edge.source) for each in makers for edge in store.calls_to(each.id))
    is_made = any(
        not head.is_test(each.file)
        and not (each.kind == CONSTRUCTOR and head.hierarchy.is_one_of(each.owner, tuple(classes)))
        for each in callers
    )
    return not is_made and not head.require_sources().in_other_code.holding(
        [(name, name) for name in map(ids.type_name, classes)]
    )


def _still_sends(head: View, link: Link) -> bool:
    return any(each.source == link.source for each in head.wiring.findings_of(MESSAGES).of_kind(Sending))
