"""Name the cache file after the code that fills it, so that two installed versions never read each other's."""

import contextlib
import hashlib
import os
import sys
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_DECIDING_FOLDERS = ("java", "java/syntax", "java/resolve", "graph", "build")
_FILES_KEPT = 3


@cache
def extractor_fingerprint() -> str:
    # marshal's format belongs to the Python version.
    digest = hashlib.sha1(f"{sys.implementation.cache_tag}".encode())
    for folder in _DECIDING_FOLDERS:
        for name in sorted(os.listdir(_PACKAGE / folder)):
            if name.endswith((".py", ".zip")):
                with open(os.path.join(_PACKAGE, folder, name), "rb") as file:
                    digest.update(file.read())
    return digest.hexdigest()[:16]


def cache_file_in(folder: Path) -> Path:
    file = folder / f"cache-{extractor_fingerprint()}.sqlite"
    with contextlib.suppress(OSError):
        if not file.exists():
            others = sorted(folder.glob("cache-????????????????.sqlite"), key=os.path.getmtime, reverse=True)
            for old in others[_FILES_KEPT - 1 :]:
                old.unlink()
    return file
