"""Find the calls that send a message on a channel, and work out the channel's name."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from kg_action.frameworks.container.beans import BEAN, names_of_bean
from kg_action.frameworks.container.builders import Builders, calls_in, files_naming
from kg_action.frameworks.messaging.delivery import Message
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph.description import FieldValue, ParameterValue
from kg_action.store.hierarchy import simple_name

MICROPROFILE, INTEGRATION, STREAM = "MicroProfile", "Spring Integration", "Stream"
STREAM_BRIDGE = in_package("org.springframework.cloud.stream.function", "StreamBridge", "StreamOperations")


class _Sender(NamedTuple):
    library: str
    classes: tuple[str, ...]
    methods: tuple[str, ...]
    is_channel: bool  # Otherwise its first argument is the channel, if more follow.


_SENDERS = (
    _Sender(
        MICROPROFILE,
        ("org.eclipse.microprofile.reactive.messaging.Emitter", "io.smallrye.reactive.messaging.MutinyEmitter"),
        tuple(f"send{what}{how}" for what in ("", "Message") for how in ("", "AndAwait", "AndForget")),
        is_channel=True,
    ),
    _Sender(
        INTEGRATION,
        (
            *in_package("org.springframework.messaging", "MessageChannel", "SubscribableChannel", "PollableChannel"),
            *(
                f"org.springframework.integration.channel.{kind}Channel"
                for kind in ("Direct", "Queue", "PublishSubscribe", "Executor", "Priority", "Rendezvous", "FluxMessage")
            ),
        ),
        ("send",),
        is_channel=True,
    ),
    _Sender(
        INTEGRATION,
        ("org.springframework.integration.core.MessagingTemplate",),
        ("send", "convertAndSend", "sendAndReceive", "convertSendAndReceive"),
        is_channel=False,
    ),
    _Sender(STREAM, STREAM_BRIDGE, ("send",), is_channel=False),
)
_CHANNEL = (
    "org.eclipse.microprofile.reactive.messaging.Channel",
    "io.smallrye.reactive.messaging.annotations.Channel",
)


class Senders:
    def __init__(self, code: Code, builders: Builders) -> None:
        self._code = code
        self._injection = builders.injection

    def messages(self, library: str) -> Iterator[Message]:
        code = self._code
        for sender in (each for each in _SENDERS if each.library == library):
            paths = files_naming(code, sender.classes)
            for site in (*calls_in(code, paths, sender.methods), *self._references(paths, sender)):
                if code.hierarchy.is_one_of(site.call.receiver, sender.classes):
                    for origin, names in code.origins(site, partial(self._destinations, sender)):
                        yield from (Message(origin.call.source, origin.call.line, each, origin.path) for each in names)

    def channels(self, evaluation: Evaluation, term: Term) -> list[str]:
        """Name the channel that a value is or names. One that is injected has the name of its place by default."""
        if type(term.value) is str or simple_name(term.type) == "String":
            return evaluation.texts(term)
        if names := self._written_at(term):
            return names
        return [name for leaf in evaluation.leaves(term) for name in self._of_leaf(evaluation, leaf)] or [UNKNOWN]

    def _destinations(self, sender: _Sender, evaluation: Evaluation, site: Site) -> list[str]:
        if sender.is_channel:
            return self.channels(evaluation, site.receiver)
        return self.channels(evaluation, site.argument(0)) if len(site.call.arguments) > 1 else [UNKNOWN]

    def _references(self, paths: list[str], sender: _Sender) -> Iterator[Site]:
        for path in paths:
            description = self._code.store.description_of(path)
            functions = (each for each in description.functions.values() if each.name in sender.methods)
            yield from (Site(path, description.call_in(each)) for each in functions)

    def _of_leaf(self, evaluation: Evaluation, leaf: Term) -> list[str]:
        code = self._code
        if names := self._written_at(leaf):
            evaluation.open_members.discard(leaf.value.member if type(leaf.value) is ParameterValue else "")
            return names
        if site := evaluation.site_of(leaf):
            maker = code.store.node(site.call.source)
            return names_of_bean(code, maker) if code.annotations.may_bear(maker, BEAN) else [UNKNOWN]
        place = self._injection.place_of(evaluation, leaf)
        return [place.name if place and not simple_name(place.type).endswith("Emitter") else UNKNOWN]

    def _written_at(self, term: Term) -> list[str]:
        """Return the names that the annotations of a field or a parameter give."""
        code, value = self._code, term.value
        if type(value) is FieldValue:
            member, written = value.field, code.store.described(value.field).annotations
        elif type(value) is ParameterValue:
            parameters = code.store.described(value.member).parameters[value.position :][:1]
            member, written = value.member, [each for parameter in parameters for each in parameter.annotations]
        else:
            return []
        path = code.store.node(member).file
        names = [
            text for use in code.annotations.among(path, written, _CHANNEL) for text in code.texts(use.first("value"))
        ]
        return names or self._injection.qualifiers(path, written)
