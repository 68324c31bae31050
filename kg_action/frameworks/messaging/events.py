"""Link each published event to the listeners that take its type."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import entry_point
from kg_action.frameworks.findings import Doubt, Family, Finding, Gap, Link
from kg_action.frameworks.values.classes import simple_name
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, class_named
from kg_action.frameworks.web.jax_rs import in_jakarta
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.graph.paths import is_test_path, is_visible_from
from kg_action.graph.references import UNKNOWN_CLASS, Binding
from kg_action.settings import EVENT
from kg_action.store.receivers import OBJECT, split_type
from kg_action.wording import listed


class _Bus(NamedTuple):
    """A listener bears one of the annotations, itself or on a parameter. It gets what the methods are given."""

    annotations: tuple[str, ...]
    methods: tuple[str, ...]
    receivers: tuple[str, ...]  # With none, the methods' names are enough.


_SPRING = _Bus(
    (
        "org.springframework.context.event.EventListener",
        "org.springframework.transaction.event.TransactionalEventListener",
        "org.springframework.modulith.events.ApplicationModuleListener",
    ),
    ("publishEvent", "multicastEvent", "registerEvent", "andEvent"),
    (),
)
_BUSES = (
    _SPRING,
    _Bus(
        in_jakarta("enterprise.event.Observes", "enterprise.event.ObservesAsync"),
        ("fire", "fireAsync"),
        in_jakarta("enterprise.event.Event"),
    ),
    _Bus(
        ("com.google.common.eventbus.Subscribe",),
        ("post",),
        ("com.google.common.eventbus.EventBus", "com.google.common.eventbus.AsyncEventBus"),
    ),
)
_APPLICATION_LISTENERS = (
    "org.springframework.context.ApplicationListener",
    "org.springframework.context.event.SmartApplicationListener",
    "org.springframework.context.event.GenericApplicationListener",
)
_ON_EVENT = "onApplicationEvent"
_ANY_EVENT = ("", UNKNOWN_CLASS, OBJECT)
_WIDE_EVENTS = ("ApplicationEvent", "EventObject")


class _Listener(NamedTuple):
    method: Node
    annotation: str  # This is empty for an ApplicationListener.
    types: list[str]

    @property
    def label(self) -> str:
        return f"@{simple_name(self.annotation)}" if self.annotation else "ApplicationListener"


class _Event(NamedTuple):
    source: str
    line: int
    type: str
    is_exact: bool  # The object is of that very class, and of none below it.


def _find(code: Code) -> Iterator[Finding]:
    for bus in _BUSES:
        listeners = [*_annotated_listeners(code, bus), *(_implemented_listeners(code) if bus is _SPRING else ())]
        events = [*_published(code, bus), *(_returned(code, listeners) if bus is _SPRING else ())] if listeners else []
        for listener in listeners:
            names = ", ".join(dict.fromkeys(map(simple_name, listener.types)))
            yield entry_point(code, listener.method, EVENT, f"{listener.label} {names}".rstrip(), listener.annotation)
            yield from _links(code, listener, events)
    lambdas = code.index.functions_implementing(_APPLICATION_LISTENERS[0])
    if places := sorted(f"{code.index.node(each.source).file}:{each.first_line}" for each in lambdas):
        yield Gap(EVENT, f"Lambdas that are an ApplicationListener are not listed: {listed(places)}.")


def _links(code: Code, listener: _Listener, events: list[_Event]) -> Iterator[Finding]:
    unknown = []
    for event in events:
        path = code.index.node(event.source).file
        if not is_visible_from(path, listener.method.file):
            continue
        if verdicts := [verdict for wanted in listener.types if (verdict := _takes(code, wanted, event))]:
            convention = f"an event of its type, for {listener.label}"
            yield Link(event.source, event.line, listener.method.id, convention, max(verdicts))
        elif event.type in _ANY_EVENT and is_test_path(path) == is_test_path(listener.method.file):
            unknown.append(f"{path}:{event.line}")
    if unknown:
        yield Doubt(
            listener.method.id, f"Events of unknown type may run it too, published at {listed(sorted(unknown))}."
        )


def _takes(code: Code, wanted: str, event: _Event) -> str | None:
    """Return the provenance with which a listener of the wanted type gets the event, if it may."""
    receivers = code.classes.receivers
    (wanted_class, wanted_arguments), (cls, arguments) = split_type(wanted), split_type(event.type)
    if wanted_class == OBJECT:
        return INFERRED
    if event.type in _ANY_EVENT:
        return None
    if cls == wanted_class:
        return None if any(map(receivers.are_distinct, wanted_arguments, arguments)) else INFERRED
    if _is_below(code, cls, wanted_class):
        return INFERRED if not receivers.is_subtype(cls, wanted_class) or receivers.may_be(wanted, cls) else None
    # Which of a library's classes extend each other is unknown, apart from the root of all events.
    ancestors = receivers.ancestors_of(cls)
    if simple_name(wanted) in _WIDE_EVENTS and not all(
        each.startswith("java.") or code.index.declares(each) for each in ancestors
    ):
        return AMBIGUOUS
    return AMBIGUOUS if not event.is_exact and _is_below(code, wanted_class, cls) else None


def _is_below(code: Code, cls: str, above: str) -> bool:
    if code.index.declares(above):
        return code.classes.receivers.is_subtype(cls, above)
    return code.classes.is_one_of(cls, (above,)) or (
        "." not in above and above in map(simple_name, code.classes.receivers.ancestors_of(cls))
    )


def _annotated_listeners(code: Code, bus: _Bus) -> Iterator[_Listener]:
    for method in code.annotated_methods(bus.annotations):
        parameters = code.descriptions.declaration(method.id).parameters
        for use in code.annotations.nearest(code.declarations_of(method), bus.annotations)[:1]:
            named = [class_named(each.value) for each in code.leaves(use.first("classes", "value"))]
            taken = [_payload(parameter.type) for parameter in parameters[:1]]
            yield _Listener(method, use.name, [each for each in named if each] or taken)
        for parameter in parameters:
            for use in code.annotations.among(method.file, parameter.annotations, bus.annotations):
                yield _Listener(method, use.name, [parameter.type])


def _implemented_listeners(code: Code) -> Iterator[_Listener]:
    for method in code.overrides(_APPLICATION_LISTENERS, _ON_EVENT, 1):
        # A generic base class takes whatever its subclasses put for the type argument.
        classes = [cls for cls in code.classes.at_or_below(ids.owner_of(method.id)) if not code.is_abstract(cls)]
        views = (split_type(view) for cls in classes for view in code.index.views_of(cls))
        given = [each for cls, arguments in views if simple_name(cls) == "ApplicationListener" for each in arguments]
        declared = code.descriptions.declaration(method.id).parameters[0].type
        types = [declared if each.startswith(UNKNOWN_CLASS) else each for each in given] or [declared]
        yield _Listener(method, "", sorted(set(map(_payload, types))))


def _payload(spelt: str) -> str:
    cls, arguments = split_type(spelt)
    return (
        arguments[0].removeprefix("? extends ")
        if simple_name(cls) == "PayloadApplicationEvent" and arguments
        else spelt
    )


def _published(code: Code, bus: _Bus) -> Iterator[_Event]:
    def accepts(binding: Binding) -> bool:
        if bus.receivers:
            return code.classes.is_one_of(binding.receiver, bus.receivers)
        # The project's own method of that name is followed only if it passes the event on.
        is_own = code.index.declares(binding.target)
        return not is_own or binding.target.startswith("org.springframework.")

    for site in (site for name in bus.methods for site in code.sites(name, accepts)):
        for origin, types in code.origins(site, _types_given):
            yield from (_Event(origin.call.source, origin.call.line, *each) for each in types)


def _types_given(evaluation: Evaluation, site: Site) -> set[tuple[str, bool]]:
    types = set()
    for leaf in evaluation.leaves(site.argument(0)):
        made = evaluation.site_of(leaf)
        if made and made.call.name == ids.CONSTRUCTOR_NAME:
            types.add((made.call.receiver, True))
        else:
            types.add((leaf.type, False))
    return types


def _returned(code: Code, listeners: list[_Listener]) -> Iterator[_Event]:
    """Spring publishes what an annotated listener returns, or each element of it."""
    for method in (each.method for each in listeners if each.annotation):
        returned = code.descriptions.declaration(method.id).type.removesuffix("[]")
        cls, arguments = split_type(returned)
        if cls != "void":
            is_container = cls.startswith("java.") and len(arguments) == 1
            yield _Event(
                method.id, method.line, arguments[0].removeprefix("? extends ") if is_container else returned, False
            )


EVENTS = Family("events", _find, tuple(each for bus in _BUSES for each in bus.annotations), (_ON_EVENT,))
