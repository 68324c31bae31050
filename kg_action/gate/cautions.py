"""What to tell whoever has just written a graph. The lines hold repository text."""

from collections.abc import Iterator

from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot

_MEGABYTE = 2**20
_WARN_FROM_BYTES = 45 * _MEGABYTE


def cautions(snapshot: Snapshot, graph_name: str, size: int) -> Iterator[str]:
    if size >= _WARN_FROM_BYTES:
        yield (
            f"{graph_name} is {size / _MEGABYTE:.0f} MB; GitHub warns at 50 MB and refuses files over 100 MB. "
            "Run `kg-action init --split` to keep it in parts, "
            f'or leave tests out with exclude = ["**/src/test/**"] in {SETTINGS_FILE}'
        )
    for key, glob in snapshot.settings.idle_globs(snapshot.paths):
        yield f"`{key}` in {SETTINGS_FILE} has {glob!r}, which matches no Java file; globs start at the project"
