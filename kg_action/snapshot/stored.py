"""Snapshots that live in git's object store: the index, a tree and a commit."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from kg_action.cancellation import cancellable_anywhere
from kg_action.errors import UserError
from kg_action.snapshot.base import LINK_MODE, REGULAR_FILE_MODE, Snapshot
from kg_action.snapshot.conversions import (
    Conversion,
    find_conversions,
    find_conversions_in_tree,
    hidden_by,
    in_utf8,
    is_scrambled,
    kept_out_by,
    restoring_commands,
)
from kg_action.snapshot.git import GitError
from kg_action.snapshot.limits import Unread, refusal_before_reading, within_limit
from kg_action.snapshot.objects import absent_blobs, blob_sizes, fetch_absent, read_blobs
from kg_action.snapshot.project import Project, Repository

_NOT_FETCHED = Unread("not in this partial clone", "fetch it")


class Stored(Snapshot):
    """The paths that it is given are from the repository's top. `owner` is the snapshot that this is a part of."""

    def __init__(
        self,
        project: Project,
        repository: Repository,
        blobs: dict[str, str],
        links: Collection[str] = (),
        submodules: Collection[str] = (),
        owner: Snapshot | None = None,
    ) -> None:
        self._blobs_from_top = blobs
        self._owner = owner
        prefix = project.prefix
        if prefix:
            blobs = {path[len(prefix) :]: blob for path, blob in blobs.items() if path.startswith(prefix)}
        self.project = project
        self.paths = list(blobs)
        self._repository = repository
        self._blobs = blobs
        self._links = links
        self._irregular = [path[len(prefix) :] for path in (*links, *submodules) if path.startswith(prefix)]

    def content_ids(self, paths: Sequence[str]) -> list[str | None]:
        if filtered := self._filtered_ids:
            return [filtered[path] if self._is_restored(path) else self._blobs.get(path) for path in paths]
        return list(map(self._blobs.get, paths))

    def is_link(self, path: str) -> bool:
        return self.project.prefix + path in self._links

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        # A build draws these on the threads that feed its workers.
        return cancellable_anywhere(self._read_blobs(paths, is_searched=False))

    def is_read_through(self, path: str, filter_name: str) -> bool:
        return Snapshot.is_read_through(self._owner or self, path, filter_name)

    def from_top(self, paths: Sequence[str]) -> Snapshot:
        blobs = {path: self._blobs_from_top[path] for path in paths if path in self._blobs_from_top}
        part = Stored(self.project.whole, self._repository, blobs)
        part._configuration = self._configuration  # Asking git again would slow each commit of a module.
        return part

    def _read_present_others(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        blobs = [self._blobs[path] for path in paths]
        fetch_absent(self._repository, self._configuration, blobs)
        # A partial clone that may not fetch lacks some, and a file that is only searched must not fail a report.
        absent = absent_blobs(self._repository, blobs) if blobs else set()
        contents = self._read_blobs([path for path in paths if self._blobs[path] not in absent], is_searched=True)
        return (_NOT_FETCHED if blob in absent else next(contents) for blob in blobs)

    def _read_blobs(self, paths: Sequence[str], *, is_searched: bool) -> Iterator[bytes | Unread]:
        if not paths:
            return
        blobs = [self._blobs[path] for path in paths]
        fetch_absent(self._repository, self._configuration, blobs)
        sizes = blob_sizes(self._repository, blobs)
        refusals = [
            refusal_before_reading(path, size, is_searched=is_searched) for path, size in zip(paths, sizes, strict=True)
        ]
        wanted = [number for number, refusal in enumerate(refusals) if refusal is None]
        contents = read_blobs(self._repository, [blobs[n] for n in wanted], [sizes[n] for n in wanted])
        for path, refusal in zip(paths, refusals, strict=True):
            try:
                yield refusal or within_limit(path, self._real_content(path, next(contents)), is_searched=is_searched)
            except UserError:
                if not is_searched:
                    raise
                yield hidden_by(self._filters[path])  # An encrypted XML file must not fail a report.

    def _real_content(self, path: str, content: bytes) -> bytes | Unread:
        restored = self._restored(path) if self._is_restored(path) else content
        if isinstance(restored, Unread) or not is_scrambled(path, restored) or path not in self._filters:
            return restored
        if not self.is_read_through(path, self._filters[path]):
            return kept_out_by(self._filters[path])
        # This is an error and no result, so that nothing is cached that unlocking the filter would have to undo.
        raise self.refusal(path, hidden_by(self._filters[path]))

    def _is_restored(self, path: str) -> bool:
        return path in self._filtered_ids and self.is_read_through(path, self._own_conversions[path].filter or "")

    def _restored(self, path: str) -> bytes | Unread:
        try:
            content = self._repository.git(
                "cat-file", "--filters", f"--path={self.project.prefix}{path}", self._blobs[path]
            )
        except GitError as error:
            raise self.refusal(path, hidden_by(self._filters[path])) from error
        encoding = self._own_conversions[path].encoding
        return in_utf8(encoding, [content])[0] if encoding else content

    @cached_property
    def _configuration(self) -> dict[str, str]:
        return self._repository.configuration()

    @cached_property
    def _filtered_ids(self) -> dict[str, str]:
        """For the files that a filter could restore. The id names the command, so that it runs only on new blobs."""
        commands = restoring_commands(self._configuration) if self._repository.runs_filters else {}
        return {
            path: self._made_up_id(self._blobs[path], path, commands[name], encoding or "")
            for path, (name, encoding) in (self._own_conversions if commands else {}).items()
            if name is not None and name in commands
        }

    @cached_property
    def _own_conversions(self) -> dict[str, Conversion]:
        return self.conversions(self.paths)

    @cached_property
    def _filters(self) -> dict[str, str]:
        """`git add` obeys the attributes on disk, so those may have filtered a blob too."""
        conversions = [*find_conversions(self.project, self.paths).items(), *self._own_conversions.items()]
        return {path: conversion.filter for path, conversion in conversions if conversion.filter}


class Index(Stored):
    """What `git commit` would record."""

    def __init__(self, project: Project) -> None:
        repository = project.require_repository("--staged")
        prefix = project.prefix
        # Each record is "MODE ID STAGE<tab>PATH". Cutting at fixed places is twice as quick as splitting.
        records = repository.records("ls-files", "--stage", "-z")
        tab = records[0].index("\t") if records else 0
        stage, path = tab - 1, tab + 1
        blobs = {
            each[path:]: each[7 : stage - 1] for each in records if each[:3] == REGULAR_FILE_MODE and each[stage] == "0"
        }
        others = records if len(blobs) < len(records) else ()
        super().__init__(project, repository, blobs, {each[path:] for each in others if each[:3] == LINK_MODE})
        unmerged = (each[path:] for each in others if each[stage] != "0")
        self.unmerged = frozenset(each.removeprefix(prefix) for each in unmerged if each.startswith(prefix))

    def content_ids(self, paths: Sequence[str]) -> list[str | None]:
        found, empty_blob = super().content_ids(paths), self.blob_id(b"")
        if empty_blob not in map(self._blobs.get, paths):
            return found
        # After `git add --intent-to-add` a file is listed as empty, yet no commit includes it.
        empty = (path for path in paths if self._blobs.get(path) == empty_blob)
        intended = {path for path in empty if self.project.prefix + path not in self._to_be_committed}
        return [None if path in intended else each for path, each in zip(paths, found, strict=True)]

    def conversions(self, paths: Sequence[str]) -> dict[str, Conversion]:
        return find_conversions(self.project, paths, staged=True)

    @cached_property
    def _to_be_committed(self) -> set[str]:
        empty_tree = self._repository.git("hash-object", "-t", "tree", "--stdin").decode().strip()
        options = ("--cached", "--ita-invisible-in-index", "--name-only", "-z")
        return set(self._repository.records("diff-index", *options, empty_tree))


class Tree(Stored):
    """The files of a commit, or of a tree that never became one, such as a blocked `git commit -a`."""

    def __init__(self, project: Project, revision: str) -> None:
        repository = project.require_repository(f"revision {revision!r}")
        blobs, links, submodules = {}, set(), []
        self._tree = _resolve(repository, revision, "tree")
        for record in repository.records("ls-tree", "-r", "-z", "--full-tree", self._tree):
            details, _, path = record.partition("\t")
            if details.startswith(REGULAR_FILE_MODE):
                blobs[path] = details[12:]
            elif details.startswith(LINK_MODE):
                links.add(path)
            else:
                submodules.append(path)
        super().__init__(project, repository, blobs, links, submodules)

    def conversions(self, paths: Sequence[str]) -> dict[str, Conversion]:
        return find_conversions_in_tree(self.project, self._tree, paths)


class Commit(Tree):
    def __init__(self, project: Project, revision: str) -> None:
        self.sha = resolve_commit(project.require_repository(f"revision {revision!r}"), revision)
        super().__init__(project, self.sha)


def resolve_commit(repository: Repository, revision: str) -> str:
    return _resolve(repository, revision, "commit")


def _resolve(repository: Repository, revision: str, kind: str) -> str:
    try:
        output = repository.git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{{kind}}}")
    except GitError as error:
        raise UserError(f"no such commit: {revision}", "check the name, or fetch it with `git fetch`") from error
    object_id = output.decode().strip()
    if not object_id.isalnum():  # Git accepts the negation "^main" here.
        raise UserError(f"not a single commit: {revision}", "name a branch, a tag or a commit id")
    return object_id
