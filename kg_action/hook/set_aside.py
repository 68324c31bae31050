"""Notice when a hook manager has taken unstaged changes to the graph out of the work tree.

It puts all unstaged work back afterwards, as one patch or stash. If a hook has rewritten the graph meanwhile, that no
longer applies, and none of the work comes back.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from kg_action.graph.parts import folder_of_parts
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.git import GitError
from kg_action.snapshot.project import Repository

# Lefthook and lint-staged keep their patches in the git directory.
_IN_GIT_DIR = [f"{folder}*unstaged*.patch" for folder in ("", "info/", "worktrees/*/", "worktrees/*/info/")]
# The frameworks keep theirs in a cache: its variable, its name, and a patch's name for the framework's process id.
_IN_CACHES = (("PRE_COMMIT_HOME", "pre-commit", "patch*-{}"), ("PREK_HOME", "prek", "patches/*-{}.patch"))
_ROUNDING_SECONDS = 2  # Of the times at which processes start and stashes are made.


def is_graph_set_aside(snapshot: Snapshot, environment: Mapping[str, str]) -> bool:
    repository = snapshot.project.require_repository("a hook")
    graph = snapshot.project.prefix + snapshot.settings.graph

    def has_graph(paths: list[str]) -> bool:
        return any(path == graph or path.startswith(f"{folder_of_parts(graph)}/") for path in paths)

    patches = [patch for pattern in _IN_GIT_DIR for patch in repository.git_dir.glob(pattern)]
    patches += _patches_of_frameworks(environment) if "PRE_COMMIT" in environment else ()
    found = [(patch.stat().st_mtime, _paths_in_patch(repository, patch)) for patch in patches] + _stash(repository)
    # What is older than this commit is left over from another.
    return any(has_graph(paths) and made >= _start_of_commit() - _ROUNDING_SECONDS for made, paths in found)


def _patches_of_frameworks(environment: Mapping[str, str]) -> Iterator[Path]:
    import psutil  # It is slow to import, and plain hooks seldom need it.

    caches = [environment.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), environment.get("LOCALAPPDATA")]
    ancestors = psutil.Process().parents()
    for variable, name, pattern in _IN_CACHES:
        for cache in filter(None, caches):
            folder = Path(environment.get(variable) or Path(cache, name))
            yield from (patch for process in ancestors for patch in folder.glob(pattern.format(process.pid)))


def _paths_in_patch(repository: Repository, patch: Path) -> list[str]:
    try:
        records = repository.records("apply", "--numstat", "-z", str(patch))
    except GitError:
        return []  # It is empty, or no patch.
    return [record.split("\t", 2)[-1] for record in records]


def _stash(repository: Repository) -> list[tuple[float, list[str]]]:
    """Return when the latest stash on this commit was made, and the files whose unstaged changes it holds."""
    fields = repository.git("for-each-ref", "--format=%(committerdate:unix) %(parent)", "refs/stash").split()
    if len(fields) < 3 or fields[1].decode() != repository.head():
        return []
    return [(int(fields[0]), repository.records("diff-tree", "-r", "--name-only", "-z", "refs/stash^2", "refs/stash"))]


def _start_of_commit() -> float:
    """Where git did not start the hook, anything that is set aside counts."""
    import psutil

    gits = (process for process in psutil.Process().parents() if process.name() in ("git", "git.exe"))
    return next((process.create_time() for process in gits), 0.0)
