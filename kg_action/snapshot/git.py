"""Run git so that neither the user's variables nor their configuration change what it reports."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path

from kg_action.cancellation import can_be_cancelled
from kg_action.errors import UserError

LOCAL_SECONDS = 120.0
NETWORK_SECONDS = 600.0

# These say where one repository keeps its parts. `Repository.git` passes them on to that repository alone.
LOCATION_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)
_DROPPED_VARIABLES = {
    *LOCATION_VARIABLES,
    *(f"GIT_{style}_PATHSPECS" for style in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    "GIT_CONFIG",  # Only `git config` obeys it, and would then describe settings that no other command uses.
    "GIT_REDIRECT_STDOUT",
}
_OVERRIDDEN_SETTINGS = (
    "core.useReplaceRefs=false",  # An id must always mean the same bytes, since the cache is keyed by it.
    # Each of these three can make git vouch for a file that has changed.
    "core.fsmonitor=",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.longpaths=true",
)


class GitError(UserError):
    """Git ran and said no. Some callers take that for an answer, which they must not do with a time-out."""


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    seconds: float = LOCAL_SECONDS,
) -> bytes:
    overrides = [word for setting in _OVERRIDDEN_SETTINGS for word in ("-c", setting)]
    command, environment = ["git", *overrides, *arguments], {**git_environment(), **(variables or {})}
    try:
        if can_be_cancelled():
            from kg_action.snapshot.stoppable import run_stoppably  # Only the server needs what this imports.

            done = run_stoppably(command, folder, environment, stdin, seconds)
        else:
            done = subprocess.run(
                command, cwd=folder, env=environment, input=stdin, capture_output=True, timeout=seconds, check=False
            )
    except FileNotFoundError as error:
        if not folder.is_dir():
            raise UserError(f"no such folder: {folder}", "restore it, or name another") from error
        raise GitError("git is not installed", "install git, and put it on PATH") from error
    except subprocess.TimeoutExpired:
        raise UserError(
            f"git {_subcommand(arguments)} did not finish in {seconds:.0f} seconds",
            "look for a filter, a remote or a file system that does not answer, then run again",
        ) from None
    if done.returncode:
        raise _failure(folder, _subcommand(arguments), done)
    return done.stdout


def git_records(folder: Path, *arguments: str) -> list[str]:
    return records_of(git(folder, *arguments))


def records_of(output: bytes) -> list[str]:
    """Split the output of a command that was given `-z`."""
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


def git_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name not in _DROPPED_VARIABLES
        # A trace that is sent to standard output would be read as part of the answer.
        and not (name.startswith("GIT_TRACE") and value.startswith(("/dev/", "/proc/")))
    }


def as_operand(path: str) -> str:
    """A relative path that no program takes for an option, nor git for pathspec magic."""
    return f"./{path}" if path.startswith(("-", ":")) else path


def _subcommand(arguments: tuple[str, ...]) -> str:
    return next(word for word in arguments if not word.startswith("-") and "=" not in word)


def _failure(folder: Path, subcommand: str, done: subprocess.CompletedProcess[bytes]) -> GitError:
    lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit code {done.returncode}"]
    cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[0])
    hint = f"see what `{shlex.join(['git', '-C', str(folder), 'status'])}` says"
    if any("--add safe.directory" in line for line in lines):
        trust = shlex.join(["git", "config", "--global", "--add", "safe.directory", str(folder)])
        hint = f"if you trust it, run `{trust}`"
    return GitError(f"git {subcommand} failed: {cause}", hint)
