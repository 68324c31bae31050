"""Link each sender of messages to the listeners of its topic or queue."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import Beans
from kg_action.frameworks.findings import Family, Finding, Sending
from kg_action.frameworks.messaging.delivery import Listener, Message, deliveries
from kg_action.frameworks.messaging.rabbit import Exchanges, queues_of
from kg_action.frameworks.values.annotations import Use, nested_use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site
from kg_action.frameworks.values.texts import (
    UNKNOWN,
    shown,
)
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.settings import MESSAGE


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
)
_SEND_TO = ("org.springframework.messaging.handler.annotation.SendTo",)


class _Subscription(NamedTuple):
    method: Node
    use: Use
    names: list[str]
    patterns: list[str]


def _find(code: Code) -> Iterator[Finding]:
    beans = Beans(code)
    for broker in _BROKERS:
        listeners = list(_listeners(code, broker))
        messages = [*_sent(code, broker, listeners), *_replies(code, listeners)]
        yield from (Sending(each.source, each.line, broker.name, each.destination) for each in messages)
        for listener in listeners:
            read = ", ".join(map(shown, listener.names + listener.patterns))
            yield beans.entry_point(
                listener.method, MESSAGE, f"{listener.use.label} {read}".rstrip(), listener.use.name
            )
        reading = [Listener(each.method, each.names, each.patterns) for each in listeners]
        yield from deliveries(code, broker.name, reading, messages if listeners else [])


def _listeners(code: Code, broker: _Broker) -> Iterator[_Subscription]:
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
        yield _Subscription(method, use, list(dict.fromkeys(names)), code.texts(use.first("topicPattern")))


def _sent(code: Code, broker: _Broker, listeners: list[_Subscription]) -> Iterator[Message]:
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
            yield from (Message(origin.call.source, origin.call.line, each, path) for each in found)


def _replies(code: Code, listeners: list[_Subscription]) -> Iterator[Message]:
    for listener in listeners:
        for use in code.annotations.on(listener.method.id, _SEND_TO):
            method = listener.method
            yield from (Message(method.id, use.line, text, method.file) for text in code.texts(use.first("value")))


MESSAGES = Family("messages", _find, tuple(each for broker in _BROKERS for each in broker.listeners + broker.handlers))
