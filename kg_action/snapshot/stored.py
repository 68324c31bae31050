"""Snapshots that live in git's object store: the index, a tree and a commit."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kg_action.errors import UserError
from kg_action.snapshot.base import REGULAR_FILE_MODE, Snapshot
from kg_action.snapshot.git import GitError, git, git_records, read_objects
from kg_action.snapshot.project import Project, Repository


class _Stored(Snapshot):
    def __init__(self, project: Project, repository: Repository, blobs: dict[str, str]) -> None:
        prefix = project.prefix
        if prefix:
            blobs = {path[len(prefix) :]: blob for path, blob in blobs.items() if path.startswith(prefix)}
        self.project = project
        self.paths = list(blobs)
        self._top = repository.top
        self._blobs = blobs

    def content_id(self, path: str) -> str | None:
        return self._blobs.get(path)

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        return read_objects(self._top, [self._blobs[path] for path in paths])


class Index(_Stored):
    """What `git commit` would record."""

    def __init__(self, project: Project) -> None:
        repository = project.require_repository("--staged")
        prefix = project.prefix
        blobs, unmerged = {}, set()
        for record in git_records(repository.top, "ls-files", "--stage", "-z"):
            details, _, path = record.partition("\t")
            if details[-1] != "0":
                unmerged.add(path)
            elif details.startswith(REGULAR_FILE_MODE):
                blobs[path] = details[7:-2]
        super().__init__(project, repository, blobs)
        self.unmerged = frozenset(path.removeprefix(prefix) for path in unmerged if path.startswith(prefix))
        self._empty_blob = self.blob_id(b"")

    def content_id(self, path: str) -> str | None:
        blob = self._blobs.get(path)
        # After `git add --intent-to-add` a file is listed as empty, yet no commit includes it.
        if blob == self._empty_blob and self.project.prefix + path not in self._to_be_committed:
            return None
        return blob

    @cached_property
    def _to_be_committed(self) -> set[str]:
        empty_tree = git(self._top, "hash-object", "-t", "tree", "--stdin").decode().strip()
        options = ("--cached", "--ita-invisible-in-index", "--name-only", "-z")
        return set(git_records(self._top, "diff-index", *options, empty_tree))


class Tree(_Stored):
    """The files of a commit, or of a tree that never became one, such as a blocked `git commit -a`."""

    def __init__(self, project: Project, revision: str) -> None:
        repository = project.require_repository(f"revision {revision!r}")
        blobs = {}
        tree = _resolve(repository, revision, "tree")
        for record in git_records(repository.top, "ls-tree", "-r", "-z", "--full-tree", tree):
            if record.startswith(REGULAR_FILE_MODE):
                details, _, path = record.partition("\t")
                blobs[path] = details[12:]
        super().__init__(project, repository, blobs)


class Commit(Tree):
    def __init__(self, project: Project, revision: str) -> None:
        self.sha = resolve_commit(project.require_repository(f"revision {revision!r}"), revision)
        super().__init__(project, self.sha)


def resolve_commit(repository: Repository, revision: str) -> str:
    return _resolve(repository, revision, "commit")


def _resolve(repository: Repository, revision: str, kind: str) -> str:
    try:
        output = git(repository.top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{{kind}}}")
    except GitError as error:
        raise UserError(f"no such commit: {revision}", "check the name, or fetch it with `git fetch`") from error
    object_id = output.decode().strip()
    if not object_id.isalnum():  # Git accepts the negation "^main" here.
        raise UserError(f"not a single commit: {revision}", "name a branch, a tag or a commit id")
    return object_id
