"""Find the keys by which the implementations of one interface are told apart.

A column is one thing that each class may say of itself: an element of an annotation, what a method returns, a type
argument, or its name as a bean. A key is the class's words in as few columns as tell the classes apart.

Case does not count, nor which field holds a constant. An object that is read from JSON or the like as some class may
be of any class below it.
"""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from kg_action.analysis.paths.container import Container
from kg_action.analysis.paths.program import Program
from kg_action.analysis.paths.words import Vocabulary, Words, class_in, class_word
from kg_action.frameworks.container.beans import COMPONENTS
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.description import Annotation, FieldValue
from kg_action.graph.model import CONSTRUCTOR, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

Key = frozenset[str]
_Row = dict[str, frozenset[str]]  # Each column has the words of which any will do.

# These say when or how a bean is made, and never what it is for.
_NO_KEYS = ("Conditional", "Order", "Priority", "Profile", "Scope", "DependsOn", "Suppress", "Transactional", "Lazy")
_NO_WORDS = frozenset(("", "true", "false"))
_OF_OBJECT = ("toString", "hashCode", "equals", "getOrder")
_PARTS_OF_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+|.")
_OWN = "its own"
_DEEPEST_SUPPLY = 3
_MOST_COLUMNS = 12
_MOST_KEYS = 200


class Table:
    """A table holds the keys of some classes or lambdas. It is compared by identity."""

    def __init__(self, keys: "Keys", entries: Mapping[str, Iterable[Key]], names: Mapping[str, list[str]] = {}) -> None:
        self.things = frozenset(entries)
        self._entries = [(key, thing) for thing, own in entries.items() for key in own if key]
        self._by_word = grouped((word, (key, thing)) for key, thing in self._entries for word in key)
        self._by_name = names
        self.words = Words(keys.program, keys.vocabulary_of({*self._by_word, *names}), _DEEPEST_SUPPLY)

    @property
    def has_keys(self) -> bool:
        return bool(self._entries or self._by_name)

    def picked_by(self, words: Key, *, may_grow: bool) -> set[str]:
        """A bean's name may happen to be a part of another key, so it counts last."""
        found = {thing for word in words for key, thing in self._by_word.get(word, ()) if key <= words}
        if found or (may_grow and not self._by_word.keys().isdisjoint(words)):
            return found
        return {thing for word in words for thing in self._by_name.get(word, ())}

    def left_by(self, words: Key) -> frozenset[str]:
        """Return those that a part of a key leaves possible."""
        with_word = [frozenset(thing for _, thing in self._by_word.get(word, ())) for word in words]
        return self.things.intersection(*with_word)


class Keys:
    def __init__(self, program: Program, container: Container) -> None:
        self.program = program
        self._store = program.store
        self._container = container
        self._constants = Words(
            program, Vocabulary(lambda word: word not in _NO_WORDS, lambda _: (), has_numbers=True), 1
        )
        self._groups = cache(self._find_groups)
        self.of_classes = cache(self._table_of_classes)
        self.of_labels = cache(lambda labels: Table(self, grouped(labels)))

    def constants_in(self, term: Term) -> list[Key]:
        """Return the words of each value that is wholly known."""
        return [words for words, inputs in self._constants.of(term).items() if words and not inputs]

    def vocabulary_of(self, words: Collection[str]) -> Vocabulary:
        classes = (cls for word in words if (cls := class_in(word)) and self._store.declares(cls))
        above = (each for cls in classes for each in self.program.hierarchy.ancestors_of(cls))
        family = frozenset(filter(self._store.declares, above))
        return Vocabulary(words.__contains__, self.words_of_class, any(map(str.isdigit, words)), family)

    def words_of_class(self, cls: str) -> set[str]:
        rows = self._groups(cls).values()
        return {word for row in rows for words in row.values() if len(words) == 1 for word in words}

    def is_key_method(self, target: str) -> bool:
        return any(self._returned(each) for each in self.program.implementations(target))

    def _table_of_classes(self, things: frozenset[str], by_name: bool) -> Table:
        classes = sorted(filter(self._store.declares, things))
        keys: dict[str, set[Key]] = {thing: set() for thing in things}
        groups = grouped((group, (cls, row)) for cls in classes for group, row in self._groups(cls).items())
        for rows in (dict(each) for each in groups.values()):
            for columns in _telling_columns(list(rows.values()), len(things)):
                for cls, row in rows.items():
                    keys[cls].update(_keys_in(row, columns))
        named = (
            [(name, thing) for thing in sorted(things) for name in self._container.names_of(thing)] if by_name else []
        )
        stems = zip(_stems([name for name, _ in named]), (thing for _, thing in named), strict=True)
        return Table(self, keys, grouped((name.casefold(), thing) for name, thing in (*named, *stems) if name))

    def _find_groups(self, cls: str) -> dict[str, _Row]:
        """Only columns of one group make a key together."""
        store, groups = self._store, dict[str, _Row]()
        path = store.node(cls).file
        for annotation in store.described(cls).annotations:
            for each in self._with_repeated(path, annotation):
                if each.type not in COMPONENTS and not ids.type_name(each.type).startswith(_NO_KEYS):
                    row = {name: self._words([Term(path, value)]) for name, value in each.elements.items()}
                    known = groups.setdefault(each.type, {})
                    known |= {name: known.get(name, words) | words for name, words in row.items()}
        own = groups[_OWN] = {}
        for method in self.program.hierarchy.methods(cls):
            if method.name not in _OF_OBJECT and store.overrides_anything(method):
                own[method.name] = self._returned(method)
        own |= self._given_to_superclass(cls)
        for ancestor, arguments in map(split_type, store.views_of(cls)):
            for position, argument in enumerate(arguments):
                if store.declares(split_type(argument)[0]):
                    groups.setdefault(ancestor, {})[str(position)] = frozenset([class_word(argument)])
        return {group: _without_numbers(row) for group, row in groups.items()}

    def _with_repeated(self, path: str, annotation: Annotation) -> list[Annotation]:
        held = Term(path, annotation.elements.get("value")).items()
        return [each.value for each in held if type(each.value) is Annotation] or [annotation]

    def _returned(self, method: Node) -> frozenset[str]:
        """A method that takes something and answers yes or no, such as `supports`, names its keys in its test."""
        described = self._store.described(method.id)
        if described.type != "boolean" if method.parameters else len(described.values) != 1:
            return frozenset()
        return self._words([Term(method.file, each) for each in described.values])

    def _given_to_superclass(self, cls: str) -> _Row:
        flow = self.program.flow(path := self._store.node(cls).file)
        constructors = (each for each in self._store.members(cls) if each.kind == CONSTRUCTOR)
        calls = (flow.call(number) for each in constructors for number in flow.calls_of(each.id))
        return {
            f"super {position}": self._words([Term(path, value)])
            for call in calls
            if call.name == ids.CONSTRUCTOR_NAME and self.program.hierarchy.is_below(cls, split_type(call.receiver)[0])
            for position, value in enumerate(call.arguments)
        }

    def _words(self, terms: list[Term]) -> frozenset[str]:
        words = set[str]()
        for term in (item for each in terms for item in each.items()):
            value = term.value
            # What an enum constant was made with is shared with others, so it goes by its name alone.
            if type(value) is FieldValue and self._store.described(value.field).type == ids.owner_of(value.field):
                words.add(ids.member_key(value.field).casefold())
            else:
                words.update(*self._constants.of(term))
        return frozenset(words)


def _without_numbers(row: _Row) -> _Row:
    """Beside other words, a number is mostly a rank or a size."""
    filled = {column: words for column, words in row.items() if words}
    return {column: words for column, words in filled.items() if not all(map(str.isdigit, words))} or filled


def _telling_columns(rows: list[_Row], total: int) -> Iterator[tuple[str, ...]]:
    """Yield the smallest sets of columns that tell as many rows apart as all of them do."""

    def distinct(columns: Iterable[str]) -> int:
        return len(set(zip(*(cells[each] for each in columns), strict=True)))

    every = sorted({column for row in rows for column in row})
    cells = {column: [row.get(column) for row in rows] for column in every}
    varying = [each for each in every if distinct([each]) > 1 or len(rows) < total][:_MOST_COLUMNS]
    most, found = distinct(varying), list[set[str]]()
    for size in (1, 2, 3):
        for columns in itertools.combinations(varying, size):
            if not any(each.issubset(columns) for each in found) and distinct(columns) == most:
                found.append(set(columns))
                yield columns
    if not found and varying:
        yield tuple(varying)


def _keys_in(row: _Row, columns: tuple[str, ...]) -> Iterator[Key]:
    choices = itertools.product(*(sorted(row[each]) for each in columns if each in row))
    return map(frozenset, itertools.islice(choices, _MOST_KEYS))


def _stems(names: list[str]) -> list[str]:
    """Code that asks for `kind + "Handler"` supplies only what the names do not share."""
    parts = [_PARTS_OF_NAME.findall(name) for name in names]
    for end in (0, -1):
        while all(len(each) > 1 for each in parts) and len({each[end] for each in parts}) == 1:
            for each in parts:
                del each[end]
    return list(map("".join, parts))
