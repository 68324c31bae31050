"""Link the senders on a named channel to its listeners: MicroProfile, Spring Integration and Spring Cloud Stream.

Configuration is not read, and may feed any channel. So the tests that start the container are selected for a listener
even if its senders are known.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import BEAN, Beans, bean_methods, names_of_bean
from kg_action.frameworks.container.builders import Builders, files_naming
from kg_action.frameworks.container.handlers import Handler, Handlers
from kg_action.frameworks.container.injection import returned_by
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.messaging.channel_senders import INTEGRATION, MICROPROFILE, STREAM, STREAM_BRIDGE, Senders
from kg_action.frameworks.messaging.delivery import Listener, Message, deliveries
from kg_action.frameworks.messaging.flows import Stage, stages_of_flows
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import shown
from kg_action.graph.model import INFERRED, Node
from kg_action.settings import MESSAGE
from kg_action.store.hierarchy import split_type


class _Endpoint(NamedTuple):
    """These elements of an annotation name the channels that a method reads, and those that it writes."""

    library: str
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    is_called_by_code: bool = False


def _in_integration(*names: str) -> tuple[str, ...]:
    return in_package("org.springframework.integration.annotation", *names)


_ROUTER, _GATEWAY, _GATEWAYS = _in_integration("Router", "Gateway", "MessagingGateway")
_ENDPOINTS = {
    "org.eclipse.microprofile.reactive.messaging.Incoming": _Endpoint(MICROPROFILE, ("value",)),
    "org.eclipse.microprofile.reactive.messaging.Outgoing": _Endpoint(MICROPROFILE, (), ("value",)),
    **dict.fromkeys(
        _in_integration("ServiceActivator", "Transformer", "Filter", "Splitter", "Aggregator", "Router"),
        _Endpoint(INTEGRATION, ("inputChannel",), ("outputChannel", "discardChannel", "defaultOutputChannel")),
    ),
    **dict.fromkeys(_in_integration("InboundChannelAdapter"), _Endpoint(INTEGRATION, (), ("value", "channel"))),
    **dict.fromkeys(_in_integration("Publisher"), _Endpoint(INTEGRATION, (), ("value", "channel"), True)),
    _GATEWAY: _Endpoint(INTEGRATION, (), ("requestChannel",), True),
    "org.springframework.cloud.stream.annotation.StreamListener": _Endpoint(STREAM, ("value", "target")),
    "org.springframework.messaging.handler.annotation.SendTo": _Endpoint(STREAM, (), ("value",), True),
}
# If a @Bean method is the endpoint, one of these methods of its result gets the messages.
_HANDLING = (
    "handleMessage",
    "handleMessageInternal",
    "handleRequestMessage",
    "accept",
    "apply",
    "transform",
    "receive",
)
_FUNCTIONS = in_package("java.util.function", "Consumer", "Function")


def _find(code: Code) -> Iterator[Finding]:
    builders, handlers = Builders(code), Handlers(code)
    senders, beans = Senders(code, builders), Beans(code)
    stages = {MICROPROFILE: [], INTEGRATION: list(stages_of_flows(code, builders, handlers, senders))}
    stages[STREAM] = list(_functions(code, handlers))
    sent: dict[str, list[Message]] = {library: [] for library in stages}
    sent[INTEGRATION] += _through_gateways(code)
    for method in code.annotated_methods(tuple(_ENDPOINTS)):
        uses = code.annotations.nearest(code.declarations_of(method), tuple(_ENDPOINTS))
        is_reading = any(_ENDPOINTS[use.name].inputs for use in uses)
        for use in uses:
            library, inputs, outputs, is_called_by_code = _ENDPOINTS[use.name]
            read, written = _names(code, use, inputs), _names(code, use, outputs) + _routed_to(code, method, use)
            # @SendTo also serves the listeners of brokers, which have their own family.
            if library == STREAM and not is_reading:
                continue
            is_bean = code.annotations.may_bear(method, BEAN)
            for handler in (_made_by(code, handlers, method) if is_bean else []) or [Handler(method.id)]:
                if inputs or not (is_reading or is_called_by_code):
                    trigger = f"{use.label} {', '.join(map(shown, read if inputs else written))}".rstrip()
                    note = beans.entry_point(method, MESSAGE, trigger, use.name).note if not is_bean else ""
                    stages[library].append(Stage(handler, trigger, read, note))
                source = code.store.node(handler.member)
                line = use.line if source == method and not code.store.above(method.id) else source.line
                sent[library] += [Message(source.id, line, name, source.file) for name in written]
    for library, found in stages.items():
        yield from (each for stage in found for each in _entry_point(stage))
        listeners = [Listener(code.store.node(each.handler.member), each.inputs) for each in found if each.inputs]
        if listeners:
            passed_on = [message for stage in found for message in stage.messages(code)]
            yield from deliveries(code, library, listeners, [*sent[library], *passed_on, *senders.messages(library)])


def _entry_point(stage: Stage) -> Iterator[Finding]:
    """A connector, a binder or XML may feed any channel."""
    handler = stage.handler._replace(provenance=INFERRED) if stage.note else stage.handler
    for each in handler.findings(MESSAGE, stage.trigger, stage.note):
        yield each._replace(has_unseen_senders=True) if type(each) is EntryPoint else each


def _names(code: Code, use: Use, elements: tuple[str, ...]) -> list[str]:
    return [text for element in elements for text in code.texts(use.first(element)) if text]


def _routed_to(code: Code, method: Node, use: Use) -> list[str]:
    """A router returns the name of a channel, or a key that its annotation maps to one."""
    if use.name != _ROUTER:
        return []
    mapped = dict(each.partition("=")[::2] for each in _names(code, use, ("channelMappings",)))
    prefix, suffix = ("".join(_names(code, use, (each,))) for each in ("prefix", "suffix"))
    returned = [text for term in returned_by(code, method) for text in code.texts(term)]
    return [prefix + mapped.get(each, each) + suffix for each in (*mapped, *returned)]


def _through_gateways(code: Code) -> Iterator[Message]:
    """The methods of a gateway that name no channel use that of their interface."""
    for gateway in (each for each in code.annotations.bearers((_GATEWAYS,)) if each.kind == "interface"):
        uses = code.annotations.on(gateway.id, (_GATEWAYS,))
        names = [name for use in uses for name in _names(code, use, ("defaultRequestChannel",))]
        for method in (each for each in code.hierarchy.methods(gateway.id) if each.is_abstract):
            if not any(_names(code, use, ("requestChannel",)) for use in code.annotations.on(method.id, (_GATEWAY,))):
                yield from (Message(method.id, method.line, name, method.file) for name in names)


def _functions(code: Code, handlers: Handlers) -> Iterator[Stage]:
    """Spring Cloud Stream names the bindings of a function after its bean."""
    for method in bean_methods(code) if files_naming(code, STREAM_BRIDGE) else ():
        if (cls := split_type(code.store.described(method.id).type)[0]) in _FUNCTIONS:
            names = names_of_bean(code, method)
            inputs = [f"{name}-in-0" for name in names]
            outputs = tuple(f"{name}-out-0" for name in names if cls != _FUNCTIONS[0])
            for handler in _made_by(code, handlers, method):
                yield Stage(handler, f"Stream {inputs[0]}", inputs, "only if the function is bound", outputs)


def _made_by(code: Code, handlers: Handlers, method: Node) -> list[Handler]:
    evaluation = code.evaluation()
    leaves = (leaf for term in returned_by(code, method) for leaf in evaluation.leaves(term))
    return [handler for leaf in leaves for handler in handlers.of(evaluation, leaf, _HANDLING)]


CHANNELS = Family("channels", _find)
