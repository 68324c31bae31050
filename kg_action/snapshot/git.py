"""Run git. Children inherit the environment, so a hook's GIT_INDEX_FILE is honoured."""

import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg_action.errors import UserError

_OBJECTS_PER_BATCH = 1000


class GitError(UserError):
    pass


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise GitError("git is not installed", "install git, and put it on PATH") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit code {done.returncode}"]
        cause = next((line for line in lines if not line.startswith(("warning:", "hint:"))), lines[0])
        # Git spells out the cure for a repository that another user owns.
        cures = [f"if you trust it, run `{line.strip()}`" for line in lines if "--add safe.directory" in line]
        hint = cures[0] if cures else f"see what `git status` says in {folder}"
        raise GitError(f"git {arguments[0]} failed: {cause}", hint)
    return done.stdout


def git_records(folder: Path, *arguments: str) -> list[str]:
    """The records of a command that was given `-z`."""
    return git(folder, *arguments).decode("utf-8", "surrogateescape").split("\0")[:-1]


def read_objects(folder: Path, object_ids: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(object_ids), _OBJECTS_PER_BATCH):
        batch = object_ids[start : start + _OBJECTS_PER_BATCH]
        output = git(folder, "cat-file", "--batch", "--buffer", stdin="\n".join([*batch, ""]).encode())
        position = 0
        for object_id in batch:
            end = output.index(b"\n", position)
            size = output[position:end].rpartition(b" ")[2]
            if not size.isdigit():
                raise GitError(f"git has no object {object_id}", "run `git fetch`, or `git fsck` to see the damage")
            position = end + int(size) + 2
            yield output[end + 1 : position - 1]


def as_operand(path: str) -> str:
    """A relative path that no program takes for an option, nor git for pathspec magic."""
    return f"./{path}" if path.startswith(("-", ":")) else path
