"""Link each sender of messages to the listeners of its topic or queue."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import Beans
from kg_action.frameworks.findings import Family, Finding, Link, LinkDoubt
from kg_action.frameworks.messaging.rabbit import Exchanges, queues_of
from kg_action.frameworks.values.annotations import Use, nested_use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site
from kg_action.frameworks.values.scopes import Scopes, folder_of_test
from kg_action.frameworks.values.texts import (
    NO,
    UNKNOWN,
    YES,
    TextIndex,
    Words,
    as_regexes_see,
    is_open,
    matches_regex,
    name_keys,
    regex_outlines,
    same_name,
    shown,
)
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.settings import MESSAGE
from kg_action.store.files import grouped
from kg_action.wording import listed


class _Broker(NamedTuple):
    name: str
    listeners: tuple[str, ...]
    elements: tuple[str, ...]  # These elements of a listener's annotation name what it reads.
    templates: tuple[str, ...] = ()
    sends: tuple[str, ...] = ()  # The first argument of these methods names the destination, if more follow.
    handlers: tuple[str, ...] = ()  # A listener on a class means its methods with one of these.
    records: tuple[str, ...] = ()  # Making one of these counts as sending it, to its first argument.


_RABBIT = _Broker(
    "RabbitMQ",
    ("org.springframework.amqp.rabbit.annotation.RabbitListener",),
    ("queues",),
    (
        "org.springframework.amqp.core.AmqpTemplate",
        "org.springframework.amqp.rabbit.core.RabbitOperations",
        "org.springframework.amqp.rabbit.core.RabbitTemplate",
        "org.springframework.amqp.rabbit.core.RabbitMessagingTemplate",
        "org.springframework.amqp.rabbit.AsyncRabbitTemplate",
    ),
    ("send", "convertAndSend", "sendAndReceive", "convertSendAndReceive", "convertSendAndReceiveAsType"),
    ("org.springframework.amqp.rabbit.annotation.RabbitHandler",),
)
_BROKERS = (
    _Broker(
        "Kafka",
        ("org.springframework.kafka.annotation.KafkaListener",),
        ("topics",),
        (
            "org.springframework.kafka.core.KafkaOperations",
            "org.springframework.kafka.core.KafkaTemplate",
            "org.springframework.kafka.requestreply.ReplyingKafkaTemplate",
        ),
        ("send", "sendDefault"),
        ("org.springframework.kafka.annotation.KafkaHandler",),
        ("org.apache.kafka.clients.producer.ProducerRecord",),
    ),
    _RABBIT,
    _Broker(
        "JMS",
        ("org.springframework.jms.annotation.JmsListener",),
        ("destination",),
        (
            "org.springframework.jms.core.JmsOperations",
            "org.springframework.jms.core.JmsTemplate",
            "org.springframework.jms.core.JmsMessagingTemplate",
        ),
        ("send", "convertAndSend", "sendAndReceive", "convertSendAndReceive"),
    ),
    _Broker(
        "SQS",
        ("io.awspring.cloud.sqs.annotation.SqsListener",),
        ("value", "queueNames"),
        ("io.awspring.cloud.sqs.operations.SqsTemplate",),
        ("send", "sendAsync"),
    ),
    _Broker("STOMP", ("org.springframework.messaging.handler.annotation.MessageMapping",), ("value",)),
    _Broker("Stream", ("org.springframework.cloud.stream.annotation.StreamListener",), ("value", "target")),
    _Broker("MicroProfile", ("org.eclipse.microprofile.reactive.messaging.Incoming",), ("value",)),
)
_SEND_TO = ("org.springframework.messaging.handler.annotation.SendTo",)


class _Listener(NamedTuple):
    method: Node
    use: Use
    names: list[str]
    patterns: list[str]


class _Message(NamedTuple):
    source: str
    line: int
    destination: str
    path: str


def _find(code: Code) -> Iterator[Finding]:
    beans = Beans(code)
    for broker in _BROKERS:
        listeners = list(_listeners(code, broker))
        messages = [*_sent(code, broker, listeners), *_replies(code, listeners)] if listeners else []
        for listener in listeners:
            read = ", ".join(map(shown, listener.names + listener.patterns))
            yield beans.entry_point(
                listener.method, MESSAGE, f"{listener.use.label} {read}".rstrip(), listener.use.name
            )
        yield from _links(code, broker, listeners, messages)


def _links(code: Code, broker: _Broker, listeners: list[_Listener], messages: list[_Message]) -> Iterator[Finding]:
    def index(numbers: list[int]) -> TextIndex[int]:
        return TextIndex((key, number) for number in numbers for key in _keys_of_listener(listeners[number]))

    scopes = Scopes(code, ((each.method.file, number) for number, each in enumerate(listeners)), index)
    stray: dict[_Message, list[int]] = {}
    for message in set(messages):
        destination, keys = message.destination, _keys_of_destination(message.destination)
        candidates = (number for each in scopes.seen_from(message.path) for number in each.find(*keys))
        fits = {number: fit for number in candidates if (fit := _fit(listeners[number], destination))}
        convention = f"a {broker.name} message for {shown(destination)}"
        for number, fit in fits.items():
            provenance = INFERRED if fit == YES else AMBIGUOUS
            yield Link(message.source, message.line, listeners[number].method.id, convention, provenance)
        # A name that some listener spells alike is taken to mean that listener alone.
        if YES not in fits.values():
            stray[message] = list(fits)
        if is_open(destination) and not fits:
            sentence = f"The destination of its {broker.name} message on line {message.line} could not be worked out."
            yield LinkDoubt(message.source, sentence, is_outward=True)
    yield from _doubts(code, listeners, stray)


def _doubts(code: Code, listeners: list[_Listener], stray: dict[_Message, list[int]]) -> Iterator[LinkDoubt]:
    """A stray message has no sure listener, and comes with the numbers of those to which it is linked.

    Any other listener may get it too, if the destination or one of the listener's names may be anything.
    """
    every = Scopes(code, ((each.path, each) for each in stray), set)
    with_open_destination = Scopes(code, ((each.path, each) for each in stray if is_open(each.destination)), set)
    linked = grouped((number, message) for message, numbers in stray.items() for number in numbers)
    exposures: dict[Node, set[tuple[bool, frozenset[_Message]]]] = {}
    for number, listener in enumerate(listeners):
        has_open_name = any(map(is_open, listener.names))
        spared = frozenset(each for each in linked.get(number, ()) if has_open_name or is_open(each.destination))
        exposures.setdefault(listener.method, set()).add((has_open_name, spared))
    # Most listeners are exposed alike, so their places are listed once for all of them.
    alike = grouped(
        ((folder_of_test(code, method.file), frozenset(found)), method) for method, found in exposures.items()
    )
    for (_, exposure), methods in alike.items():
        messages = {
            message
            for has_open_name, spared in exposure
            for group in (every if has_open_name else with_open_destination).seeing(methods[0].file)
            for message in group - spared
        }
        if places := listed([f"{each.path}:{each.line}" for each in sorted(messages)]):
            sentence = f"It may get messages whose destination could not be worked out, sent at {places}."
            yield from (LinkDoubt(method.id, sentence) for method in methods)


def _keys_of_listener(listener: _Listener) -> list[Words]:
    patterns = [("pattern", each) for pattern in listener.patterns for each in regex_outlines(pattern)]
    return [*(key for name in listener.names for key in name_keys(name)), *patterns]


def _keys_of_destination(destination: str) -> list[Words]:
    is_known = not is_open(destination) and UNKNOWN not in destination
    return [*name_keys(destination), *([("pattern", as_regexes_see(destination))] if is_known else [])]


def _fit(listener: _Listener, destination: str) -> int:
    fits = [same_name(name, destination) for name in listener.names]
    if not is_open(destination) and UNKNOWN not in destination:
        fits += [matches_regex(pattern, destination) for pattern in listener.patterns]
    return max(fits, default=NO)


def _listeners(code: Code, broker: _Broker) -> Iterator[_Listener]:
    uses = [
        (method, use)
        for method in code.annotated_methods(broker.listeners)
        for use in code.annotations.nearest(code.declarations_of(method), broker.listeners)
    ]
    for cls in (node for node in code.annotations.bearers(broker.listeners) if node.kind == "class"):
        handlers = [each for each in code.hierarchy.methods(cls.id) if code.annotations.on(each.id, broker.handlers)]
        uses += [(method, use) for method in handlers for use in code.annotations.on(cls.id, broker.listeners)]
    for method, use in uses:
        terms = [use.first(name) for name in broker.elements]
        partitions = filter(None, map(nested_use, code.leaves(use.first("topicPartitions"))))
        names = [text for term in (*terms, *(each.first("topic") for each in partitions)) for text in code.texts(term)]
        names += queues_of(code, use, method.id) if broker is _RABBIT else []
        yield _Listener(method, use, list(dict.fromkeys(names)), code.texts(use.first("topicPattern")))


def _sent(code: Code, broker: _Broker, listeners: list[_Listener]) -> Iterator[_Message]:
    exchanges = Exchanges(code, [(each.method.id, each.use) for each in listeners]) if broker is _RABBIT else None

    def destinations(evaluation: Evaluation, site: Site) -> list[str]:
        call = site.call
        if exchanges:
            return exchanges.queues_reached(evaluation, site)
        if len(call.arguments) == 1 and code.hierarchy.is_one_of(call.types[0], broker.records):
            return []  # The record's constructor names the topic.
        return (
            evaluation.texts(site.argument(0)) if len(call.arguments) > 1 and call.name != "sendDefault" else [UNKNOWN]
        )

    sites = [site for name in broker.sends for site in code.sites_on(broker.templates, name)]
    sites += [site for record in broker.records for site in code.sites_on((record,), ids.type_name(record))]
    for site in sites:
        for origin, found in code.origins(site, destinations):
            path = code.store.node(origin.call.source).file
            yield from (_Message(origin.call.source, origin.call.line, each, path) for each in found)


def _replies(code: Code, listeners: list[_Listener]) -> Iterator[_Message]:
    for listener in listeners:
        for use in code.annotations.on(listener.method.id, _SEND_TO):
            method = listener.method
            yield from (_Message(method.id, use.line, text, method.file) for text in code.texts(use.first("value")))


MESSAGES = Family("messages", _find, tuple(each for broker in _BROKERS for each in broker.listeners + broker.handlers))
