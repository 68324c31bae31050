"""Find the topics and events that gained or lost a sender or a listener, and the jobs whose schedule changed."""

from collections.abc import Iterator, Mapping

from kg_action.analysis.names import plain_name
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Verb, changed, file_node
from kg_action.analysis.review.triggers import Triggers, place_of
from kg_action.analysis.view import View
from kg_action.frameworks.findings import Publishing, Sending
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph.model import Node
from kg_action.settings import EVENT, MESSAGE, SCHEDULE
from kg_action.store.files import grouped
from kg_action.store.hierarchy import known_class, simple_name

_SCHEMAS = (".proto", ".avsc", ".avdl", ".graphql", ".graphqls", ".thrift", ".wsdl")


def changed_triggers(triggers: Triggers, *, base: View, head: View) -> Iterator[Contract]:
    """Other programs may feed a topic, so they notice when it is no longer read. An event stays in the process."""
    for old, new in triggers.pairs(MESSAGE, EVENT, SCHEDULE):
        if (entry := new or old) and not (old and new and old.trigger == new.trigger):
            area, place = Area.JOB if entry.kind == SCHEDULE else Area.MESSAGE, place_of(head if new else base, entry)
            name = f"{plain_name(entry.member)} {entry.trigger}"
            if old and new:
                detail = Detail(Aspect.TRIGGER, old.trigger, new.trigger, entry.kind == MESSAGE)
                yield changed(area, plain_name(entry.member), place, [detail])
            else:
                verb = Verb.ADDED if new else Verb.REMOVED
                yield Contract(area, verb, name, place, breaks=not new and entry.kind == MESSAGE)


def changed_senders(successors: Mapping[str, Node], *, base: View, head: View) -> Iterator[Contract]:
    """Where one member stops sending to a topic and starts on another, that is a rename."""
    old, new = _sent(base), _sent(head)
    fresh = grouped((senders[0].id, name) for name, senders in new.items() if name not in old)
    for name, senders in old.items():
        successor = successors.get(senders[0].id, senders[0])
        if name in new:
            known = {successors.get(each.id, each).id for each in senders}
            if added := [each for each in new[name] if each.id not in known]:
                yield changed(Area.MESSAGE, name, added[0], _as_senders(added))
        elif names := fresh.get(successor.id):
            renamed = names.pop(0)
            detail = Detail(Aspect.NAME, name, renamed, breaks=True)
            yield changed(Area.MESSAGE, renamed, new[renamed][0], [detail], Verb.RENAMED)
        else:
            details = [Detail(Aspect.SENDER, before=plain_name(each.id)) for each in senders]
            yield Contract(Area.MESSAGE, Verb.REMOVED, name, senders[0], details, breaks=True)
    for name in (name for names in fresh.values() for name in names):
        yield Contract(Area.MESSAGE, Verb.ADDED, name, new[name][0], _as_senders(new[name]))


def changed_schemas(files: Mapping[str, Verb]) -> Iterator[Contract]:
    """These are only named, since nothing reads them."""
    for path, verb in files.items():
        if path.endswith(_SCHEMAS):
            yield Contract(Area.MESSAGE, verb, path.rpartition("/")[2], file_node(path))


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
