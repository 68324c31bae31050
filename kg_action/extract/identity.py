"""Name the cache file after the code that fills it, so that two installed versions never read each other's."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_DECIDING_FOLDERS = ("java", "graph", "extract", "snapshot", "gate")
_FILES_KEPT = 3


def extractor_fingerprint() -> str:
    return code_fingerprint(*_DECIDING_FOLDERS)


@cache
def code_fingerprint(*folders: str) -> str:
    # marshal's format belongs to the Python version.
    digest = hashlib.sha1(f"{sys.implementation.cache_tag}".encode())
    for folder in folders:
        for file in _code_files(os.path.join(_PACKAGE, folder)):
            with open(file, "rb", buffering=0) as stream:
                digest.update(stream.read())
    return digest.hexdigest()[:16]


def cache_file_in(folder: Path) -> Path:
    file = folder / f"cache-{extractor_fingerprint()}.sqlite"
    with contextlib.suppress(OSError):
        if not file.exists():
            others = sorted(folder.glob("cache-????????????????.sqlite"), key=os.path.getmtime, reverse=True)
            for old in others[_FILES_KEPT - 1 :]:
                old.unlink()
    return file


def _code_files(folder: str) -> Iterator[str]:
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith((".py", ".zip")):
            yield path
        elif name != "__pycache__" and os.path.isdir(path):
            yield from _code_files(path)
