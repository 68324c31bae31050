"""How large each kind of file may be. A larger one is never parsed, and a far larger one never read."""

from typing import NamedTuple

from kg_action.snapshot.inputs import is_configuration

_MEBIBYTE = 2**20
MOST_SOURCE_BYTES = 8 * _MEBIBYTE
MOST_GRAPH_BYTES = 1024 * _MEBIBYTE
_MOST_GROWTH = 4  # An LF takes four bytes in a checkout with CRLF and UTF-16.


class Unread(NamedTuple):
    """Stands in for the content of a file that is there, but was not read."""

    cause: str  # Completes "the file is ...".
    hint: str


def refusal_by_size(path: str, size: int, *, is_searched: bool = False) -> Unread | None:
    limit, hint = _limit(path, is_searched)
    return Unread(f"larger than {limit // _MEBIBYTE:,} MiB", hint) if size > limit else None


def refusal_before_reading(path: str, size: int, *, is_searched: bool = False) -> Unread | None:
    """Refuse only what is too large under any line ends and any conversion. `within_limit` judges the rest."""
    is_graph = _limit(path, is_searched)[0] == MOST_GRAPH_BYTES
    return refusal_by_size(path, size if is_graph else size // _MOST_GROWTH, is_searched=is_searched)


def within_limit(path: str, content: bytes | Unread, *, is_searched: bool = False) -> bytes | Unread:
    """A line end counts as an LF does, so that every checkout of a file is on the same side of the limit."""
    if isinstance(content, Unread) or not refusal_by_size(path, len(content), is_searched=is_searched):
        return content
    size = len(content) - content.count(b"\r\n") - 2 * content.count(b"\r\0\n")  # The second is UTF-16's.
    return refusal_by_size(path, size, is_searched=is_searched) or content


def _limit(path: str, is_searched: bool) -> tuple[int, str]:
    """A file that is only searched or read for answers has the limit of a source, whatever its kind."""
    if is_searched or path.endswith(".java"):
        return MOST_SOURCE_BYTES, "split the file, or exclude it"
    if is_configuration(path):
        return _MEBIBYTE, "check that it holds only settings"
    return MOST_GRAPH_BYTES, "move it away, since no graph is that large"
