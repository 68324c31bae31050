"""The conversions that `.gitattributes` can put between a file on disk and what git stores.

A source counts as git stores it. That is the form on which every machine agrees, and it shows nothing that a filter
hides. Only a graph that is under the same filter is made from what a checkout has. Line ends change no graph.
"""

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import GitError
from kg_action.snapshot.limits import Unread
from kg_action.snapshot.objects import blob_sizes, read_blobs
from kg_action.snapshot.project import Project, Repository

LFS = "lfs"
_NO_VALUE = ("unspecified", "unset", "set")
_DECLARATION = rb"(?:class|interface|enum|record|module|package|import|void)\s+[\w$\x80-\xff]"
_ONLY_COMMENTS = rb"(?s)[\xef\xbb\xbf\xfe\xff]*+(?:\s|//[^\r\n]*|/\*.*?\*/)*+"


class Conversion(NamedTuple):
    filter: str | None = None
    encoding: str | None = None


def find_conversions(project: Project, paths: Sequence[str], *, staged: bool = False) -> dict[str, Conversion]:
    """Only the paths that have any. `staged` goes by the index's attribute files rather than the disk's."""
    if not paths or project.repository is None:
        return {}
    prefix = project.prefix
    listed = "".join(f"{prefix}{path}\0" for path in paths).encode("utf-8", "surrogateescape")
    command = ("check-attr", *(["--cached"] if staged else []), "--stdin", "-z", "filter", "working-tree-encoding")
    values = project.repository.records(*command, stdin=listed)[2::3]
    return {
        path: Conversion(*(None if value in _NO_VALUE else value for value in (name, encoding)))
        for path, name, encoding in zip(paths, values[::2], values[1::2], strict=True)
        if name not in _NO_VALUE or encoding not in _NO_VALUE
    }


def find_conversions_in_tree(project: Project, tree: str, paths: Sequence[str]) -> dict[str, Conversion]:
    """Before version 2.40, git reads attributes only from the disk or an index, so the tree gets a scratch index."""
    with _scratch_folder() as scratch:
        repository = project.require_repository("a revision").with_variables(GIT_INDEX_FILE=f"{scratch}/index")
        settings = ("core.splitIndex=false", "core.sparseCheckout=false", f"core.hooksPath={os.devnull}")
        repository.git(*(word for setting in settings for word in ("-c", setting)), "read-tree", tree)
        return find_conversions(project._replace(repository=repository), paths, staged=True)


def restoring_commands(configuration: Mapping[str, str]) -> dict[str, str]:
    """The command with which each filter restores a file, where this clone has one.

    Git LFS is left out. It may need the network, and it is set up on so many machines that every commit on them
    would pay for looking up attributes.
    """
    keys = (key for key in configuration if key.startswith("filter.") and key.endswith((".smudge", ".process")))
    commands = {
        key.removeprefix("filter.").rpartition(".")[0]: configuration[key] for key in keys if configuration[key]
    }
    return {name: command for name, command in commands.items() if name != LFS}


def is_scrambled(path: str, content: bytes) -> bool:
    """Whether a source has none of the marks of Java, as ciphertext or a pointer has none."""
    if not path.endswith(".java"):
        return False
    if re.search(_DECLARATION, content):
        return False
    content = content.replace(b"\0", b"")  # Without its zeros, UTF-16 reads as ASCII.
    return not re.search(_DECLARATION, content) and not re.fullmatch(_ONLY_COMMENTS, content)


def hidden_by(filter_name: str) -> Unread:
    return Unread(
        f"stored through the git filter `{filter_name}`, and cannot be read here",
        f"unlock or set up the filter, or exclude it in {SETTINGS_FILE}",
    )


def kept_out_by(filter_name: str) -> Unread:
    if filter_name == LFS:
        return Unread("stored in Git LFS, where git holds only a pointer", "take it out of LFS, or exclude it")
    return Unread(
        f"stored through the git filter `{filter_name}`, not as Java, so its names stay out of the graph",
        f"put the graph and any folder of its parts under that filter, or exclude the file in {SETTINGS_FILE}",
    )


def stored_forms(project: Project, paths: Sequence[str]) -> list[bytes]:
    """Return what `git add` would store for these files on disk, and leave the repository as it is. Raises GitError."""
    escaped = (re.sub(r'["\\]', r"\\\g<0>", project.prefix + path).replace("\n", "\\n") for path in paths)
    listed = "".join(f'"{path}"\n' for path in escaped).encode("utf-8", "surrogateescape")
    with _scratch_folder() as objects:
        repository = project.require_repository("a filter").with_variables(GIT_OBJECT_DIRECTORY=objects)
        command = ("-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths")
        blobs = repository.git(*command, stdin=listed).decode().split()
        return list(read_blobs(repository, blobs, blob_sizes(repository, blobs)))


def in_utf8(encoding: str, contents: Sequence[bytes]) -> list[bytes | Unread]:
    """Git does the converting, since its tables differ from Python's: its Shift JIS has no backslash, for one."""
    refusal = Unread(f"not in {encoding}, its working-tree-encoding", "save it so, or correct .gitattributes")

    def convert(names: list[str]) -> list[bytes | Unread]:
        try:
            blobs = scratch.git("hash-object", "-w", "--stdin-paths", stdin="\n".join(names).encode()).decode().split()
        except GitError:
            return [each for name in names for each in convert([name])] if len(names) > 1 else [refusal]
        return list(read_blobs(scratch, blobs, blob_sizes(scratch, blobs)))

    with _scratch_folder() as folder:
        scratch = Repository(Path(folder), Path(folder, ".git"), "sha1", {})
        scratch.git("init", "--quiet", "--template=")
        (scratch.git_dir / "info").mkdir()
        attributes = f"* -filter -ident -text working-tree-encoding={encoding}\n"
        (scratch.git_dir / "info" / "attributes").write_bytes(os.fsencode(attributes))
        for number, content in enumerate(contents):
            (scratch.top / str(number)).write_bytes(content)
        return convert(list(map(str, range(len(contents)))))


def _scratch_folder() -> contextlib.AbstractContextManager[str]:
    import tempfile  # Few repositories have conversions, and the hook counts milliseconds.

    return tempfile.TemporaryDirectory(prefix="kg-action-", ignore_cleanup_errors=True)
