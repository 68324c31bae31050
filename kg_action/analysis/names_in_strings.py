"""Find the Java strings that may name a declaration: to reflection, in an annotation, or in an expression."""

import re
from collections.abc import Callable, Iterator

from kg_action.analysis.names_in_resources import class_words, is_telling
from kg_action.analysis.unkeyed import files_with
from kg_action.analysis.unread_uses import property_of
from kg_action.analysis.view import View
from kg_action.graph.model import CONSTRUCTOR, FIELD, Node

# A name stands in a string as code does, and not as a word of a sentence, in one of these ways. A NUL is the name.
_AS_CODE = re.compile(r'[".#:$]\0(?:"|(?=[.#($]\w))|(?<![\w$])\0\(|(?:[@#]|[\w)]\.)\0(?!\w)|/\0(?:\.class|\.java|;|")')
_EVERYWHERE = ("toString", "hashCode", "valueOf", "isEmpty")
_REFLECTING = frozenset(
    (
        *("getMethod", "getDeclaredMethod", "getField", "getDeclaredField", "findMethod", "findField", "invokeMethod"),
        *("invokeGetterMethod", "invokeSetterMethod", "invokeStaticMethod", "getMethodIfAvailable", "getStaticMethod"),
        *("setField", "readField", "writeField", "readDeclaredField", "writeDeclaredField", "readStaticField"),
        *("findVirtual", "findStatic", "findVarHandle", "newUpdater", "setTargetMethod", "setInitMethodName"),
        *("setDestroyMethodName", "setFactoryMethodName", "getMethods", "getDeclaredMethods", "getDeclaredFields"),
        *("forName", "loadClass", "parseExpression", "setInternalState", "getInternalState"),
    )
)


def _is_expression(text: str, name: str) -> bool:
    """Expressions name their variables and beans with one of these marks, as in `#order.total` or `@prices.rate`."""
    return any(mark in text.rpartition(name)[0] for mark in "#@$")


class NamesInStrings:
    def __init__(self, view: View, counts: Callable[[str], bool]) -> None:
        self._store = view.store
        self._hierarchy = view.hierarchy
        self._counts = counts
        cache = view.store.reads.cache
        self._holding = cache(lambda name: list(self._find_holding(name)))
        self._class_words = cache(lambda class_id: class_words(view.hierarchy, class_id))
        self._reflects = cache(self._decide_reflects)
        self._annotation_lines = cache(self._find_annotation_lines)

    def naming(self, subject: Node) -> Iterator[tuple[str, int]]:
        for path, line, text in self._holding(subject.name):
            if not self._is_own_name(path, line, subject) and self._may_name(path, line, text, subject):
                yield path, line
        if name := property_of(subject):
            yield from ((path, line) for path, line, text in self._holding(name) if _is_expression(text, name))

    def _find_holding(self, name: str) -> Iterator[tuple[str, int, str]]:
        for path in filter(self._counts, files_with(self._store, self._store.strings, name)):
            for text, lines in self._store.whole_file(path).string_lines.items():
                # One pattern serves every name, since compiling one for each would cost more than the search.
                if name in text and _AS_CODE.search(text.replace(name, "\0")):
                    yield from ((path, line, text) for line in lines)

    def _is_own_name(self, path: str, line: int, subject: Node) -> bool:
        """A constant's value and a log message often repeat the name of the declaration that they stand in."""
        if line in self._annotation_lines(path):
            return False  # A name, an expression or a query there may well be a use.
        namesakes = self._store.file(path).named.get(subject.name, ())
        return any(each.line <= line <= each.last_line for each in namesakes) and not self._reflects(path)

    def _may_name(self, path: str, line: int, text: str, subject: Node) -> bool:
        name, is_whole = subject.name, text == f'"{subject.name}"'
        if subject.is_type or subject.kind == CONSTRUCTOR:
            return is_telling(name) or f".{name}" in text or f"${name}" in text or self._reflects(path)
        if f"/{name}" in text:
            return False
        if any(each in text for each in self._class_words(subject.owner)) or self._reflects(path):
            return True
        if subject.kind == FIELD and subject.is_static:
            return False
        if not is_whole and subject.is_static and (name in _EVERYWHERE or not is_telling(name)):
            return False  # An expression names the class of a static method, and `concat(` may be SQL's.
        if not is_whole:
            is_call = f"{name}(" in text and (is_telling(name) or line in self._annotation_lines(path))
            return is_call or _is_expression(text, name)
        # A name may go to a library with the object, as in `new MessageListenerAdapter(receiver, "receive")`.
        classes = self._hierarchy.at_or_below(subject.owner)
        if path == subject.file or any(each in self._store.references_of(path).targets for each in classes):
            return True
        return subject.kind != FIELD and is_telling(name)

    def _find_annotation_lines(self, path: str) -> set[int]:
        return {line for node in self._store.file(path).annotated for line in range(node.first_line, node.line + 1)}

    def _decide_reflects(self, path: str) -> bool:
        table = self._store.references_of(path)
        return any(next(table.calls_named(name), None) for name in _REFLECTING)
