"""Find the files that hold some words."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, cached_property
from typing import NamedTuple

from kg_action.store.files import grouped

_WORD = re.compile(rb"[\w$\x80-\xff]+")
_ONLY_STEMS = re.sub(rb"\W", b" ", bytes(range(256)))
_SEARCHES_BEFORE_INDEXING = 100  # Indexing every word takes about as long as this many searches.
_NAME = re.compile(r"\w+")
_TEMPLATE = r"\$\{(?:[^{}]|\{[^{}]*\})*+\}"
_COMMENT_OR_STRING = re.compile(
    rf"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"{{3}}(?s:.*?)(?:"{{3,}}|\Z)|"(?:{_TEMPLATE}|\\.|[^"\\\n])*+"?"""
    r"|'(?:\\.|[^'\\\n])*+'|`[^`\n]+`"
)
_TEMPLATE_OR_BREAK = re.compile(rf"{_TEMPLATE}|\n")
_CONTEXT = 160  # This many characters before a name are looked at.


class Form(Enum):
    """A name stands in code in one of these ways. Each has a pattern for the code before it, and for that after it."""

    IMPORTED = r"\b(?:import|package) +(?:static +)?[\w.]*", ""
    REFERRED_TO = r"::|\.&", ""
    DECLARED_AS_METHOD = r"\b(?:fun|def)\s+(?:<[^(]*>\s*)?(?:[\w<>?, ]+\.)?", ""
    DECLARED = r"\b(?:val|var|class|object|interface)\s+", ""
    CALLED_WITH_NOTHING = "", r"(?:<[\w\s,.?*<>]+>)?\(\s*\)(?! *\{)"
    CALLED = "", r"(?:<[\w\s,.?*<>]+>)? *[({]"
    PARAMETER = r"[(,]\s*", r"\s*(?::(?!:)|=(?!=))"
    ASSIGNED = "", r"\s*=(?!=)"
    UPDATED = "", r"\s*[-+*/%]=|\+\+|--"
    READ = "", ""


_FORMS = [(form, re.compile(rf"(?:{form.value[0]})\Z"), re.compile(form.value[1])) for form in Form]
_QUALIFIER = re.compile(r"(?:\b(\w++)[?!\s]*+)?\.\s*\Z")


class Occurrence(NamedTuple):
    line: int
    form: Form
    qualifier: str | None  # This is the word before its dot, or empty after a bracket. Without a dot it is None.


class TextSearch:
    def __init__(self, paths: Sequence[str], read: Callable[[], Iterable[bytes]]) -> None:
        """The files are read when the first search needs them."""
        self._paths = paths
        self._read = read
        self._found: dict[str, list[str]] = {}
        self._uses_index = False
        self._words: dict[str, set[bytes]] = {}

    def holding(self, pairs: Collection[tuple[str, str]]) -> list[str]:
        """Return the files that hold both words of one of the pairs. The second is searched for first."""
        found = (path for one, other in pairs for path in self.with_text(other) if self._has(path, one, other))
        return sorted(set(found)) if self._paths else []

    def with_text(self, word: str) -> list[str]:
        """Return the files that hold a word, and perhaps some in which it is only part of one."""
        if word not in self._found:
            wanted = _encoded(word)
            stem = stem_of(word) if self._uses_index or len(self._found) >= _SEARCHES_BEFORE_INDEXING else b""
            paths = self._index.get(stem, []) if stem else self._paths
            self._found[word] = [path for path in paths if stem == wanted or wanted in self.contents[path]]
        return self._found[word]

    def use_index(self) -> None:
        """From now on no word is found within a longer one of ASCII, whatever was searched for before."""
        self._uses_index, self._found = True, {}

    def text_of(self, path: str) -> str:
        return self.contents[path].decode("utf-8", "replace")

    def has_word(self, path: str, word: str) -> bool:
        return _encoded(word) in self._words_in(path)

    def _has(self, path: str, *words: str) -> bool:
        return self._words_in(path).issuperset(map(_encoded, words))

    def _words_in(self, path: str) -> set[bytes]:
        if path not in self._words:
            self._words[path] = set(_WORD.findall(self.contents[path]))
        return self._words[path]

    @cached_property
    def contents(self) -> dict[str, bytes]:
        return dict(zip(self._paths, self._read() if self._paths else (), strict=True))

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        return grouped((stem, path) for path, content in self.contents.items() for stem in stems_in(content))


class CodeSearch(TextSearch):
    """Search Kotlin, Groovy, Scala or Java, and tell its code from its comments and strings."""

    def __init__(self, paths: Sequence[str], read: Callable[[], Iterable[bytes]]) -> None:
        super().__init__(paths, read)
        self._code_of = cache(lambda path: _COMMENT_OR_STRING.sub(_code_in, re.sub(r"\r\n?", "\n", self.text_of(path))))
        self.occurrences = cache(lambda path, name: list(self._occurrences(path, name)))
        self._names_in_strings = cache(self._find_names_in_strings)
        self.names_in = cache(lambda path: frozenset(_NAME.findall(self._code_of(path))))

    def is_outside_comments(self, path: str, name: str) -> bool:
        return name in self.names_in(path) or name in self._names_in_strings(path)

    def _find_names_in_strings(self, path: str) -> set[str]:
        strings = (each for each in _COMMENT_OR_STRING.findall(self.text_of(path)) if not each.startswith("/"))
        return set(_NAME.findall(" ".join(strings)))

    def _occurrences(self, path: str, name: str) -> Iterator[Occurrence]:
        code, line, counted = self._code_of(path), 1, 0
        for found in re.finditer(rf"{re.escape(name)}(?!\w)", code):
            start = found.start()
            if not _NAME.match(code[start - 1 : start]):
                line, counted = line + code.count("\n", counted, start), start
                before = code[max(0, start - _CONTEXT) : start]
                form = next(
                    each for each, left, right in _FORMS if right.match(code, found.end()) and left.search(before)
                )
                yield Occurrence(line, form, dot[1] or "" if (dot := _QUALIFIER.search(before)) else None)


def stems_in(content: bytes) -> set[bytes]:
    """A stem is a run of ASCII letters, digits and underscores. Whatever else stands beside a name may end it."""
    return set(content.translate(_ONLY_STEMS).split())


def stem_of(word: str) -> bytes:
    """Return a stem that every text has in which the word stands alone. It is empty if the word has none."""
    return max(_encoded(word).translate(_ONLY_STEMS).split(), key=len, default=b"")


def _code_in(found: re.Match[str]) -> str:
    """Keep the line breaks of a comment or a string, and what a template evaluates."""
    text = found[0]
    if text.startswith("`"):
        return text[1:-1] if text[1:-1].isidentifier() else "_"
    if not text.startswith('"'):
        return "\n" * text.count("\n") or (" " if text.startswith("/") else "''")
    return '"' + "".join(each.removeprefix("$") for each in _TEMPLATE_OR_BREAK.findall(text)) + '"'


def _encoded(word: str) -> bytes:
    return word.encode("utf-8", "replace")
