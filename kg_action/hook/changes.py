"""What a commit or a push changes, and whether that can change the graph."""

from collections.abc import Mapping, Sequence

from kg_action.graph.parts import possible_parts
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_configuration
from kg_action.snapshot.project import Repository

_NAMES = ("--name-only", "--no-renames", "--no-ext-diff", "-z")


def is_committing(repository: Repository, environment: Mapping[str, str]) -> bool:
    """A hook may also be run with no commit under way, as by `pre-commit run --all-files` in CI."""
    if "GIT_INDEX_FILE" in environment:  # Git gives this to its commit hooks, and hook managers pass it on.
        return True
    # Clients with a git of their own, such as Eclipse, set no such variable.
    return "PRE_COMMIT" not in environment and bool(staged_paths(repository))


def staged_paths(repository: Repository) -> list[str]:
    return repository.records("diff", "--cached", *_NAMES)


def pushed_paths(repository: Repository, tip: str, remote_tip: str) -> list[str]:
    """Return what the commits change that no remote is known to have."""
    unpublished = ("--ignore-missing", tip, "--not", "--remotes", *filter(None, [remote_tip]))
    commits = repository.git("rev-list", *unpublished)
    return repository.records("diff-tree", "--stdin", "--no-commit-id", "--root", "-r", "-m", *_NAMES, stdin=commits)


def touches_graph(snapshot: Snapshot, paths: Sequence[str]) -> bool:
    """Say whether any of these paths, from the repository's top, is the graph or one of its inputs."""
    prefix, settings = snapshot.project.prefix, snapshot.settings
    inside = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
    return bool(
        settings.select_sources(inside)
        or settings.graph in inside
        or possible_parts(settings.graph, inside)
        or any(map(is_configuration, inside))
        or snapshot.lombok_configs.keys() & paths
    )
