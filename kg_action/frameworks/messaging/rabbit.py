"""Follow a RabbitMQ message from its exchange to the queues that are bound to it, and on to their dead letters."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import Beans
from kg_action.frameworks.values.annotations import Use, nested_use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term, constant_name
from kg_action.frameworks.values.texts import (
    ANY_WORDS,
    UNKNOWN,
    TextIndex,
    Words,
    is_open,
    name_keys,
    same_name,
    sequence_fits,
)
from kg_action.graph import ids
from kg_action.graph.description import ParameterValue
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.store.files import grouped
from kg_action.store.hierarchy import simple_name

_EVERY_KEY = "#"
_TRAILING_ARGUMENTS = ("MessagePostProcessor", "CorrelationData", "ParameterizedTypeReference")
_DEAD_LETTER_SETTERS = {
    "deadLetterExchange": "x-dead-letter-exchange",
    "deadLetterRoutingKey": "x-dead-letter-routing-key",
}
_LONGEST_CHAIN = 50


class _Binding(NamedTuple):
    exchange: str
    key: str
    queue: str
    dead_letter_exchange: str | None = None
    dead_letter_key: str | None = None


def queues_of(code: Code, listener: Use, member: str) -> list[str]:
    """Name the queues that a listener's annotation declares. One without a name gets that of the listener."""
    bindings = filter(None, map(nested_use, code.leaves(listener.first("bindings"))))
    declared = [*code.leaves(listener.first("queuesToDeclare")), *(each.first("value") for each in bindings)]
    return [name for queue in declared for name in _declared_names(code, queue) or [_unnamed_queue(member)]]


class Exchanges:
    def __init__(self, code: Code, listeners: list[tuple[str, Use]]) -> None:
        self._code = code
        self._beans = Beans(code)
        bindings = [*self._of_beans(), *(each for member, use in listeners for each in self._of_listener(member, use))]
        self._by_queue = grouped((each.queue, each) for each in bindings)
        self._by_exchange = {
            exchange: TextIndex((key, each) for each in bound for key in _keys_of_pattern(each.key))
            for exchange, bound in grouped((each.exchange, each) for each in bindings).items()
        }
        self._exchanges = TextIndex((key, name) for name in self._by_exchange for key in name_keys(name))

    def queues_reached(self, evaluation: Evaluation, send: Site) -> list[str]:
        """The arguments are an exchange, a key and the message, of which the first one or two may be left out."""
        types = send.call.types
        count = sum(simple_name(each) not in _TRAILING_ARGUMENTS for each in types)
        if count < 2:
            return [UNKNOWN]
        # A third argument of unknown type is a lambda that processes the message, unless a key stands before it.
        has_exchange = count > 2 and types[1] in ("java.lang.String", UNKNOWN_CLASS)
        exchanges = evaluation.texts(send.argument(0)) if has_exchange else [""]
        keys = evaluation.texts(send.argument(1 if has_exchange else 0)) or [""]
        return [queue for exchange in exchanges for key in keys for queue in self._route(exchange, key)]

    def _route(self, exchange: str, key: str) -> list[str]:
        queues, waiting, seen = [], [(exchange, key)], {(exchange, key)}
        for exchange, key in waiting:
            if exchange:
                bound = [name for name in self._exchanges.find(*name_keys(exchange)) if same_name(name, exchange)]
                candidates = (each for name in bound for each in self._by_exchange[name].find(*_keys_of_message(key)))
                reached = [each for each in candidates if _key_fits(each.key, key)]
                is_known = reached or (bound and not is_open(key))
                queues += [each.queue for each in reached] if is_known else [UNKNOWN]
            else:
                reached = self._by_queue.get(key, [])
                queues.append(key)
            for each in reached:
                if each.dead_letter_exchange is None:
                    continue
                if (dead_letter := (each.dead_letter_exchange, each.dead_letter_key or key)) not in seen:
                    seen.add(dead_letter)
                    waiting.append(dead_letter)
        return queues

    def _of_listener(self, member: str, listener: Use) -> Iterator[_Binding]:
        code = self._code
        for binding in filter(None, map(nested_use, code.leaves(listener.first("bindings")))):
            exchange = nested_use(binding.first("exchange"))
            kinds = (
                [constant_name(each.value) or each.value for each in code.leaves(exchange.first("type"))]
                if exchange
                else []
            )
            keys = [_EVERY_KEY] if "fanout" in str(kinds).lower() else code.texts(binding.first("key")) or [""]
            for queue in _declared_names(code, binding.first("value")) or [_unnamed_queue(member)]:
                for name in _declared_names(code, binding.first("exchange")):
                    yield from (_Binding(name, key, queue) for key in keys)

    def _of_beans(self) -> Iterator[_Binding]:
        """Read `BindingBuilder.bind(queue).to(exchange).with(key)`. A fanout exchange has no `with`."""
        code = self._code
        if not code.store.outside_named("BindingBuilder"):
            return
        chains = [self._chain(site) for name in ("with", "to") for site in code.sites(name, lambda _: True)]
        chains = [each for each in chains if simple_name(each[-1].call.receiver) == "BindingBuilder" and len(each) > 1]
        with_keys = grouped((_place(chain[-2]), chain[-2]) for chain in chains if chain[0].call.name == "with")
        for chain in chains:
            last, to, bind = chain[0], chain[-2], chain[-1]
            if last.call.name == "to" and to in with_keys.get(_place(to), ()):
                continue
            keys = code.texts(last.argument(0)) if last.call.name == "with" else [_EVERY_KEY]
            exchanges = [name for made in self._made(to.argument(0)) for name in code.texts(made[-1].argument(0))]
            for made in self._made(bind.argument(0)):
                dead_letter = [self._setting(made, name) for name in _DEAD_LETTER_SETTERS.values()]
                for queue in code.texts(made[-1].argument(0)):
                    yield from (_Binding(exchange, key, queue, *dead_letter) for exchange in exchanges for key in keys)

    def _made(self, term: Term) -> list[list[Site]]:
        """Return the chains of calls that make a queue or an exchange. The first argument of the last one names it."""
        evaluation = self._code.evaluation()
        leaves = []
        for leaf in evaluation.leaves(term):
            beans = self._beans.injected_at(leaf.value) if type(leaf.value) is ParameterValue else []
            leaves += [each for bean in beans for each in evaluation.leaves(bean)] or [leaf]
        return [self._chain(site) for site in map(evaluation.site_of, leaves) if site]

    def _chain(self, site: Site) -> list[Site]:
        """Return a call, the call on whose result it is made, and so on."""
        evaluation, chain = self._code.evaluation(), [site]
        for current in chain:
            earlier = [found for each in evaluation.leaves(current.receiver) if (found := evaluation.site_of(each))]
            chain += earlier[: len(chain) < _LONGEST_CHAIN]
        return chain

    def _setting(self, chain: list[Site], name: str) -> str | None:
        for site in chain:
            if _DEAD_LETTER_SETTERS.get(site.call.name) == name:
                return next(iter(self._code.texts(site.argument(0))), None)
            if site.call.name == "withArgument" and self._code.texts(site.argument(0)) == [name]:
                return next(iter(self._code.texts(site.argument(1))), None)
        return None


def _place(site: Site) -> tuple[str, str, int]:
    return site.path, site.call.source, site.call.line


def _declared_names(code: Code, declaration: Term) -> list[str]:
    use = nested_use(declaration)
    return [name for name in code.texts(use.first("value", "name")) if name] if use else []


def _unnamed_queue(member: str) -> str:
    return f"(the queue of {simple_name(member)}.{ids.member_name(member)})"


def _keys_of_pattern(pattern: str) -> list[Words]:
    if pattern == _EVERY_KEY:
        return [(ANY_WORDS,)]
    words = ({"#": ANY_WORDS, "*": UNKNOWN}.get(part, part) for part in pattern.split("."))
    return [*name_keys(pattern), ("words", *words)]


def _keys_of_message(key: str) -> list[Words]:
    """An open key is taken to have no words, which leaves it the bindings that take every key."""
    words = () if is_open(key) else (UNKNOWN if UNKNOWN in word else word for word in key.split("."))
    return [*name_keys(key), ("words", *words)]


def _key_fits(pattern: str, key: str) -> bool:
    """In a binding's key, `*` stands for one word and `#` for any number."""
    if same_name(pattern, key) or pattern == _EVERY_KEY:
        return True
    return not is_open(key) and sequence_fits(
        pattern.split("."), key.split("."), "#", lambda part, word: part in ("*", word) or UNKNOWN in word
    )
