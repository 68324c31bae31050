"""Compare and look up texts of which parts are unknown, or are placeholders that only the application can fill."""

import re
import sys
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

UNKNOWN = "\0"  # In a text, this stands for a part that could not be worked out.
ANY_WORDS = "\1"  # Among words, this stands for any number of them.
NO, MAYBE, YES = range(3)

Words = tuple[str, ...]
_Item = TypeVar("_Item", bound=Hashable)

_PLACEHOLDER = re.compile(r"([$#])\{((?:[^{}]|\{[^{}]*\})*)\}")
# Such a regular expression can take exponential time, as can one with very many repetitions, so it is never run.
_REPEATED_GROUP = re.compile(r"\)(?:[*+]|\{)")
_MOST_REPETITIONS = 4
_LONGEST_MATCHED = 250
_WHOLE = sys.maxsize  # A word without unknown parts is known this far from either end.
_REGEX_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|.", re.DOTALL)
# Flags, comments, numbered characters and a class that starts with `]` change how the rest is to be read.
_UNUSUAL_REGEX = re.compile(r"\(\?[a-zA-Z#-]|\\[xuUN\d]|\[\^?\]")


def shown(text: str) -> str:
    return text.replace(UNKNOWN, "<?>")


def with_defaults(text: str) -> str:
    """Put each placeholder's default in its place. One without a default is unknown."""
    if "{" not in text and "<?>" not in text:
        return text

    def default(found: re.Match[str]) -> str:
        _, colon, value = found[2].partition(":")
        return with_defaults(value) if colon and found[1] == "$" else UNKNOWN

    return re.sub("//+", "/", _PLACEHOLDER.sub(default, text.replace("<?>", UNKNOWN)))


def _without_defaults(text: str) -> str:
    return _PLACEHOLDER.sub(lambda found: f"${{{found[2].partition(':')[0]}}}" if found[1] == "$" else found[0], text)


def is_open(text: str) -> bool:
    """Say whether the text may be anything at run time."""
    return not _PLACEHOLDER.sub("", text).strip(UNKNOWN) and bool(text)


def same_name(one: str, other: str) -> int:
    """Compare the names of topics or queues. Two placeholders are alike if they name the same property."""
    if UNKNOWN not in one and _without_defaults(one) == _without_defaults(other):
        return YES
    one, other = with_defaults(one), with_defaults(other)
    return NO if is_open(one) or is_open(other) else may_equal(one, other)


def name_keys(name: str) -> list[Words]:
    """Return the keys by which a `TextIndex` finds all that `same_name` may take for this name."""
    spelt, filled = _without_defaults(name), with_defaults(name)
    keys: list[Words] = [] if UNKNOWN in spelt else [("spelt", spelt)]
    return keys if is_open(filled) else [*keys, ("filled", filled)]


def may_equal(one: str, other: str) -> int:
    if UNKNOWN not in one and UNKNOWN not in other:
        return YES if one == other else NO
    if UNKNOWN in one and UNKNOWN in other:
        ends = [(each.partition(UNKNOWN)[0], each.rpartition(UNKNOWN)[2][::-1]) for each in (one, other)]
        return MAYBE if all(a.startswith(b) or b.startswith(a) for a, b in zip(*ends, strict=True)) else NO
    partial, whole = (one, other) if UNKNOWN in one else (other, one)
    return MAYBE if fits_pieces(partial.split(UNKNOWN), whole) else NO


def fits_pieces(pieces: list[str], text: str) -> bool:
    """Say whether the text is made of the pieces in order, with anything between them."""
    if len(pieces) == 1:
        return pieces[0] == text
    position = len(pieces[0])
    for piece in pieces[1:-1]:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.startswith(pieces[0]) and text[position:].endswith(pieces[-1])


def sequence_fits(patterns: list[str], words: Sequence[str], any_number: str, fits: Callable[[str, str], bool]) -> bool:
    """Match words against patterns one by one. The pattern `any_number` stands for any number of words."""
    reached = {0}
    for pattern in patterns:
        if pattern == any_number:
            reached = set(range(min(reached), len(words) + 1)) if reached else set()
        else:
            reached = {used + 1 for used in reached if used < len(words) and fits(pattern, words[used])}
    return len(words) in reached


def matches_regex(regex: str, text: str) -> int:
    """Try a regular expression from the repository. One that only Java can read may match."""
    if len(text) > _LONGEST_MATCHED or not (compiled := _runnable(regex)):
        return MAYBE
    return YES if compiled.fullmatch(text) else NO


@lru_cache(maxsize=2**14)
def _runnable(regex: str) -> re.Pattern[str] | None:
    repetitions = len(re.findall(r"[*+]|,\d*\}", regex)) + regex.count("?") // 4
    if _REPEATED_GROUP.search(regex) or repetitions > _MOST_REPETITIONS:
        return None
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile(regex, re.DOTALL)
    except (re.error, Warning, OverflowError, RecursionError):
        return None


def regex_outlines(regex: str) -> list[str]:
    """Return texts with unknown parts, such that whatever `matches_regex` may accept fits one of them."""
    if _UNUSUAL_REGEX.search(regex) or not _runnable(regex):
        return [UNKNOWN]
    outlines: list[list[str]] = [[]]
    depth = 0
    for token in _REGEX_TOKEN.findall(regex):
        depth += (token == "(") - (token == ")")
        if depth or token in ("^", "$"):
            continue
        if token == "|":
            outlines.append([])
        elif token[0] in "*+?{":
            outlines[-1][-1:] = [UNKNOWN]
        else:
            is_literal = not token[1].isalnum() if token[0] == "\\" else token[0] not in ".[)"
            outlines[-1].append(token[-1] if is_literal else UNKNOWN)
    return ["".join(each) for each in outlines]


def as_regexes_see(text: str) -> str:
    """A text that is too long to be tried may match any regular expression."""
    return text if len(text) <= _LONGEST_MATCHED else UNKNOWN


class _Shape(NamedTuple):
    """A shape says which parts of some words are known."""

    ends: tuple[tuple[int, int] | None, ...]  # A word has this many known characters at its start and at its end.
    inner: int  # This is the length of the longest known piece that no end reaches.
    is_known: bool


class _Comparison(NamedTuple):
    """Say which parts are known in both of two shapes."""

    cuts: tuple[tuple[int, int, int], ...]  # Each is the place of a word, and the bounds of a slice of it.
    inner: int


class TextIndex(Generic[_Item]):
    """Find the items whose key may equal a given one. A key is a row of words, and either may have unknown parts.

    Keys are grouped by their shape, and each group is hashed on the parts that the given key knows too. So a look-up
    costs a step for each shape, and none for each key. It may return too much, so the caller compares what it gets.
    """

    def __init__(self, entries: Iterable[tuple[Words, _Item]]) -> None:
        self._items: dict[Words, list[_Item]] = {}
        for key, item in entries:
            self._items.setdefault(key, []).append(item)
        self._keys: dict[_Shape, list[Words]] = {}
        for key in self._items:
            self._keys.setdefault(_shape_of(key), []).append(key)
        self._tables: dict[tuple[_Shape, _Comparison], dict[Words, list[Words]]] = {}
        self._tables_for: dict[_Shape, list[tuple[_Comparison, dict[Words, list[Words]]]]] = {}

    def find(self, *keys: Words) -> list[_Item]:
        found: list[Words] = []
        for key in keys:
            if (shape := _shape_of(key)) not in self._tables_for:
                pairs = ((own, _comparison(own, shape)) for own in self._keys)
                self._tables_for[shape] = [(each, self._table(own, each)) for own, each in pairs if each]
            for comparison, table in self._tables_for[shape]:
                for parts in _compared_parts(key, comparison):
                    found += table.get(parts, ())
        return list(dict.fromkeys(item for key in found for item in self._items[key]))

    def _table(self, shape: _Shape, comparison: _Comparison) -> dict[Words, list[Words]]:
        if (shape, comparison) not in self._tables:
            table = self._tables[shape, comparison] = {}
            for key in self._keys[shape]:
                for parts in _compared_parts(key, comparison):
                    table.setdefault(parts, []).append(key)
        return self._tables[shape, comparison]


def _shape_of(key: Words) -> _Shape:
    text = "".join(key)
    if UNKNOWN not in text and ANY_WORDS not in text:
        return _Shape(((_WHOLE, _WHOLE),) * len(key), 0, True)
    return _Shape(tuple(map(_known_ends, key)), len(_inner_piece(key)), False)


def _known_ends(word: str) -> tuple[int, int] | None:
    if UNKNOWN in word:
        return word.index(UNKNOWN), word[::-1].index(UNKNOWN)
    return None if word == ANY_WORDS else (_WHOLE, _WHOLE)


def _inner_piece(key: Words) -> str:
    pieces = [piece for word in key for piece in word.split(UNKNOWN)[1:-1]]
    if key.count(ANY_WORDS) > 1:
        pieces += _joined(key[key.index(ANY_WORDS) : len(key) - key[::-1].index(ANY_WORDS)]).split(UNKNOWN)
    return max(pieces, key=len, default="")


def _joined(key: Words) -> str:
    return "".join([UNKNOWN if word == ANY_WORDS else f"/{word}/" for word in key])


@lru_cache(maxsize=2**14)
def _comparison(one: _Shape, other: _Shape) -> _Comparison | None:
    """Pair the words from the front, and also from the back if their number is open. Return None if none can match."""
    is_open_ended = None in one.ends or None in other.ends
    if not is_open_ended and len(one.ends) != len(other.ends):
        return None
    cuts = []
    shorter = min(len(one.ends), len(other.ends))
    for places in (range(shorter), range(-1, -shorter - 1, -1) if is_open_ended else ()):
        for place in places:
            if not (first := one.ends[place]) or not (second := other.ends[place]):
                break
            start, end = map(min, first, second)
            cuts += [(place, 0, start)] if start else []
            cuts += [(place, -end, _WHOLE)] if 0 < end < _WHOLE else []
    return _Comparison(tuple(cuts), one.inner + other.inner if one.is_known or other.is_known else 0)


def _compared_parts(key: Words, comparison: _Comparison) -> list[Words]:
    """An inner piece may stand anywhere in a known key, which therefore offers each of its pieces of that length."""
    parts = tuple([key[place][start:stop] for place, start, stop in comparison.cuts])
    if not (length := comparison.inner):
        return [parts]
    text = _inner_piece(key) or _joined(key)
    return [(*parts, text[start : start + length]) for start in range(len(text) - length + 1)]
