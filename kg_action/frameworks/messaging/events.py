"""Link each published event to the listeners that take its type."""

import itertools
import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from kg_action.frameworks.container.beans import Beans
from kg_action.frameworks.findings import Family, Finding, Gap, Link, LinkDoubt, Listening, Publishing
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.elements import elements_given
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term, class_named
from kg_action.frameworks.values.scopes import Scopes, folder_of_test
from kg_action.frameworks.values.texts import ANY_WORDS, UNKNOWN, TextIndex, Words
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.graph.references import UNKNOWN_CLASS, Binding
from kg_action.settings import EVENT
from kg_action.store.files import grouped
from kg_action.store.hierarchy import OBJECT, UPPER_BOUND, known_class, simple_name, split_type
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
    heirs: Mapping[str, list[str]] = {}  # Where subclasses share the method, each type has those that take it.

    @property
    def label(self) -> str:
        return f"@{simple_name(self.annotation)}" if self.annotation else "ApplicationListener"


class _Event(NamedTuple):
    source: str
    line: int
    type: str
    is_exact: bool  # The object is of that very class, and of none below it.


def _find(code: Code) -> Iterator[Finding]:
    beans = Beans(code)
    for bus in _BUSES:
        listeners = [*_annotated_listeners(code, bus), *(_implemented_listeners(code) if bus is _SPRING else ())]
        events = [*_published(code, bus), *(_returned(code, listeners) if bus is _SPRING else ())]
        for listener in listeners:
            names = ", ".join(dict.fromkeys(map(simple_name, listener.types)))
            yield beans.entry_point(listener.method, EVENT, f"{listener.label} {names}".rstrip(), listener.annotation)
            yield from (Listening(listener.method.id, each) for each in listener.types)
        yield from (Publishing(*each[:3]) for each in events)
        yield from _links(code, listeners, events)
        yield from _doubts(code, listeners, events)
    lambdas = code.store.functions_implementing(_APPLICATION_LISTENERS[0])
    if places := sorted(f"{code.store.node(each.source).file}:{each.first_line}" for each in lambdas):
        yield Gap(EVENT, f"Lambdas that are an ApplicationListener are not listed: {listed(places)}.")


def may_be_event(code: Code, cls: Node) -> bool:
    """Every question about a type asks this, so it reads no file but those of the type and its supertypes."""
    store = code.store
    ancestors = [each for each in code.hierarchy.ancestors_of(cls.id) if not each.startswith("java.")]
    if any(simple_name(each).endswith("Event") for each in ancestors):
        return True
    marks = (*(each for bus in _BUSES for each in bus.annotations), *_APPLICATION_LISTENERS)
    listening = {path for each in marks for path in store.files_naming_outside(simple_name(each))}
    return any(not listening.isdisjoint(store.files_referring_to(each)) for each in ancestors if listening)


def _links(code: Code, listeners: list[_Listener], events: list[_Event]) -> Iterator[Link]:
    scopes = Scopes(code, ((each.method.file, each) for each in listeners), partial(_Listeners, code))
    for source, line, spelt, is_exact in events:
        for scope in scopes.seen_from(code.store.node(source).file):
            yield from (each._replace(source=source, line=line) for each in scope.taking(spelt, is_exact))


def _doubts(code: Code, listeners: list[_Listener], events: list[_Event]) -> Iterator[LinkDoubt]:
    """An event of unknown type is a doubt for every listener on its own side, which is the application or the tests."""
    unknown = ((code.store.node(each.source).file, each.line) for each in events if each.type in _ANY_EVENT)
    scopes = Scopes(code, ((path, f"{path}:{line}") for path, line in unknown), list)
    choosy = (each.method for each in listeners if all(split_type(wanted)[0] != OBJECT for wanted in each.types))
    for methods in grouped((folder_of_test(code, each.file), each) for each in choosy).values():
        path = methods[0].file
        groups = scopes.seeing(path) if code.is_test(path) else scopes.seen_from(path)
        if places := listed(sorted(itertools.chain(*groups))):
            sentence = f"Events of unknown type may run it too, published at {places}."
            yield from (LinkDoubt(each.id, sentence) for each in methods)


class _Listeners:
    """Find the listeners of an event by the classes that they take, and then by the type arguments."""

    def __init__(self, code: Code, listeners: list[_Listener]) -> None:
        self._code = code
        self._listeners = listeners
        taken = [(*split_type(wanted), number) for number, each in enumerate(listeners) for wanted in each.types]
        by_class = grouped((cls, (self._wanted(arguments), number)) for cls, arguments, number in taken)
        self._by_class = {cls: TextIndex(entries) for cls, entries in by_class.items()}
        self._arguments = {word for entries in by_class.values() for key, _ in entries for word in key}
        self._classes_named = grouped((self._name(cls), cls) for cls in by_class)
        self._classes_below = grouped((name, cls) for cls in by_class for name in self._names_above(cls))
        self._wide = [cls for cls in by_class if simple_name(cls) in _WIDE_EVENTS]
        self.taking = cache(self._taking)

    def _taking(self, spelt: str, is_exact: bool) -> list[Link]:
        """Return the links from an event of this type, without their source."""
        code, cls = self._code, split_type(spelt)[0]
        classes = {OBJECT} & self._by_class.keys()
        if spelt not in _ANY_EVENT:
            classes.update(each for name in self._names_above(cls) for each in self._classes_named.get(name, ()))
            classes.update(() if is_exact else self._classes_below.get(self._name(cls), ()))
            classes.update(self._wide if _is_below_a_library(code, cls) else ())
        found = []
        for number in {number for each in classes for number in self._by_class[each].find(*self._given(spelt, each))}:
            listener = self._listeners[number]
            if verdicts := [verdict for wanted in listener.types if (verdict := takes(code, wanted, spelt, is_exact))]:
                link = Link("", 0, listener.method.id, f"an event of its type, for {listener.label}", max(verdicts))
                missed = (own for wanted, own in listener.heirs.items() if not takes(code, wanted, spelt, is_exact))
                found.append(link._replace(spares=tuple(sorted(itertools.chain(*missed)))))
        return found

    def _name(self, cls: str) -> str:
        """A library's class may be spelt in several ways, which share the simple name."""
        return cls if self._code.store.declares(cls) else simple_name(cls)

    def _names_above(self, cls: str) -> set[str]:
        ancestors = self._code.hierarchy.ancestors_of(cls)
        return {name for each in ancestors for name in (each, simple_name(each), simple_name(ids.qualified_name(each)))}

    def _wanted(self, arguments: tuple[str, ...]) -> Words:
        words = []
        for argument in arguments:
            cls = self._comparable(argument.removeprefix(UPPER_BOUND))
            if argument.startswith(UPPER_BOUND):
                cls = UPPER_BOUND + cls if self._code.store.declares(cls) else UNKNOWN
            words.append(cls)
        return *words, ANY_WORDS

    def _given(self, spelt: str, wanted_class: str) -> list[Words]:
        """Return the keys for the type arguments that an event has when it is seen as one of the wanted class."""
        code, (cls, arguments) = self._code, split_type(spelt)
        receivers = code.hierarchy
        if cls != wanted_class:
            is_compared = "@" not in cls and known_class(wanted_class) and receivers.is_subtype(cls, wanted_class)
            views = map(split_type, code.store.views_of(cls) if is_compared else ())
            arguments = next((own for ancestor, own in views if ancestor == wanted_class), ())
        choices = [
            [each, *self._arguments.intersection(UPPER_BOUND + above for above in receivers.ancestors_of(each))]
            for each in map(self._comparable, arguments)
        ]
        return [(*words, ANY_WORDS) for words in itertools.product(*choices)]

    def _comparable(self, argument: str) -> str:
        """Only the project's classes and the JDK's can tell two type arguments apart."""
        cls = split_type(argument)[0]
        return cls if "@" not in cls and (cls.startswith("java.") or self._code.store.declares(cls)) else UNKNOWN


def takes(code: Code, wanted: str, given: str, is_exact: bool) -> str | None:
    """Return the provenance with which a listener of the wanted type gets an event of the given one, if it may."""
    receivers = code.hierarchy
    (wanted_class, wanted_arguments), (cls, arguments) = split_type(wanted), split_type(given)
    if wanted_class == OBJECT:
        return INFERRED
    if given in _ANY_EVENT:
        return None
    if cls == wanted_class:
        return None if any(map(receivers.are_distinct, wanted_arguments, arguments)) else INFERRED
    if _is_below(code, cls, wanted_class):
        return INFERRED if not receivers.is_subtype(cls, wanted_class) or receivers.may_be(wanted, cls) else None
    # Which of a library's classes extend each other is unknown, apart from the root of all events.
    if simple_name(wanted) in _WIDE_EVENTS and _is_below_a_library(code, cls):
        return AMBIGUOUS
    return AMBIGUOUS if not is_exact and _is_below(code, wanted_class, cls) else None


def _is_below_a_library(code: Code, cls: str) -> bool:
    return not all(each.startswith("java.") or code.store.declares(each) for each in code.hierarchy.ancestors_of(cls))


def _is_below(code: Code, cls: str, above: str) -> bool:
    if code.store.declares(above):
        return code.hierarchy.is_subtype(cls, above)
    return code.hierarchy.is_one_of(cls, (above,)) or (
        "." not in above and above in map(simple_name, code.hierarchy.ancestors_of(cls))
    )


def _annotated_listeners(code: Code, bus: _Bus) -> Iterator[_Listener]:
    for method in code.annotated_methods(bus.annotations):
        parameters = code.store.described(method.id).parameters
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
        classes = [cls for cls in code.hierarchy.at_or_below(method.owner) if not code.is_abstract(cls)]
        views = (split_type(view) for cls in classes for view in code.store.views_of(cls))
        given = [each for cls, arguments in views if simple_name(cls) == "ApplicationListener" for each in arguments]
        declared = code.store.described(method.id).parameters[0].type
        types = [declared if each.startswith(UNKNOWN_CLASS) else each for each in given] or [declared]
        yield _Listener(method, "", sorted(set(map(_payload, types))), _heirs(code, method, classes))


def _heirs(code: Code, method: Node, classes: list[str]) -> dict[str, list[str]]:
    """The parameter's type must be a variable, and the only one of its class."""
    described = code.store.described(method.id)
    if simple_name(described.parameters[0].type) in re.findall(r"\w+", described.signature):
        return {}
    views = ((cls, *split_type(view)) for cls in classes for view in code.store.views_of(cls))
    return grouped((_payload(own[0]), cls) for cls, above, own in views if above == method.owner and len(own) == 1)


def _payload(spelt: str) -> str:
    cls, arguments = split_type(spelt)
    return (
        arguments[0].removeprefix(UPPER_BOUND) if simple_name(cls) == "PayloadApplicationEvent" and arguments else spelt
    )


def _published(code: Code, bus: _Bus) -> Iterator[_Event]:
    def accepts(binding: Binding) -> bool:
        if bus.receivers:
            return code.hierarchy.is_one_of(binding.receiver, bus.receivers)
        # The project's own method of that name is followed only if it passes the event on.
        is_own = code.store.declares(binding.target)
        return not is_own or binding.target.startswith("org.springframework.")

    for site in (site for name in bus.methods for site in code.sites(name, accepts)):
        for origin, types in code.origins(site, partial(_types_given, code)):
            yield from (_Event(origin.call.source, origin.call.line, *each) for each in types)


def _types_given(code: Code, evaluation: Evaluation, site: Site) -> set[tuple[str, bool]]:
    """Events may be collected first. The elements' declared type then counts only if some of them are not seen."""
    types, leaves = set(), list[Term]()
    for leaf in evaluation.leaves(site.argument(0)):
        terms, are_all = elements_given(code.store, site, leaf.value) if leaf.path == site.path else ([], False)
        leaves += [*(each for term in terms for each in evaluation.leaves(term)), *[leaf] * (not are_all)]
    for leaf in leaves:
        made = evaluation.site_of(leaf)
        if made and made.call.name == ids.CONSTRUCTOR_NAME:
            types.add((made.call.receiver, True))
        else:
            types.add((leaf.type, False))
    return types


def _returned(code: Code, listeners: list[_Listener]) -> Iterator[_Event]:
    """Spring publishes what an annotated listener returns, or each element of it."""
    for method in (each.method for each in listeners if each.annotation):
        returned = code.store.described(method.id).type.removesuffix("[]")
        cls, arguments = split_type(returned)
        if cls != "void" and "java.lang.Void" not in (cls, *arguments):
            is_container = cls.startswith("java.") and len(arguments) == 1
            yield _Event(
                method.id, method.line, arguments[0].removeprefix(UPPER_BOUND) if is_container else returned, False
            )


EVENTS = Family("events", _find, tuple(each for bus in _BUSES for each in bus.annotations), (_ON_EVENT,))
