"""Stage the graph from inside a commit hook, in whichever index git is about to record."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from kg_action.gate.stored import StoredFiles
from kg_action.gate.verdict import judge
from kg_action.graph.parts import folder_of_parts
from kg_action.graph.reader import has_our_mark
from kg_action.indexer.builder import Build
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.git import GitError, git, records_of
from kg_action.snapshot.stored import Index

# `git commit PATH` records this temporary index. It has already written the next real one, beside it.
_TEMPORARY_INDEX, _NEXT_REAL_INDEX = "next-index-", "index.lock"
_OPTIONS = ("--add", "--remove", "--ignore-skip-worktree-entries")  # Without the last, git would drop such an entry.


def find_obstacle(snapshot: Snapshot, environment: Mapping[str, str]) -> str | None:
    if any(name.startswith("GITHEAD_") for name in environment):
        return "`git merge` has already chosen what it commits. `git commit` will stage it and conclude the merge"
    if "PRE_COMMIT" in environment and any(_changes_graph(patch, snapshot) for patch in _stashes(environment)):
        return "pre-commit has set unstaged changes to it aside, and could then put back none of your unstaged work"
    return None


def stage_graph(snapshot: Snapshot, build: Build, environment: Mapping[str, str]) -> str | None:
    """The right files are in the work tree. Return what stood in the way, if anything did."""
    project, graph = snapshot.project, snapshot.settings.graph
    repository, files = project.require_repository("a hook"), StoredFiles(snapshot, graph)
    own = files.accept_own(build)
    extra = [path for path in files.content_ids.keys() - own.keys() if has_our_mark(files.read(path))]
    index = repository.top / environment.get("GIT_INDEX_FILE", "")
    repositories = [repository]
    if index.name.startswith(_TEMPORARY_INDEX):
        if not index.with_name(_NEXT_REAL_INDEX).exists():
            return "git's own index was not found"
        repositories.append(repository.with_variables(GIT_INDEX_FILE=str(index.with_name(_NEXT_REAL_INDEX))))
    paths = b"".join(os.fsencode(project.prefix + path) + b"\0" for path in (*own, *extra))
    try:
        for each in repositories:
            each.git("-c", "core.safecrlf=false", "update-index", *_OPTIONS, "-z", "--stdin", stdin=paths)
    except GitError as error:
        return error.message
    # Git passes over a flagged file without a word, and a filter may change one.
    return None if judge(Index(project), build, graph).fresh else "git did not take it as it was written"


def _stashes(environment: Mapping[str, str]) -> Iterator[Path]:
    """The framework keeps unstaged changes in a patch that bears its process id, while it runs the hooks."""
    import psutil

    cache = Path(environment.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "pre-commit")
    for process in psutil.Process().parents():
        for patch in Path(environment.get("PRE_COMMIT_HOME") or cache).glob(f"patch*-{process.pid}"):
            # An older one is from another process that had the same id. Start times are rounded.
            if patch.stat().st_mtime >= process.create_time() - 2:
                yield patch


def _changes_graph(patch: Path, snapshot: Snapshot) -> bool:
    top = snapshot.project.require_repository("a hook").top
    graph = snapshot.project.prefix + snapshot.settings.graph
    changed = (record.split("\t", 2)[-1] for record in records_of(git(top, "apply", "--numstat", "-z", str(patch))))
    return any(path == graph or path.startswith(f"{folder_of_parts(graph)}/") for path in changed)
