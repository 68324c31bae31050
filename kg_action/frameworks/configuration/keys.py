"""Spell, compare and find configuration keys.

A key that code reads may stand for several: a part `*` is any name, and a last part `**` is the key and all below.
"""

import re

from kg_action.frameworks.values.texts import UNKNOWN

ANY_PART, ALL_BELOW = "*", "**"
Parts = tuple[str, ...]

_INDEX = re.compile(r"\[\d+\]")
_IGNORED = re.compile(r"[-_\s]")
_KEY = re.compile(r"[\w\0][\w\0.\-/\[\]]*")
_PLACEHOLDER = re.compile(r"(?<!\\)\$\{\s*([\w.\-/\[\]]+)\s*(\$\{|[:}])")
# These are an expression's ways to the environment, as in `#{systemProperties['a.b']}`.
_IN_EXPRESSION = re.compile(
    r"""(?:environment|systemProperties|systemEnvironment)(?:\[|\.get(?:Required)?Property\()\s*['"]([\w.\-]+)['"]"""
)
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def parts_of(key: str) -> Parts:
    """Spring's relaxed binding ignores case, dashes and underscores. A list is one key with all its elements."""
    dotted = _INDEX.sub("", key).replace("[", ".").replace("]", "")
    return tuple(filter(None, _IGNORED.sub("", dotted.lower()).split(".")))


def dashed(name: str) -> str:
    return _WORD_START.sub("-", name).lower().replace("_", "-")


def without_indexes(key: str) -> str:
    return _INDEX.sub("", key)


def is_variable(key: str) -> bool:
    """Say whether the key is spelt as a variable of the environment, whose underscores may be dots."""
    return key.isupper() and "." not in key


def as_key(text: str) -> str:
    """Return the key that an evaluated text names, or nothing if too little of it is known."""
    if not _KEY.fullmatch(text) or UNKNOWN in text.partition(".")[0]:
        return ""
    parts = [ANY_PART if UNKNOWN in each else each for each in text.rstrip(".").split(".")]
    return ".".join([*parts[:-1], ALL_BELOW] if parts[-1] == ANY_PART else parts)


def keys_named_in(text: str) -> list[str]:
    """Return the keys of the placeholders, also of those inside another's name or default."""
    found = (as_key(key + UNKNOWN * (after == "${")) for key, after in _PLACEHOLDER.findall(text))
    return [*filter(None, found), *(_IN_EXPRESSION.findall(text) if "#{" in text else ())]


def covers(read: Parts, asked: Parts, *, is_prefix: bool) -> bool:
    """Say whether what code reads is the asked key, or with `is_prefix` any key below it."""
    reached = {0}  # What has been read so far may account for these numbers of the asked parts.
    for own in read:
        if not reached or own == ALL_BELOW or (is_prefix and len(asked) in reached):
            return bool(reached)
        if own == ANY_PART:
            # The key of a map may hold dots. That must not make any deeper prefix a match.
            reached = set(range(min(reached) + 1, len(asked) + (not is_prefix))) | {each + 1 for each in reached}
            reached -= {len(asked) + 1}
        else:
            reached = {each + 1 for each in reached if asked[each : each + 1] == (own,)}
    return len(asked) in reached


def without_defaults(text: str) -> str:
    """A default is a value of its key, so only a mark is left of it. It may hold placeholders, or not be closed."""
    kept, depth, is_default = [], 0, False
    for token in re.findall(r"\$\{|.", text, re.DOTALL):
        depth += token == "${" or (token == "{" and depth > 0)
        depth -= token == "}" and depth > 0
        starts = depth > 0 and not is_default and token == ":"
        is_default = depth > 0 and (is_default or starts)
        kept += [":…"] if starts else [] if is_default else [token]
    return "".join(kept)
