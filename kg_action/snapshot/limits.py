"""How large each kind of file may be. A larger one is never read."""

from typing import NamedTuple

from kg_action.snapshot.inputs import is_configuration

_MEBIBYTE = 2**20
MOST_SOURCE_BYTES = 8 * _MEBIBYTE
MOST_GRAPH_BYTES = 1024 * _MEBIBYTE


class Unread(NamedTuple):
    """Stands in for the content of a file that is there, but was not read."""

    cause: str  # Completes "the file is ...".
    hint: str


def refusal_by_size(path: str, size: int, *, is_searched: bool = False) -> Unread | None:
    """A file that is only searched or read for answers has the limit of a source, whatever its kind."""
    if is_searched or path.endswith(".java"):
        limit, hint = MOST_SOURCE_BYTES, "split the file, or exclude it"
    elif is_configuration(path):
        limit, hint = _MEBIBYTE, "check that it holds only settings"
    else:
        limit, hint = MOST_GRAPH_BYTES, "move it away, since no graph is that large"
    return Unread(f"larger than {limit // _MEBIBYTE:,} MiB", hint) if size > limit else None
