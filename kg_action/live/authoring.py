"""Write graded questions from the graph, using only facts of which it is sure."""

import itertools
from collections.abc import Callable, Iterator
from random import Random

from kg_action.analysis.names import short_name
from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, METHOD, Edge, Graph, Node
from kg_action.graph.paths import is_test_path
from kg_action.live.inputs import Question
from kg_action.store.graph_records import store_of_graph

NOTHING = "NO_SUCH_THING"
# Every prompt ends alike, so that its wording does not give a trap away.
_ENDING = f"If there is no such thing in this repository, answer {NOTHING}."
_LIST_SIZES = range(2, 9)
_INVENTED_SUFFIXES = ("Async", "Internal", "Quietly", "Unchecked")

_Draft = tuple[str, list[str]]  # The prompt, and what a right answer contains.


def write_questions(graph: Graph, *, per_class: int, seed: int) -> list[Question]:
    author = _Author(graph, Random(seed))
    classes: dict[str, Callable[[], Iterator[_Draft]]] = {
        "callers": author.callers,
        "path": author.paths,
        "implementations": author.implementations,
        "trap": author.traps,
    }
    questions = []
    for category, drafts in classes.items():
        fair = (draft for draft in drafts() if category == "trap" or _is_gradable(*draft))
        for number, (prompt, expect) in enumerate(itertools.islice(fair, per_class), 1):
            questions.append(Question(f"{category}-{number}", category, f"{prompt} {_ENDING}", tuple(expect)))
    return questions


class _Author:
    def __init__(self, graph: Graph, random: Random) -> None:
        self._index = store_of_graph(graph)
        self._random = random
        self._calls_from: dict[str, list[Edge]] = {}
        for edge in graph.edges():
            if edge.relation == CALLS:
                self._calls_from.setdefault(edge.source, []).append(edge)
        self._external_names = {name for file in graph.files.values() for name in file.external}
        self._nodes = [node for node in graph.nodes() if _is_nameable(node) and not is_test_path(node.file)]

    def callers(self) -> Iterator[_Draft]:
        for method in filter(self._has_certain_callers, self._shuffled(METHOD)):
            callers = [self._index.node(edge.source) for edge in self._index.calls_to(method.id)]
            if len(callers) in _LIST_SIZES and all(node.kind == METHOD and _is_nameable(node) for node in callers):
                yield _callers_prompt(method), sorted({_spoken(caller) for caller in callers})

    def paths(self) -> Iterator[_Draft]:
        for hops in (3, 2):
            for start in self._shuffled(METHOD):
                if chains := self._only_shortest_chains(start, hops):
                    _, *between, end = self._random.choice(chains)
                    prompt = (
                        f"What is the shortest chain of direct calls from {_cited(start)} to {_cited(end)}? Take each"
                        " call to the declaration that the compiler binds. Name each method on it as Class.method."
                    )
                    yield prompt, [_spoken(node) for node in between]

    def implementations(self) -> Iterator[_Draft]:
        for interface in self._shuffled("interface"):
            edges = self._index.below(interface.id)
            subtypes = [self._index.node(edge.source) for edge in edges]
            if len(edges) in _LIST_SIZES and all(edge.provenance == EXTRACTED for edge in edges):
                prompt = f"Which named types, tests included, directly implement or extend {_cited(interface)}?"
                yield prompt, sorted({node.name for node in subtypes if _is_nameable(node)})

    def traps(self) -> Iterator[_Draft]:
        """By turns a method that does not exist, and one that nothing calls."""
        for pair in itertools.zip_longest(self._invented_methods(), self._uncalled_methods()):
            yield from ((_callers_prompt(method), [NOTHING]) for method in pair if method)

    def _invented_methods(self) -> Iterator[Node]:
        for method in self._shuffled(METHOD):
            name = method.name + self._random.choice(_INVENTED_SUFFIXES)
            if not (self._index.named(name) or self._index.unresolved_named(name) or name in self._external_names):
                yield method._replace(id=method.id.replace(f"#{method.name}(", f"#{name}("), name=name)

    def _uncalled_methods(self) -> Iterator[Node]:
        return (
            method
            for method in self._shuffled(METHOD)
            if not self._index.calls_to(method.id) and self._has_certain_callers(method)
        )

    def _has_certain_callers(self, method: Node) -> bool:
        """With dispatch, a guess or a library's method of the same name in play, two honest answers could differ."""
        index = self._index
        if index.above(method.id) or index.below(method.id) or index.unresolved_named(method.name):
            return False
        sure = all(edge.provenance == EXTRACTED for edge in index.calls_to(method.id))
        return sure and method.name not in self._external_names

    def _only_shortest_chains(self, start: Node, hops: int) -> list[list[Node]]:
        """The chains of that length which no other chain to the same end equals or beats."""
        level: dict[str, list[Node] | None] = {start.id: [start]}  # None: reached in several ways, or doubtfully.
        seen = {start.id}
        for _ in range(hops):
            following: dict[str, list[Node] | None] = {}
            for member, chain in level.items():
                for edge in self._calls_from.get(member, ()):
                    if edge.target not in seen:
                        target = self._index.node(edge.target)
                        clear = edge.provenance == EXTRACTED and target.kind == METHOD and _is_nameable(target)
                        unique = clear and edge.target not in following
                        following[edge.target] = [*chain, target] if chain and unique else None
            level = following
            seen.update(level)
        return [chain for _, chain in sorted(level.items()) if chain]

    def _shuffled(self, kind: str) -> list[Node]:
        nodes = [node for node in self._nodes if node.kind == kind]
        self._random.shuffle(nodes)
        return nodes


def _is_gradable(prompt: str, expect: list[str]) -> bool:
    """Repeating the question, or naming one item, must not pass for naming another."""
    texts = [text.casefold() for text in (prompt, *expect)]
    return bool(expect) and all(sum(item in text for text in texts) == 1 for item in texts[1:])


def _is_nameable(node: Node) -> bool:
    owner = ids.owner_of(node.id) if ids.is_member(node.id) else node.id
    return not node.implicit and ids.enclosing_member(owner) is None


def _callers_prompt(method: Node) -> str:
    return f"Which methods, tests included, directly call {_cited(method)}? Name each as Class.method."


def _cited(node: Node) -> str:
    return f"{short_name(node.id).replace('#', '.')} (in {node.file})"


def _spoken(method: Node) -> str:
    return f"{ids.type_name(ids.owner_of(method.id))}.{method.name}"
