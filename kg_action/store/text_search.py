"""Find the files that hold some words."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from kg_action.store.files import grouped

_WORD = re.compile(rb"[\w$\x80-\xff]+")
_SEARCHES_BEFORE_INDEXING = 100  # Indexing every word takes about as long as this many searches.


class TextSearch:
    def __init__(self, paths: Sequence[str], read: Callable[[], Iterable[bytes]]) -> None:
        """The files are read when the first search needs them."""
        self._paths = paths
        self._read = read
        self._found: dict[str, list[str]] = {}
        self._words: dict[str, set[bytes]] = {}

    def holding(self, pairs: Collection[tuple[str, str]]) -> list[str]:
        """Return the files that hold both words of one of the pairs. The second is searched for first."""
        found = (path for one, other in pairs for path in self.with_text(other) if self._has(path, one, other))
        return sorted(set(found)) if self._paths else []

    def with_text(self, word: str) -> list[str]:
        """Return the files that hold a word, and perhaps some in which it is only part of one."""
        if word not in self._found:
            wanted = _encoded(word)
            if len(self._found) >= _SEARCHES_BEFORE_INDEXING:
                return self._index.get(wanted, [])
            self._found[word] = [path for path, content in self._contents.items() if wanted in content]
        return self._found[word]

    def text_of(self, path: str) -> str:
        return self._contents[path].decode("utf-8", "replace")

    def _has(self, path: str, *words: str) -> bool:
        return self._words_in(path).issuperset(map(_encoded, words))

    def _words_in(self, path: str) -> set[bytes]:
        if path not in self._words:
            self._words[path] = set(_WORD.findall(self._contents[path]))
        return self._words[path]

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        return dict(zip(self._paths, self._read() if self._paths else (), strict=True))

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        return grouped((word, path) for path, content in self._contents.items() for word in set(_WORD.findall(content)))


def _encoded(word: str) -> bytes:
    return word.encode("utf-8", "replace")
