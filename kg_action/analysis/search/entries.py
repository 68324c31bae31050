"""Make an entry of each declaration that somebody wrote, and say how strongly each term marks it.

A term's level is its BM25F weight without the part that depends on other files, so an edit changes no other entry.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from kg_action.analysis.documentation import is_documenting
from kg_action.analysis.names import short_name
from kg_action.analysis.search.passages import Passage, passages_of
from kg_action.analysis.search.words import plain, runs_in, terms_and_pairs_of, terms_of
from kg_action.graph.description import Annotation
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.graph.record import Outline

TOP_LEVEL = 15
_SATURATION = 1.5
_LONGEST_TEXT = 300
_FEW_NAMES = 12  # A method with fewer names in its code does little of its own.
_MEMBERS = (METHOD, CONSTRUCTOR, FIELD)
_KEYWORDS = frozenset(
    """public private protected static final void return class new this null true false int long boolean if else for
    try catch throws extends implements var super Override String""".split()  # noqa: SIM905
)
_ACCESSOR = re.compile(r"(?:get|set|is|with)[A-Z]")
_BOILERPLATE = ("equals", "hashCode", "toString")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-#+0-9.$]*[a-zA-Z]")


class _Part(NamedTuple):
    weight: float
    usual_length: int  # In a longer text than this, each term counts for less.
    terms_of: Callable[[str], Sequence[str]] = terms_of


_NAME = _Part(3.0, 5, terms_and_pairs_of)
_OWNER = _Part(3.5, 7, terms_and_pairs_of)
_PACKAGE = _Part(0.5, 8)
_ROUTE = _Part(1.5, 8)
_COMMENT = _Part(1.2, 10)
_OWNER_COMMENT = _Part(0.5, 15)
_STRINGS = _Part(0.7, 15)
_CODE = _Part(1.0, 35)


class Entry(NamedTuple):
    id: str
    kind: str
    name: str
    line: int
    is_namesake: bool  # Its class has another member of that name.
    is_abstract: bool
    overridden: str  # This is the id of a method that it overrides.
    worth: float  # This says how likely a declaration of its sort is to be wanted, up to 1.
    routes: list[str]
    texts: list[str]  # These are its comments and strings, from which a row quotes.
    phrases: list[str]  # These are its routes and strings as `plain` gives them. A placeholder ends a phrase.
    levels: dict[str, int]


def entries_of(outline: Outline, text: str | None, routes: Mapping[str, Sequence[str]]) -> Iterator[Entry]:
    """A local or anonymous class counts as text of the member around it."""
    declared = [node for node in (*outline.nodes, *outline.other_nodes) if node.is_type or node.kind in _MEMBERS]
    nodes = [node for node in declared if not node.is_local and not node.implicit]
    names = Counter((node.owner, node.name) for node in declared)
    overridden = {edge.source: edge.target for edge in outline.inheritance}
    about: dict[str, list[str]] = {}
    is_shell = _is_shell(declared)
    for node, passage in ((node, Passage()) for node in nodes) if text is None else passages_of(text, nodes):
        own_routes = routes.get(node.id, ())
        code = [run for run in runs_in(passage.code) if run not in _KEYWORDS]
        worth = 1.0 if own_routes else _worth(node, len(code)) * (0.5 if is_shell else 1)
        if node.is_type:
            about[node.id] = runs_in(" ".join([passage.comment, *passage.labels]))[: _OWNER_COMMENT.usual_length]
        literals = [*passage.labels, *passage.strings]
        parts = (
            (_NAME, [node.name]),
            (_OWNER, [] if node.kind == CONSTRUCTOR else runs_in(short_name(node.owner or node.id))),
            (_PACKAGE, runs_in(outline.package)),
            (_ROUTE, runs_in(" ".join([*own_routes, "endpoint"])) if own_routes else []),
            (_OWNER_COMMENT, about.get(node.owner, [])),
            (_COMMENT, runs_in(" ".join([passage.comment, *passage.labels]))),
            (_STRINGS, runs_in(" ".join([*passage.strings, *passage.remarks]))),
            (_CODE, code),
        )
        yield Entry(
            node.id,
            node.kind,
            node.name,
            node.line,
            names[node.owner, node.name] > 1,
            node.is_abstract,
            overridden.get(node.id, "") if node.kind == METHOD else "",
            worth,
            list(own_routes),
            _quotable(passage),
            list(dict.fromkeys(chain(map(plain, own_routes), *map(_phrases_of, literals)))),
            _levels(parts, worth),
        )


def _levels(parts: Sequence[tuple[_Part, list[str]]], worth: float) -> dict[str, int]:
    weights: dict[str, float] = {}
    for part, runs in parts:
        if runs:
            terms = list(chain.from_iterable(map(part.terms_of, runs)))
            weight = part.weight / max(1, 0.2 + 0.8 * len(terms) / part.usual_length)
            for term in terms:
                weights[term] = weights.get(term, 0) + weight
    scale = TOP_LEVEL * worth
    return {term: int(scale * weight / (weight + _SATURATION)) + 1 for term, weight in weights.items()}


def _worth(node: Node, size: int) -> float:
    """`size` counts the names in its code."""
    if node.kind == FIELD:
        return 0.75 if node.is_constant or (node.is_static and node.is_public) else 0.5
    if node.kind == CONSTRUCTOR:
        return 0.6
    if node.is_type:
        return 0.9
    is_accessor = _ACCESSOR.match(node.name) and size <= 3 + 2 * len(node.parameters) and not node.is_abstract
    return 0.55 if is_accessor or node.name in _BOILERPLATE else 0.85 if node.is_abstract or size < _FEW_NAMES else 1.0


def _is_shell(declared: Sequence[Node]) -> bool:
    """Say whether a file has no method, and only describes an API to Swagger."""
    annotations = {name for node in declared for name in node.annotations}
    has_methods = any(node.kind == METHOD for node in declared)
    return not has_methods and any(is_documenting(Annotation(name, {}, 0)) for name in annotations)


def _quotable(passage: Passage) -> list[str]:
    """Leave out the tags of a doc comment, and code that is commented out."""
    remarks = [each for each in passage.remarks if not each.endswith((";", "{"))]
    texts = dict.fromkeys([passage.comment.partition(" @")[0], *passage.labels, *passage.strings, *remarks])
    return [text[:_LONGEST_TEXT] for text in texts if text]


def _phrases_of(literal: str) -> list[str]:
    return [phrase for phrase in map(plain, _PLACEHOLDER.split(literal)) if phrase.count(" ") > 2]
