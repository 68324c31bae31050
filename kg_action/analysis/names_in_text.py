"""Find the resources, scripts and Java strings that may name a declaration to a library.

A common word alone names nothing. It must stand beside its class's name, or where an expression or a tool takes a name.
"""

import re
from collections.abc import Iterator
from functools import cache

from kg_action.analysis.unread_uses import property_of
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node

_SEVERAL_WORDS = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[A-Za-z0-9]_[A-Za-z]")
_REFLECTING = re.compile(
    r"(?:get|find|set|read|write)\w*(?:Method|Field)\w*|invoke\w*|find(?:Virtual|Static)\w*|newUpdater"
)
_BEFORE_A_TYPE = re.compile(r"""(?i)(?:type|class|alias|name)\w*["']?\s*[=:]\s*["']?\Z|<\Z|\bnew +\Z""")
_BEFORE_A_METHOD = re.compile(r"(?:[Mm]ethod|[Ff]unction|action|onAction)[\w-]*\W{1,6}\Z|::\Z")
_IN_AN_EXPRESSION = re.compile(r"(?:[$#*%@]\{|\{\{|<[%#]|[$@][!\w])[^}\n]*\Z")
_BEFORE_A_PROPERTY = re.compile(r"""(?:[Pp]roperty(?: +name)?|fx:id) *= *["'](?:\w+\.)*\Z""")
_STATEMENT = re.compile(r"""<(?:select|insert|update|delete)\s[^<>]*\bid\s*=\s*["']\Z""")
_FOR_BROWSERS_OR_SHELLS = (".js", ".mjs", ".cjs", ".json", ".py", ".sh", ".bat", ".cmd", ".ps1", ".c", ".cc", ".cpp")
_AS_CODE = re.compile(
    r"""(?<=[".#:$/])(\w++)(?=["$)}]|[.#(]\w)|(?<![\w$])([\w$]++)\(|(?<=[@#])(\w++)|(?<=[\w)]\.)(\w++)"""
)
_CONTEXT = 120  # This many characters before a name are looked at.


class NamesInText:
    def __init__(self, view: View) -> None:
        self._view = view
        self._store = view.store
        self.search = view.require_sources().in_resources_and_scripts
        self._text_of = cache(self.search.text_of)
        self._class_words = cache(self._find_class_words)
        self._reflects = cache(self._decide_reflects)

    def resources(self, subject: Node) -> Iterator[str]:
        if subject.is_type or subject.kind == CONSTRUCTOR:
            cls = subject if subject.is_type else self._store.node(subject.owner)
            yield from self._naming_type(cls)
            return
        for word in filter(None, (subject.name, property_of(subject))):
            yield from (path for path in self.search.with_text(word) if self._names_member(path, word, subject))

    def strings(self, subject: Node) -> Iterator[tuple[str, int]]:
        """Yield the places of the Java strings that hold a name as code does, and not as a word of a sentence."""
        store, name = self._store, subject.name
        for path in store.strings.with_text(name):
            for text, lines in store.whole_file(path).string_lines.items():
                if name in text and _holds_as_code(text, name):
                    yield from ((path, line) for line in lines if self._may_name(path, line, text, subject))

    def _naming_type(self, cls: Node) -> Iterator[str]:
        """MyBatis takes a class's simple name for its alias, in any case."""
        package = ids.package_of(cls.id)
        binary = ids.qualified_name(cls.id).removeprefix(f"{package}.").replace(".", "$")
        for word in dict.fromkeys((cls.name, binary, _decapitalized(cls.name))):
            is_telling = word == binary != cls.name or (word == cls.name and _SEVERAL_WORDS.search(word))
            for path in self.search.with_text(word):
                if any(
                    is_telling
                    or (word == cls.name and (not package or before.endswith((".", "/", "$")) or after == "."))
                    or (path.endswith(".xml") and _BEFORE_A_TYPE.search(before) and "name" not in before[-8:])
                    or (word == cls.name and _BEFORE_A_TYPE.search(before))
                    for before, after in self._occurrences(path, word)
                ):
                    yield path

    def _names_member(self, path: str, word: str, member: Node) -> bool:
        # A mapper's statement is what its method runs, and no use of it.
        found = [each for each in self._occurrences(path, word) if not _STATEMENT.search(each[0])]
        if not found or any(self.search.has_word(path, each) for each in self._class_words(member.owner)):
            return bool(found)
        if member.flags & PRIVATE or not self._store.modules.can_see(path, member.file):
            return False
        is_telling = word == member.name and _SEVERAL_WORDS.search(word)
        if member.kind == METHOD and is_telling and any(after == "(" for _, after in found):
            return True
        if member.is_static or path.endswith(_FOR_BROWSERS_OR_SHELLS):
            return False
        marks = (
            _IN_AN_EXPRESSION,
            _BEFORE_A_METHOD if word == member.name and member.kind == METHOD else _BEFORE_A_PROPERTY,
        )
        return any(mark.search(before) for before, _ in found for mark in marks)

    def _occurrences(self, path: str, word: str) -> Iterator[tuple[str, str]]:
        """Yield the text before each occurrence of a whole word, with the character after it."""
        text, end = self._text_of(path), 0
        while (start := text.find(word, end)) >= 0:
            end = start + len(word)
            if (
                not f"_{text[start - 1 : start] or ' '}".isidentifier()
                and not f"_{text[end : end + 1] or ' '}".isidentifier()
            ):
                yield text[max(0, start - _CONTEXT) : start], text[end : end + 1]

    def _find_class_words(self, class_id: str) -> set[str]:
        """A member may be named through a relative of its class, or through a bean of one."""
        hierarchy = self._view.hierarchy
        names = set(map(ids.type_name, (*hierarchy.at_or_below(class_id), *hierarchy.all_above(class_id))))
        return names | {_decapitalized(name) for name in names if _SEVERAL_WORDS.search(name)}

    def _may_name(self, path: str, line: int, text: str, subject: Node) -> bool:
        file = self._store.whole_file(path)
        around = [node for node, _ in file.declarations_on([line])]
        if any(node.annotations and line <= node.line and node != subject for node in around):
            return True
        # A constant's value and a log message often repeat the name of the declaration that they stand in.
        is_own = path == subject.file and subject.first_line <= line <= subject.last_line
        if (is_own or any(node.name == subject.name for node in around)) and not self._reflects(path):
            return subject.kind == CONSTRUCTOR and f".{subject.name}" in text
        if subject.is_type or subject.kind == CONSTRUCTOR:
            return text != f'"{subject.name}"' or bool(_SEVERAL_WORDS.search(subject.name)) or self._reflects(path)
        if self._reflects(path) or any(each in text for each in self._class_words(subject.owner)):
            return True
        if subject.kind == FIELD and subject.is_static:
            return False
        is_expression = text != f'"{subject.name}"' and any(mark in text for mark in "#@$")
        return is_expression or bool(_SEVERAL_WORDS.search(subject.name)) or self._hands_class(path, subject)

    def _hands_class(self, path: str, member: Node) -> bool:
        """A name may go to a library with the object, as in `new MessageListenerAdapter(receiver, "receive")`."""
        targets = self._store.references_of(path).targets
        return any(each in targets for each in self._view.hierarchy.at_or_below(member.owner)) or path == member.file

    def _decide_reflects(self, path: str) -> bool:
        calls = self._store.description_of(path).call_numbers
        return any(_REFLECTING.fullmatch(name) for name in {name for name, _ in calls})


def _holds_as_code(text: str, name: str) -> bool:
    """The same few patterns serve every name, since compiling one for each would cost more than the search."""
    return any(name in found for found in _AS_CODE.findall(text))


def _decapitalized(name: str) -> str:
    return name[:1].lower() + name[1:]
