"""Work out what the methods of strings give, and those of the usual helpers for strings."""

import itertools
import re
from collections.abc import Callable, Sequence

from kg_action.frameworks.values.evaluation import formatted
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.things import Bag, Thing, few

_LONGEST_TEXT = 2000


def _split(text: str, separator: str) -> Thing:
    plain = separator.removeprefix("\\")
    if UNKNOWN in text or len(plain) != 1 or not re.fullmatch(r"\\\W|[\w/:,; -]", separator):
        return UNKNOWN
    return Bag(list(text.rstrip(plain).split(plain)), is_split=True)


def _or_default(text: str, default: str) -> str:
    return UNKNOWN if text == UNKNOWN else text if text.strip() else default


# A key is a name and a number of texts. The receiver is the first of them, as a static helper's first argument is.
_METHODS: dict[tuple[str, int], Callable[..., Thing]] = {
    **{(name, 1): str for name in ("toString", "intern", "valueOf")},
    **{(name, 1): str.strip for name in ("trim", "strip")},
    **{(name, count): lambda text, *_: text.lower() for name in ("toLowerCase", "lowerCase") for count in (1, 2)},
    **{(name, count): lambda text, *_: text.upper() for name in ("toUpperCase", "upperCase") for count in (1, 2)},
    **{(name, 2): _or_default for name in ("defaultIfBlank", "defaultIfEmpty")},
    ("concat", 2): str.__add__,
    ("split", 2): _split,
    ("replace", 3): lambda text, old, new: UNKNOWN if UNKNOWN in old else text.replace(old, new),
    ("prependIfMissing", 2): lambda text, start: start + text.removeprefix(start),
    ("appendIfMissing", 2): lambda text, end: text.removesuffix(end) + end,
    ("removeStart", 2): str.removeprefix,
    ("removeEnd", 2): str.removesuffix,
}
_WITH_ANY_NUMBER: dict[str, Callable[..., Thing]] = {
    "format": lambda template, *parts: formatted(template, list(parts)),
    "formatted": lambda template, *parts: formatted(template, list(parts)),
    "join": lambda separator, *parts: separator.join(parts) if len(parts) > 1 else UNKNOWN,
}
STRING_HELPERS = ("String", "StringUtils", "Strings")


def is_string_method(name: str, count: int) -> bool:
    return (name, count) in _METHODS or (name in _WITH_ANY_NUMBER and count > 0)


def string_result(name: str, texts: Sequence[list[str]]) -> list[Thing]:
    method = _METHODS.get((name, len(texts))) or _WITH_ANY_NUMBER[name]
    return few(map(_bounded, itertools.starmap(method, itertools.product(*texts))))


def concatenated(starts: list[str], ends: list[str]) -> list[str]:
    joined = ((start + end).replace(UNKNOWN * 2, UNKNOWN) for start in starts for end in ends)
    return list(map(str, few(map(_bounded, joined))))


def _bounded(thing: Thing) -> Thing:
    return UNKNOWN if type(thing) is str and len(thing) > _LONGEST_TEXT else thing
