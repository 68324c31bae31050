"""Read the flows that Spring Integration's builders make: which handlers get the messages of which channels."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.builders import Builders, Chain, calls_in, files_naming, is_on
from kg_action.frameworks.container.handlers import Handler, Handlers
from kg_action.frameworks.messaging.channel_senders import Senders
from kg_action.frameworks.messaging.delivery import Message
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph.description import ClassValue

_FLOWS = in_package("org.springframework.integration.dsl", "IntegrationFlow", "IntegrationFlows")
# Each of the builder's methods takes a handler. An object without a named method is called by one of these.
_STAGES = {
    "handle": ("handle", "handleMessage"),
    "transform": ("transform",),
    "filter": ("accept",),
    "split": (),
    "route": (),
}


class Stage(NamedTuple):
    """A handler gets the messages of some channels, and its results go to others."""

    handler: Handler
    trigger: str
    inputs: list[str]
    note: str = ""
    outputs: tuple[str, ...] = ()

    def messages(self, code: Code) -> list[Message]:
        member = code.store.node(self.handler.member)
        return [Message(member.id, member.line, each, member.file) for each in self.outputs]


def stages_of_flows(code: Code, builders: Builders, handlers: Handlers, senders: Senders) -> Iterator[Stage]:
    for end in calls_in(code, files_naming(code, _FLOWS), ("get", "nullChannel")):
        for chain in builders.chains_to(code.evaluation(), end) if not end.call.arguments else ():
            if chain[0].call.name == "from" and is_on(code, chain[:1], _FLOWS):
                yield from _stages(code, builders, handlers, senders, chain)


def _stages(code: Code, builders: Builders, handlers: Handlers, senders: Senders, chain: Chain) -> list[Stage]:
    """A message passes each stage in turn, so all those between two channels read the first."""
    stages: list[Stage] = []
    inputs: list[str] = []
    last: list[Handler] = []
    for site in (each for each in chain if each.call.arguments):
        evaluation = code.evaluation()
        if site.call.name in ("from", "channel"):
            names = [each for each in senders.channels(evaluation, site.argument(0)) if each != UNKNOWN]
            stages += [each._replace(outputs=tuple(names)) for each in stages[len(stages) - len(last) :]]
            inputs, last = names if last and names else inputs + names, []
        elif site.call.name in _STAGES and (found := _handlers_at(evaluation, builders, handlers, site)):
            trigger = f"IntegrationFlow {', '.join(map(shown, inputs))}".rstrip()
            stages += [Stage(each, trigger, inputs) for each in found]
            last = found
    return stages


def _handlers_at(evaluation: Evaluation, builders: Builders, handlers: Handlers, site: Site) -> list[Handler]:
    """The type of the payload may come before the handler, and the name of its method after it."""
    given = [each for each in site.arguments if type(each.value) is not ClassValue]
    named = [text for each in given[1:2] for text in evaluation.texts(each) if text != UNKNOWN]
    leaves = (leaf for each in given[:1] for leaf in builders.injection.leaves(evaluation, each))
    return [each for leaf in leaves for each in handlers.of(evaluation, leaf, named or _STAGES[site.call.name])]
