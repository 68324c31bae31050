"""Find what compiles, but has lost its other end: a listener's senders, or a request's route."""

import re
from collections.abc import Iterator, Sequence

from kg_action.analysis.changes import Change
from kg_action.analysis.review.model import Broken
from kg_action.analysis.review.triggers import Triggers
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint, Link, Listening, Sending
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.graph import ids
from kg_action.graph.flaws import Cause
from kg_action.graph.model import AMBIGUOUS, CALLS, CONSTRUCTOR
from kg_action.settings import EVENT, HTTP, MESSAGE
from kg_action.store.hierarchy import known_class

_REQUESTING = re.compile("a request for |the route of ")


def without_senders(triggers: Triggers, *, base: View, head: View) -> Iterator[Broken]:
    """Another program may feed a topic, so a listener of one counts only while its sender sends elsewhere."""
    for old, new in triggers.pairs(EVENT, MESSAGE):
        if not (old and new) or new.has_unseen_senders or not (before := _senders(base, old)) or _senders(head, new):
            continue
        node = head.store.node(new.member)
        is_cut_off = _is_never_made(head, new) if new.kind == EVENT else not before.isdisjoint(_all_senders(head))
        if is_cut_off and not head.wiring.doubts(node, outward=False):
            yield Broken(node, node.line, Cause.NO_SENDER, new.trigger)


def without_routes(changes: Sequence[Change], triggers: Triggers, *, base: View, head: View) -> Iterator[Broken]:
    """Find the requests that were left as they were, in a client or a test, and that no route serves any more."""
    edited = {each.node.id for each in changes}
    for old in (old for old, _ in triggers.differing if old and old.kind == HTTP):
        for link in _requests_for(base, old):
            if link.source not in edited and head.store.declares(link.source):
                sender = head.store.node(link.source)
                line = link.line + sender.line - base.store.node(link.source).line
                reads_edited = any(each.target in edited for each in head.store.bindings_in(sender))
                if not reads_edited and not any(each.line == line for each in head.wiring.requests_from(sender)):
                    yield Broken(sender, line, Cause.NO_ROUTE, old.trigger)


def _requests_for(view: View, route: EntryPoint) -> Iterator[Link]:
    """A handler may have several routes, and the link of a declared client does not say which it is for."""
    handler = view.store.node(route.member)
    is_only = len(view.wiring.entry_points_of(handler)) == 1
    for link in (*view.wiring.links_to(handler), *view.wiring.requests_to(handler)):
        is_its_own = is_only or link.convention.endswith(route.trigger)
        if link.provenance != AMBIGUOUS and _REQUESTING.search(link.convention) and is_its_own:
            # A service seldom calls itself, so a client beside the handler may be for another with the same path.
            path, module_of = view.store.node(link.source).file, view.wiring.code.module_of
            yield from [link] * (view.is_test(path) or module_of(path) != module_of(handler.file))


def _senders(view: View, entry: EntryPoint) -> set[str]:
    links = view.wiring.links_to(view.store.node(entry.member))
    return {each.source for each in links if not view.is_test(view.wiring.node(each.source).file)}


def _all_senders(view: View) -> Iterator[str]:
    return (each.source for each in view.wiring.findings_of(MESSAGES).of_kind(Sending))


def _is_never_made(head: View, entry: EntryPoint) -> bool:
    """A library may publish its own events, and whoever is given an object may publish that."""
    store, heard = head.store, head.wiring.findings_of(EVENTS).of_kind(Listening)
    classes = [known_class(each.type) for each in heard if each.member == entry.member]
    if not classes or not all(map(store.declares, classes)):
        return False
    below = {each for cls in classes for each in head.hierarchy.at_or_below(cls)}
    constructors = {each.id for cls in below for each in store.members(cls) if each.kind == CONSTRUCTOR}
    calls = (places for each in constructors for _, places in store.references_to(each, CALLS))
    makers = {source for places in calls for source, _ in places} - constructors
    names = [(name, name) for name in map(ids.type_name, below)]
    in_other_code = head.require_sources().in_other_code.holding(names)
    return not in_other_code and all(head.is_test(store.node(each).file) for each in makers)
