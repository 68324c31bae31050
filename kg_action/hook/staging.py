"""Rewrite the graph from inside a commit hook, and stage it in whichever index git is about to record."""

import itertools
import os
from collections.abc import Mapping
from pathlib import Path

from kg_action.extract.builder import Build
from kg_action.gate.store import Rewrite, read_existing
from kg_action.gate.stored import StoredFiles
from kg_action.gate.verdict import judge
from kg_action.graph.reader import has_our_mark
from kg_action.hook.changes import is_committing
from kg_action.hook.set_aside import is_graph_set_aside
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.git import GitError
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit, Index

# `git commit PATH` records this temporary index. It has already written the next real one, beside it.
_TEMPORARY_INDEX, _NEXT_REAL_INDEX = "next-index-", "index.lock"
_OPTIONS = ("--ignore-skip-worktree-entries", "-z", "--stdin")  # Without the first, git would drop such an entry.


def obstacle_to_writing(snapshot: Snapshot, environment: Mapping[str, str]) -> str | None:
    if is_graph_set_aside(snapshot, environment):
        return "its unstaged changes have been set aside, and none of your unstaged work could then be put back"
    return None


def obstacle_to_staging(snapshot: Snapshot, environment: Mapping[str, str]) -> str | None:
    if any(name.startswith("GITHEAD_") for name in environment):
        return "`git merge` has already chosen what it commits. `git commit` will stage it and conclude the merge"
    if not is_committing(snapshot.project.require_repository("a hook"), environment):
        return "no commit is under way"
    return obstacle_to_writing(snapshot, environment)


def unsaved_removals(project: Project, rewrite: Rewrite) -> list[Path]:
    """Return the files that the rewrite would remove, and that git could not give back."""
    if not rewrite.removed or not project.require_repository("a hook").head():
        return rewrite.removed
    head = Commit(project, "HEAD")
    return [
        file for file in rewrite.removed if head.read(file.relative_to(project.root).as_posix()) != read_existing(file)
    ]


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
    try:
        for each, (paths, action) in itertools.product(repositories, ((own, "--add"), (extra, "--force-remove"))):
            if listed := b"".join(os.fsencode(project.prefix + path) + b"\0" for path in paths):
                each.git("-c", "core.safecrlf=false", "update-index", action, *_OPTIONS, stdin=listed)
    except GitError as error:
        return error.message
    # Git passes over a flagged file without a word, and a filter may change one.
    return None if judge(Index(project), build, graph).fresh else "git did not take it as it was written"
