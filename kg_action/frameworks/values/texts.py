"""Compare texts of which parts are unknown, or are placeholders that only the running application can fill."""

import re
import warnings
from collections.abc import Callable

UNKNOWN = "\0"  # In a text, this stands for a part that could not be worked out.
NO, MAYBE, YES = range(3)

_PLACEHOLDER = re.compile(r"([$#])\{((?:[^{}]|\{[^{}]*\})*)\}")
# Such a regular expression can take exponential time, as can one with very many repetitions, so it is never run.
_REPEATED_GROUP = re.compile(r"\)(?:[*+]|\{)")
_MOST_REPETITIONS = 4
_LONGEST_MATCHED = 250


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


def sequence_fits(patterns: list[str], words: list[str], any_number: str, fits: Callable[[str, str], bool]) -> bool:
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
    repetitions = len(re.findall(r"[*+]|,\d*\}", regex)) + regex.count("?") // 4
    if _REPEATED_GROUP.search(regex) or repetitions > _MOST_REPETITIONS or len(text) > _LONGEST_MATCHED:
        return MAYBE
    try:
        with warnings.catch_warnings(action="error"):
            return YES if re.fullmatch(regex, text, re.DOTALL) else NO
    except (re.error, Warning, OverflowError, RecursionError):
        return MAYBE
