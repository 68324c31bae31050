"""Spell paths from a project's root, and write files so that a crash or a full disk leaves the old content whole."""

import contextlib
import glob
import os
import stat
import time
from pathlib import Path

from kg_action.errors import UserError

_ABANDONED_AFTER_SECONDS = 60
_SCRATCH = ".git/unfinished"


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
    # Git adds nothing below a folder called `.git`, so what a killed run leaves behind cannot be committed.
    folder = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    scratch = folder / _SCRATCH
    try:
        _remove_abandoned_scratch(path)
        scratch.parent.mkdir(parents=True)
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
        _remove_scratch(folder)


def _remove_abandoned_scratch(path: Path) -> None:
    """A recent one may belong to a run that is still going."""
    for folder in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        with contextlib.suppress(OSError):
            is_linked = folder.is_symlink() or (folder / _SCRATCH).parent.is_symlink()
            if not is_linked and time.time() - folder.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                _remove_scratch(folder)


def _remove_scratch(folder: Path) -> None:
    """Whatever else has such a name is someone's own, and stays."""
    scratch = folder / _SCRATCH
    for remove in (scratch.unlink, scratch.parent.rmdir, folder.rmdir):
        with contextlib.suppress(OSError):
            remove()
