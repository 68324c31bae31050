r"""The baseline: what `grep -n -E '\bname\s*\('` prints for the same Java files, done in process."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kg_action.store.sources import Sources

_WORD_BYTES = frozenset(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + bytes(range(128, 256)))


class Hit(NamedTuple):
    line: int
    text: bytes

    def printed(self, path: str) -> bytes:
        return b"%s:%d:%s\n" % (path.encode(errors="surrogateescape"), self.line, self.text)


class FileHits(NamedTuple):
    size: int
    hits: list[Hit]
    references: list[Hit]  # Lines with `::name` alone: calls that this grep misses.


class Grep:
    """Remembers results by content, so a second snapshot costs only its changed files."""

    def __init__(self) -> None:
        self._searched: dict[str, set[str]] = {}
        self._found: dict[str, dict[str, FileHits]] = {}

    def search(self, sources: Sources, name: str) -> dict[str, FileHits]:
        self.prepare(sources, [name])
        found = self._found[name]
        return {path: found[blob] for path, blob in sources.snapshot.sources.items() if blob in found}

    def prepare(self, sources: Sources, names: Iterable[str]) -> None:
        """Search for many names in one pass, which takes little longer than for one."""
        blobs = sources.snapshot.sources
        all_blobs = set(blobs.values())
        words, pending = {}, set()
        for name in names:
            self._found.setdefault(name, {})
            if unsearched := all_blobs - self._searched.setdefault(name, set()):
                words[name.encode(errors="replace")] = name
                pending |= unsearched
        if not words:
            return
        # Read backwards, a call begins with its bracket, and `re` finds a fixed first character very quickly.
        calls = re.compile(rb"\([^\S\n]*+(%s)(?![\w\x80-\xff])" % b"|".join(re.escape(word[::-1]) for word in words))
        references = re.compile(rb"::(%s)\b" % b"|".join(map(re.escape, words)))
        paths = [path for path, blob in blobs.items() if blob in pending]
        for path, content in zip(paths, sources.contents(paths), strict=True):
            for word in {*(word[::-1] for word in calls.findall(content[::-1])), *references.findall(content)}:
                if file := _search_file(content, word):
                    self._found[words[word]][blobs[path]] = file
        for name in words.values():
            self._searched[name] |= pending


class WordHits(NamedTuple):
    line_bytes: int
    file_bytes: int


def search_words(sources: Sources, names: Iterable[str]) -> dict[str, WordHits]:
    """Measure what `grep -n -w name` prints, and the files that it names."""
    paths, found = list(sources.snapshot.sources), {}
    contents = sources.contents(paths)
    for name in names:
        word, line_bytes, file_bytes = name.encode(errors="replace"), 0, 0
        whole_word = re.compile(rb"(?<![\w\x80-\xff])%s(?![\w\x80-\xff])" % re.escape(word))
        for path, content in [each for each in zip(paths, contents, strict=True) if word in each[1]]:
            lines = enumerate(content.split(b"\n"), 1)
            if hits := [Hit(number, line) for number, line in lines if word in line and whole_word.search(line)]:
                line_bytes += sum(len(hit.printed(path)) for hit in hits)
                file_bytes += len(content)
        found[name] = WordHits(line_bytes, file_bytes)
    return found


def _search_file(content: bytes, word: bytes) -> FileHits | None:
    hits: dict[int, Hit] = {}
    references: dict[int, Hit] = {}
    line, counted = 1, 0
    # A leading `\b` would make the search many times slower, so the boundary is checked afterwards.
    for match in re.finditer(re.escape(word) + rb"(?:[^\S\n]*(\()|(?<=::" + re.escape(word) + rb")\b)", content):
        start = match.start()
        if start and content[start - 1] in _WORD_BYTES:
            continue
        line += content.count(b"\n", counted, start)
        counted = start
        found = hits if match[1] else references
        if line not in found:
            end = content.find(b"\n", start)
            found[line] = Hit(line, content[content.rfind(b"\n", 0, start) + 1 : end if end >= 0 else None])
    if not hits and not references:
        return None
    return FileHits(len(content), list(hits.values()), [hit for hit in references.values() if hit.line not in hits])
