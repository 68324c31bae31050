"""Put together the texts that code builds from many pieces, with `+`, `+=`, builders and formats.

`Evaluation` gives every combination of a text's alternatives, and a query with ten optional clauses has a thousand.
Here each alternative stands in at least one text, and all that may be appended is.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph import ids
from kg_action.graph.description import (
    Array,
    Case,
    DescribedCall,
    Element,
    FieldValue,
    LocalValue,
    OneOf,
    Operation,
    Result,
    Value,
)
from kg_action.store.files import grouped
from kg_action.store.hierarchy import simple_name

BUILDERS = ("StringBuilder", "StringBuffer", "StringJoiner")
_TEXTUAL = ("String", "String[]", "CharSequence", "List", *BUILDERS)
_APPENDING = ("append", "add")
_KEEPING = ("toString", "trim", "strip", "stripIndent", "intern", "replace", "replaceAll", "toLowerCase", "toUpperCase")
_SPECIFIER = re.compile(r"%(?:(\d+)\$)?[sd]|\{(\d+)\}")
_MOST_TEXTS = 32
_MOST_PIECES = 2000
_DEEPEST = 60


class Piece(NamedTuple):
    text: str
    member: str = ""  # This holds the literal, or is the field that is given it.


Text = tuple[Piece, ...]
_UNKNOWN: list[Text] = [(Piece(UNKNOWN),)]
_SPACE: list[Text] = [(Piece(" "),)]


def spelt(text: Text) -> str:
    return "".join([piece.text for piece in text])


class Assembly:
    """Each family makes its own, which lasts as long as its search."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._known: dict[object, list[Text]] = {}
        self._appended = cache(self._find_appended)
        self._depth = 0

    def texts(self, path: str, member: str, value: Value) -> list[Text]:
        if isinstance(value, str):
            return [(Piece(value, member),)]
        if self._depth > _DEEPEST:
            return _UNKNOWN
        self._depth += 1
        try:
            return self._texts(path, member, value) or _UNKNOWN
        finally:
            self._depth -= 1

    def held_by(self, member: str) -> list[Text]:
        """Return what a field holds, or what a method returns."""
        store = self._code.store
        if member not in self._known:
            self._known[member] = _UNKNOWN
            if store.declares(member) and simple_name((declared := store.described(member)).type) in _TEXTUAL:
                self._known[member] = self._variable(store.node(member).file, member, member, declared.values)
        return self._known[member]

    def _texts(self, path: str, member: str, value: Value) -> list[Text]:
        description = self._code.store.description_of(path)
        match value:
            case Operation() if set(value.operators) == {"+"}:
                return _joined(self.texts(path, member, each) for each in value.operands)
            case OneOf() | Array():
                return _either(self.texts(path, member, each) for each in value.values)
            case Case(value=inner) | Element(of=inner):
                return self.texts(path, member, inner)
            case FieldValue():
                return self.held_by(value.field)
            case LocalValue() | Result():
                if (key := (path, type(value), value)) not in self._known:
                    self._known[key] = _UNKNOWN
                    self._known[key] = (
                        self._result(path, description.call(value.call))
                        if isinstance(value, Result)
                        else self._variable(path, member, value.number, description.values_of(value))
                    )
                return self._known[key]
        return _UNKNOWN

    def _variable(self, path: str, member: str, variable: str | int, values: list[Value]) -> list[Text]:
        """What is appended belongs to all that was assigned since the last time that something was."""
        finished: list[list[Text]] = []
        current: list[Text] = []
        was_appended = False
        for value in (each.value if type(each) is Case else each for each in values):
            if type(value) is Operation and _variable_of(value.operands[0]) == variable:
                added = _joined(self.texts(path, member, each) for each in value.operands[1:])
                current, was_appended = _continued(current or _UNKNOWN, added), True
                continue
            if was_appended:
                finished, current, was_appended = [*finished, current], [], False
            current = _either([current, self.texts(path, member, value)])
        texts = _either([*finished, current]) or _UNKNOWN
        for call in self._appended(path).get(variable, ()):
            added = self.texts(path, call.source, call.arguments[0])
            texts = _joined([texts, added]) if type(call.on) is Result else _continued(texts, added)
        return texts

    def _result(self, path: str, call: DescribedCall) -> list[Text]:
        cls, name = simple_name(call.receiver), call.name
        arguments = (self.texts(path, call.source, each) for each in call.arguments)
        if cls in BUILDERS and name == ids.CONSTRUCTOR_NAME:
            return next(arguments) if call.types == ["java.lang.String"] and cls != "StringJoiner" else [()]
        if cls in BUILDERS and _variable_of(builder := self._builder_of(path, call)) is not None:
            return self.texts(path, call.source, builder)
        if (cls in BUILDERS and name in _APPENDING) or (cls, name) == ("String", "concat"):
            between: list[Text] = _SPACE if cls == "StringJoiner" else [()]
            return _joined([self.texts(path, call.source, call.on), between, *arguments])
        if cls in ("String", *BUILDERS) and name in _KEEPING:
            return self.texts(path, call.source, call.on)
        if (cls, name) == ("String", "formatted"):
            return _formatted(self.texts(path, call.source, call.on), list(arguments))
        if cls in ("String", "MessageFormat") and name == "format":
            given = list(arguments)[call.types[:1] == ["java.util.Locale"] :]
            return _formatted(given[0], given[1:]) if given else _UNKNOWN
        if (cls, name) == ("String", "join") and call.arguments[2:]:
            between = next(arguments)
            return _joined(each for argument in arguments for each in (argument, between))
        if (cls, name) in (("List", "of"), ("Arrays", "asList")):
            return _either(arguments)
        if len(call.targets) != 1 or ids.is_library_member(call.targets[0]):
            return _UNKNOWN
        methods = self._code.hierarchy.at_or_below(call.targets[0])
        written = [each for each in methods if not self._code.is_abstract(each)]
        return _either(map(self.held_by, written)) if len(written) <= 2 else self.held_by(call.targets[0])

    def _builder_of(self, path: str, call: DescribedCall) -> Value:
        """Return what a chain of appending calls begins with."""
        description, on = self._code.store.description_of(path), call.on
        while type(on) is Result and (before := description.call(on.call)).name in _APPENDING:
            on = before.on
        return on

    def _find_appended(self, path: str) -> dict[str | int | None, list[DescribedCall]]:
        description = self._code.store.description_of(path)
        calls = (
            description.call(number)
            for number, (_, _, name, receiver, types) in enumerate(description.bodies.calls)
            if name in _APPENDING and types and simple_name(receiver) in BUILDERS
        )
        return grouped((_variable_of(self._builder_of(path, call)), call) for call in calls)


def _variable_of(value: Value) -> str | int | None:
    return value.number if type(value) is LocalValue else value.field if type(value) is FieldValue else None


def _either(alternatives: Iterable[list[Text]]) -> list[Text]:
    return list(dict.fromkeys(text for texts in alternatives for text in texts))[:_MOST_TEXTS]


def _joined(parts: Iterable[list[Text]]) -> list[Text]:
    listed = [each or _UNKNOWN for each in parts]
    return [
        tuple([piece for texts in listed for piece in texts[min(number, len(texts) - 1)]][:_MOST_PIECES])
        for number in range(max(map(len, listed), default=1))
    ]


def _continued(texts: list[Text], added: list[Text]) -> list[Text]:
    """Two statements may exclude each other, so their texts must not run into one word."""
    is_in_name = texts[0] and texts[0][-1].text.endswith(("_", ".", "`", '"'))
    return _joined([texts, added] if is_in_name else [texts, _SPACE, added])


def _formatted(templates: list[Text], arguments: list[list[Text]]) -> list[Text]:
    def parts(template: Text) -> Iterable[list[Text]]:
        unnumbered = 0
        for text, member in template:
            start = 0
            for found in _SPECIFIER.finditer(text):
                position = int(found[1]) - 1 if found[1] else int(found[2]) if found[2] else unnumbered
                unnumbered += not (found[1] or found[2])
                yield [(Piece(text[start : found.start()], member),)]
                yield arguments[position] if 0 <= position < len(arguments) else _UNKNOWN
                start = found.end()
            yield [(Piece(text[start:], member),)]

    return _either(_joined(parts(template)) for template in templates)
