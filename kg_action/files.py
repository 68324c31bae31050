"""Spell paths from a project's root, and write files so that a crash or a full disk leaves the old content whole."""

import contextlib
import glob
import os
import stat
import time
from pathlib import Path

from kg_action.errors import UserError

_ABANDONED_AFTER_SECONDS = 60


def from_root(path: str, root: Path) -> str:
    """An absolute path inside `root`, made relative to it. Any other is returned as it is."""
    if os.path.isabs(path) and "\0" not in path:
        given = Path(path)
        # Links above the root, such as /tmp on macOS, are followed. Those below it are left for the caller to judge.
        for folder in (*reversed(given.parents), given):
            if Path(os.path.realpath(folder)) == root:
                return given.relative_to(folder).as_posix()
    return path


def write_atomically(path: Path, *pieces: bytes) -> None:
    scratch = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_scratch(path)
        with scratch.open("xb", buffering=2**20) as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(FileNotFoundError):
            scratch.chmod(stat.S_IMODE(path.stat().st_mode))
        scratch.replace(path)
    except OSError as error:
        raise UserError(
            f"cannot write {path}: {error.strerror}", "check the folder's permissions and free space, then run again"
        ) from error
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def _remove_abandoned_scratch(path: Path) -> None:
    """A killed run leaves its scratch file behind. A recent one may belong to a run that is still going."""
    for scratch in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - scratch.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                scratch.unlink()
