"""Snapshots that live in git's object store: the index and a commit."""

from collections.abc import Iterator, Sequence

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
    """What `git commit` would record. Unmerged paths have no content; `unmerged` names them."""

    def __init__(self, project: Project) -> None:
        repository = project.require_repository("--staged")
        blobs = {}
        self.unmerged: set[str] = set()
        for record in git_records(repository.top, "ls-files", "--stage", "-z"):
            details, _, path = record.partition("\t")
            if details[-1] != "0":
                if path.startswith(project.prefix):
                    self.unmerged.add(path.removeprefix(project.prefix))
            elif details.startswith(REGULAR_FILE_MODE):
                blobs[path] = details[7:-2]
        super().__init__(project, repository, blobs)


class Commit(_Stored):
    def __init__(self, project: Project, revision: str) -> None:
        repository = project.require_repository(f"revision {revision!r}")
        self.sha = resolve_commit(repository, revision)
        blobs = {}
        for record in git_records(repository.top, "ls-tree", "-r", "-z", "--full-tree", self.sha):
            if record.startswith(REGULAR_FILE_MODE):
                details, _, path = record.partition("\t")
                blobs[path] = details[12:]
        super().__init__(project, repository, blobs)


def resolve_commit(repository: Repository, revision: str) -> str:
    try:
        output = git(repository.top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except GitError as error:
        raise UserError(f"no such commit: {revision}", "check the name, or fetch it with `git fetch`") from error
    return output.decode().strip()
