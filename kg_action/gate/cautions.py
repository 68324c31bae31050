"""What to tell whoever has just written a graph. The lines hold repository text."""

from collections.abc import Iterator

from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.conversions import find_conversions, restoring_commands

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
    if filtered := _filtered_source(snapshot):
        yield (
            f"git stores {filtered[0]} through the filter `{filtered[1]}`. If that keeps it secret, exclude it in "
            f"{SETTINGS_FILE}: {graph_name} shows its names and calls, and the Action cannot read it"
        )


def _filtered_source(snapshot: Snapshot) -> tuple[str, str] | None:
    """One source that a filter restores on this machine, and the filter's name."""
    repository = snapshot.project.repository
    commands = restoring_commands(repository.configuration()) if repository and repository.runs_filters else {}
    conversions = find_conversions(snapshot.project, list(snapshot.sources) if commands else [])
    return next(((path, name) for path, (name, _) in conversions.items() if name and name in commands), None)
