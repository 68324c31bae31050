"""List who publishes the events of a type, and the listeners that receive them, also through a supertype."""

from kg_action.analysis.view import View
from kg_action.answers.answer import Row, Section, declaration_row, in_file_order
from kg_action.frameworks.findings import Listening, Publishing
from kg_action.frameworks.messaging.events import EVENTS, may_be_event, takes
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import OBJECT, split_type


def event_sections(view: View, subject: Node, kind: str) -> list[Section]:
    code, store = view.wiring.code, view.store
    if not (view.sources and subject.is_type and may_be_event(code, subject)):
        return []
    findings = view.wiring.findings_of(EVENTS)
    published = grouped(
        (each.source, each.line)
        for each in findings.of_kind(Publishing)
        if view.hierarchy.is_subtype(split_type(each.type)[0], subject.id)
    )
    listeners: dict[str, str] = {}
    for member, wanted in findings.of_kind(Listening):
        verdict = takes(code, wanted, subject.id, True)
        # A listener of everything does not make every class an event.
        if verdict and (published or (verdict != AMBIGUOUS and split_type(wanted)[0] != OBJECT)):
            listeners[member] = max(verdict, listeners.get(member, verdict))
    receiving = (declaration_row(store.node(member), provenance=verdict) for member, verdict in listeners.items())
    publishing = (Row(store.node(source), tuple(sorted(set(lines))), INFERRED) for source, lines in published.items())
    return [
        Section(kind, "Listeners that receive it", in_file_order(receiving)),
        Section(kind, "Publishes it", in_file_order(publishing)),
    ]
