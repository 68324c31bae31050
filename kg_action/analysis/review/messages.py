"""Find the topics and events that gained or lost a sender or a listener, and the jobs whose schedule changed."""

from collections.abc import Iterator, Mapping

from kg_action.analysis.names import plain_name
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Verb, changed
from kg_action.analysis.review.triggers import Triggers, place_of
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.findings import EntryPoint, Publishing, Sending
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.frameworks.values.texts import NO, UNKNOWN, may_equal, shown, with_defaults
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.settings import EVENT, MESSAGE, SCHEDULE
from kg_action.store.files import grouped
from kg_action.store.hierarchy import known_class, simple_name


def changed_triggers(triggers: Triggers, *, base: View, head: View) -> Iterator[Contract]:
    """Other programs may feed a topic, so they notice when it is no longer read. An event stays in the process."""
    for old, new in triggers.pairs(MESSAGE, EVENT, SCHEDULE):
        if (entry := new or old) and not (old and new and old.trigger == new.trigger):
            area, place = Area.JOB if entry.kind == SCHEDULE else Area.MESSAGE, place_of(head if new else base, entry)
            name = f"{plain_name(entry.member)} {without_defaults(entry.trigger)}"
            if old and new:
                yield changed(area, plain_name(entry.member), place, [_new_trigger(old, new)])
            else:
                verb = Verb.ADDED if new else Verb.REMOVED
                yield Contract(area, verb, name, place, breaks=not new and entry.kind == MESSAGE)


def _new_trigger(old: EntryPoint, new: EntryPoint) -> Detail:
    breaks = new.kind == MESSAGE and _is_another(old.trigger, new.trigger)
    before, after = without_defaults(old.trigger), without_defaults(new.trigger)
    if before == after:
        return Detail(Aspect.NEW_ARGUMENTS, "", after, breaks)
    return Detail(Aspect.TRIGGER, before, after, breaks)


def changed_senders(successors: Mapping[str, Node], *, base: View, head: View) -> Iterator[Contract]:
    """An event stands where its class does, and a topic at a sender."""
    for each in _differing_senders(successors, base, head):
        classes = _event_classes(base if each.verb is Verb.REMOVED else head, each.name)
        yield each._replace(name=without_defaults(each.name), place=classes[0] if len(classes) == 1 else each.place)


def _differing_senders(successors: Mapping[str, Node], base: View, head: View) -> Iterator[Contract]:
    """Where one member stops sending to a topic and starts on another, that is a rename."""
    old, new = _sent(base), _sent(head)
    fresh = grouped((senders[0].id, name) for name, senders in new.items() if name not in old)
    for name, senders in old.items():
        successor = successors.get(senders[0].id) or _as_now(head, senders[0])
        if name in new:
            known = {successors.get(each.id, each).id for each in senders}
            if added := [each for each in new[name] if each.id not in known]:
                yield changed(Area.MESSAGE, name, added[0], _as_senders(added))
        elif (names := fresh.get(successor.id)) and not _event_classes(head, name):
            renamed = names.pop(0)
            yield _renamed(name, renamed, new[renamed][0])
        elif not _may_still_send(head, successor, name):
            details = [Detail(Aspect.NO_LONGER_SENT, after=plain_name(each.id), breaks=True) for each in senders]
            place, verb = (successor, Verb.CHANGED) if head.store.declares(successor.id) else (senders[0], Verb.REMOVED)
            yield changed(Area.MESSAGE, name, place, details, verb)
    for name in (name for names in fresh.values() for name in names):
        yield Contract(Area.MESSAGE, Verb.ADDED, name, new[name][0], _as_senders(new[name]))


def _renamed(old: str, new: str, sender: Node) -> Contract:
    before, after, breaks = without_defaults(old), without_defaults(new), _is_another(old, new)
    if before == after:
        return changed(Area.MESSAGE, new, sender, [Detail(Aspect.NEW_VALUE, breaks=breaks)])
    return changed(Area.MESSAGE, new, sender, [Detail(Aspect.NAME, before, after, breaks)], Verb.RENAMED)


def _as_now(head: View, node: Node) -> Node:
    return head.store.node(node.id) if head.store.declares(node.id) else node


def _is_another(old: str, new: str) -> bool:
    """Configuration may fill a placeholder with the name that was there before."""
    return may_equal(with_defaults(old), with_defaults(new)) == NO


def _event_classes(view: View, name: str) -> list[Node]:
    return [each for each in view.store.named(name) if each.is_type]


def _may_still_send(head: View, sender: Node, name: str) -> bool:
    """It may publish an event of a subclass, or in a way that is not followed. A topic's name may now be worked out."""
    if classes := _event_classes(head, name):
        made = (each.target for each in head.store.bindings_in(sender) if ids.CONSTRUCTOR_NAME in each.target)
        return any(head.hierarchy.is_subtype(ids.owner_of(each), cls.id) for each in made for cls in classes)
    messages = head.wiring.findings_of(MESSAGES).of_kind(Sending)
    return any(each.source == sender.id and UNKNOWN in each.destination for each in messages)


def _as_senders(nodes: list[Node]) -> list[Detail]:
    return list(dict.fromkeys(Detail(Aspect.SENDER, after=plain_name(each.id)) for each in nodes))


def _sent(view: View) -> dict[str, list[Node]]:
    """List the senders outside the tests of each event and topic whose name is known."""
    events = view.wiring.findings_of(EVENTS).of_kind(Publishing)
    found = [(simple_name(each.type), each) for each in events if known_class(each.type)]
    messages = view.wiring.findings_of(MESSAGES).of_kind(Sending)
    found += [
        (f"{each.broker} {shown(each.destination)}", each) for each in messages if UNKNOWN not in each.destination
    ]
    senders = ((name, view.store.node(each.source)._replace(line=each.line)) for name, each in found)
    return grouped((name, node) for name, node in senders if not view.is_test(node.file))
