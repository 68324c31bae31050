"""Find the resources and scripts that may name a declaration to a library.

A common word alone names nothing. It must stand beside its class's name, or where an expression or a tool takes a name.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from kg_action.analysis.unkeyed import files_with
from kg_action.analysis.unread_uses import property_of
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.store.hierarchy import Hierarchy

_SEVERAL_WORDS = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[A-Za-z0-9]_[A-Za-z]")
_PART_OF_A_WORD = re.compile(r"\w")
# Each of these fits the text before a name.
_TAKES_A_TYPE = re.compile(r"""(?i)(?:type|class|alias)\w*["']?\s*[=:]\s*["']?\Z|\bnew +\Z""")
_TAKES_A_METHOD = re.compile(r"""(?:[Mm]ethod|[Ff]unction|[Aa]ction|[Ll]istener)[\w-]*\W{1,6}\Z|::\Z|="#\Z""")
_TAKES_A_PROPERTY = re.compile(r"""(?:[Pp]roperty(?: +name)?|fx:id|path) *= *["'](?:\w+\.)*\Z""")
_IN_AN_EXPRESSION = re.compile(r"(?:(?:[$#*%@]\{|\{\{|\{%|<[%#])[^}\n]*|[$@]!?[\w.()]+)\.\Z|(?:[#*]\{|\{\{[#^]?) *\Z")
_IN_A_SENTENCE = re.compile(r"[\w'\")]\s+\Z|\n\s*\Z")
_NAMES_A_STATEMENT = re.compile(r"""<(?:select|insert|update|delete)\s[^<>]*\bid\s*=\s*["']\Z""")
# The expressions in these are about their own objects, unless they name a class of the project.
_WITH_OWN_OBJECTS = (
    *(".js", ".mjs", ".cjs", ".json", ".py", ".sh", ".bat", ".cmd", ".ps1", ".c", ".cc", ".cpp", ".gradle", ".kts"),
    *(".sql", "pom.xml"),
)
_CONTEXT = 120  # This many characters before a name are looked at.


class _Occurrence(NamedTuple):
    before: str
    after: str  # This is a single character.


def is_telling(name: str) -> bool:
    """A name of several words, such as `lookUpPrice`, seldom occurs by chance."""
    return _SEVERAL_WORDS.search(name) is not None


def class_words(hierarchy: Hierarchy, class_id: str) -> set[str]:
    """Return the words for a class, its relatives and their beans. A mere `Builder` goes by the class around it."""
    relatives = (*hierarchy.at_or_below(class_id), *hierarchy.all_above(class_id))
    names = {_telling_name(each) for each in relatives if not ids.is_in_member(each)}
    return names | {_decapitalized(name) for name in names if is_telling(name)}


class NamesInResources:
    def __init__(self, view: View) -> None:
        self._store = view.store
        self._search = view.require_sources().in_resources_and_scripts
        self._text_of = cache(self._search.text_of)
        self._occurrences = cache(lambda path, word: list(self._find_occurrences(path, word)))
        self._is_taken = cache(self._decide_taken)
        self._with_text = view.store.reads.cache(partial(files_with, view.store, self._search))
        self._naming_class = view.store.reads.cache(
            lambda class_id: self._holding_any(class_words(view.hierarchy, class_id))
        )
        self._naming_type = view.store.reads.cache(lambda cls: list(self._find_naming_type(cls)))

    def naming(self, subject: Node) -> Iterator[str]:
        if subject.is_type or subject.kind == CONSTRUCTOR:
            yield from self._naming_type(subject.id if subject.is_type else subject.owner)
            return
        for word in filter(None, (subject.name, property_of(subject))):
            yield from (path for path in self._with_text(word) if self._names_member(path, word, subject))

    def _find_naming_type(self, class_id: str) -> Iterator[str]:
        """MyBatis takes a class's simple name for its alias, in any case."""
        name, package = ids.type_name(class_id), ids.package_of(class_id)
        binary = ids.qualified_name(class_id).removeprefix(f"{package}.").replace(".", "$")
        for word in dict.fromkeys((name, binary, _decapitalized(name))):
            is_enough = word == binary != name or (word == name and (is_telling(name) or not package))
            for path in self._with_text(word):
                if any(
                    is_enough
                    or (word == name and (before.endswith((".", "/", "$")) or after == "."))
                    or ((word == name or path.endswith(".xml")) and _TAKES_A_TYPE.search(before))
                    for before, after in self._occurrences(path, word)
                ):
                    yield path

    def _names_member(self, path: str, word: str, member: Node) -> bool:
        is_method = member.kind == METHOD and word == member.name
        if path in self._naming_class(member.owner):
            # A mapper's statement is what its method runs, and no use of it.
            return any(
                not (
                    is_method and after != "(" and (_NAMES_A_STATEMENT.search(before) or _IN_A_SENTENCE.search(before))
                )
                for before, after in self._occurrences(path, word)
            )
        if member.flags & PRIVATE or not self._store.modules.can_see(path, member.file):
            return False
        found = self._occurrences(path, word)
        if member.is_static and path.endswith(_WITH_OWN_OBJECTS):
            return False
        if is_method and is_telling(word) and any(each.after == "(" and each.before.endswith(".") for each in found):
            return True
        if member.is_static or path.endswith(_WITH_OWN_OBJECTS):
            return False
        return self._is_taken(path, word, is_method)

    def _decide_taken(self, path: str, word: str, is_method: bool) -> bool:
        """Say whether a word stands where an expression or a tool takes a member's name."""
        marks = (_IN_AN_EXPRESSION, _TAKES_A_METHOD if is_method else _TAKES_A_PROPERTY)
        return any(mark.search(each.before) for each in self._occurrences(path, word) for mark in marks)

    def _holding_any(self, words: set[str]) -> set[str]:
        return {path for word in words for path in self._with_text(word) if self._search.has_word(path, word)}

    def _find_occurrences(self, path: str, word: str) -> Iterator[_Occurrence]:
        text, end = self._text_of(path), 0
        while (start := text.find(word, end)) >= 0:
            end = start + len(word)
            if not _PART_OF_A_WORD.search(text[start - 1 : start] + text[end : end + 1]):
                yield _Occurrence(text[max(0, start - _CONTEXT) : start], text[end : end + 1])


def _telling_name(class_id: str) -> str:
    names = ids.qualified_name(class_id).removeprefix(f"{ids.package_of(class_id)}.").split(".")
    return names[-1] if is_telling(names[-1]) else names[0]


def _decapitalized(name: str) -> str:
    return name[:1].lower() + name[1:]
