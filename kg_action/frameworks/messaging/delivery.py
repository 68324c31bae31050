"""Match messages with the listeners of their destinations, and say where that leaves a doubt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg_action.frameworks.findings import Finding, Link, LinkDoubt
from kg_action.frameworks.values.code import Code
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
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.store.files import grouped
from kg_action.wording import listed


class Listener(NamedTuple):
    member: Node
    names: list[str]
    patterns: Sequence[str] = ()


class Message(NamedTuple):
    source: str
    line: int
    destination: str
    path: str


def deliveries(code: Code, broker: str, listeners: list[Listener], messages: list[Message]) -> Iterator[Finding]:
    def index(numbers: list[int]) -> TextIndex[int]:
        return TextIndex((key, number) for number in numbers for key in _keys_of_listener(listeners[number]))

    scopes = Scopes(code, ((each.member.file, number) for number, each in enumerate(listeners)), index)
    stray: dict[Message, list[int]] = {}
    for message in set(messages):
        destination, keys = message.destination, _keys_of_destination(message.destination)
        candidates = (number for each in scopes.seen_from(message.path) for number in each.find(*keys))
        fits = {number: fit for number in candidates if (fit := _fit(listeners[number], destination))}
        convention = f"a {broker} message for {shown(destination)}"
        for number, fit in fits.items():
            provenance = INFERRED if fit == YES else AMBIGUOUS
            yield Link(message.source, message.line, listeners[number].member.id, convention, provenance)
        # A name that some listener spells alike is taken to mean that listener alone.
        if YES not in fits.values():
            stray[message] = list(fits)
        if is_open(destination) and not fits:
            sentence = f"The destination of its {broker} message on line {message.line} could not be worked out."
            yield LinkDoubt(message.source, sentence, is_outward=True)
    yield from _doubts(code, listeners, stray)


def _doubts(code: Code, listeners: list[Listener], stray: dict[Message, list[int]]) -> Iterator[LinkDoubt]:
    """A stray message has no sure listener, and comes with the numbers of those to which it is linked.

    Any other listener may get it too, if the destination or one of the listener's names may be anything.
    """
    every = Scopes(code, ((each.path, each) for each in stray), set)
    with_open_destination = Scopes(code, ((each.path, each) for each in stray if is_open(each.destination)), set)
    linked = grouped((number, message) for message, numbers in stray.items() for number in numbers)
    exposures: dict[Node, set[tuple[bool, frozenset[Message]]]] = {}
    for number, listener in enumerate(listeners):
        has_open_name = any(map(is_open, listener.names))
        spared = frozenset(each for each in linked.get(number, ()) if has_open_name or is_open(each.destination))
        exposures.setdefault(listener.member, set()).add((has_open_name, spared))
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


def _keys_of_listener(listener: Listener) -> list[Words]:
    patterns = [("pattern", each) for pattern in listener.patterns for each in regex_outlines(pattern)]
    return [*(key for name in listener.names for key in name_keys(name)), *patterns]


def _keys_of_destination(destination: str) -> list[Words]:
    is_known = not is_open(destination) and UNKNOWN not in destination
    return [*name_keys(destination), *([("pattern", as_regexes_see(destination))] if is_known else [])]


def _fit(listener: Listener, destination: str) -> int:
    fits = [same_name(name, destination) for name in listener.names]
    if not is_open(destination) and UNKNOWN not in destination:
        fits += [matches_regex(pattern, destination) for pattern in listener.patterns]
    return max(fits, default=NO)
