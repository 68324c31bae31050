"""Choose what to ask. Unless the biased selection is asked for, no cost is known yet."""

import hashlib
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from kg_action.analysis.names import unique_name
from kg_action.analysis.view import View
from kg_action.answers.lookup.spelling import parse_spelling
from kg_action.answers.lookup.symbols import bare, look_up
from kg_action.extract.cache import CALLED
from kg_action.extract.mentions import REFERS_TO, key_of
from kg_action.graph.model import CALLS, METHOD, TYPE_KINDS, Node
from kg_action.store.store import Store

DEFAULT_QUESTIONS = 8
SAMPLE_SIZE = 20


class Question(NamedTuple):
    """Chosen on one graph, it can be put to any other: the id decides what is meant."""

    symbol: str  # As shown.
    name: str  # What grep looks for.
    id: str | None  # None when the symbol named no single member, and `problem` says why.
    problem: str | None = None


def question_about(store: Store, member: Node) -> Question:
    return Question(unique_name(store, member.id), member.name, member.id)


def most_called(view: View, number: int = DEFAULT_QUESTIONS) -> list[Question]:
    return _one_for_each_name(view.store, _methods(view.store, by_callers(view.store)), number)


def by_callers(store: Store) -> Iterator[str]:
    """Yield all that is called, with the most direct callers first. Only the files of those that are taken are read."""
    counts = Counter(array("I", b"".join(store.records.values(CALLED, list(store.paths)))))
    waiting: list[tuple[int, str]] = []
    # Targets that share a key share its count, so a key's count is only the most that one of them can have.
    for key, most in counts.most_common():
        while waiting and -waiting[0][0] > most:
            yield heappop(waiting)[1]
        targets = {each for path in store.postings.files_under(key) for each in store.references_of(path).targets}
        for target in (each for each in targets if key_of(REFERS_TO + each) == key):
            heappush(waiting, (-store.caller_count(target), target))
    yield from (target for _, target in sorted(waiting))


def ordinary_sample(view: View, leave_out: Iterable[Question] = (), number: int = SAMPLE_SIZE) -> list[Question]:
    """Called methods outside tests, in the order of a hash of their ids: arbitrary, yet stable as code changes."""
    taken = {question.name for question in leave_out}
    methods = [node for node in _called_methods(view.store) if node.name not in taken]
    test_files = set(filter(view.is_test, {node.file for node in methods}))
    methods = [node for node in methods if node.file not in test_files]
    methods.sort(key=lambda node: hashlib.sha256(node.id.encode(errors="replace")).digest())
    return _one_for_each_name(view.store, methods, number)


def dearest_for_grep(view: View, number: int = DEFAULT_QUESTIONS) -> list[Question]:
    """A selection that flatters the graph: the names whose matching files are largest, each at its least-called."""
    sources = view.require_sources()
    cost: Counter[bytes] = Counter()
    for content in sources.contents(list(sources.snapshot.sources)):
        cost.update(dict.fromkeys(re.findall(rb"(?<![\w\x80-\xff])([\w\x80-\xff]++)[^\S\n]*\(", content), len(content)))
    store = view.store
    ranked = sorted(
        _called_methods(store), key=lambda node: (-cost[node.name.encode()], store.caller_count(node.id), node.id)
    )
    return _one_for_each_name(store, ranked, number)


def named_questions(view: View, symbols: Iterable[str]) -> list[Question]:
    questions = []
    for symbol in map(bare, symbols):
        found = look_up(view, symbol)
        if len(found) == 1 and found[0].kind not in TYPE_KINDS:
            questions.append(question_about(view.store, found[0]))
        elif len(found) == 1:
            questions.append(Question(symbol, found[0].name, None, "is a type; name one of its members"))
        elif found:
            questions.append(Question(symbol, found[0].name, None, f"names {len(found):,} declarations"))
        else:
            questions.append(Question(symbol, parse_spelling(symbol).name or symbol, None, "is not in the graph"))
    return list(dict.fromkeys(questions))


def split_symbols(text: str) -> list[str]:
    """At commas and line ends, except within a parameter list."""
    symbols = re.findall(r"(?:\([^()]*\)|[^,\n])+", text)
    return [symbol.strip() for symbol in symbols if symbol.strip()]


def _called_methods(store: Store) -> list[Node]:
    return list(
        _methods(store, {edge.target: None for edge in store.records.graph().edges() if edge.relation == CALLS})
    )


def _methods(store: Store, members: Iterable[str]) -> Iterator[Node]:
    nodes = (store.node(member) for member in members if store.declares(member))
    return (node for node in nodes if node.kind == METHOD and not node.implicit)


def _one_for_each_name(store: Store, ranked: Iterable[Node], number: int) -> list[Question]:
    """Two overloads have one and the same grep, which would count twice against the baseline."""
    chosen: dict[str, Question] = {}
    for node in ranked:
        if len(chosen) == number:
            break
        if node.name not in chosen and store.caller_count(node.id):
            chosen[node.name] = question_about(store, node)
    return list(chosen.values())
