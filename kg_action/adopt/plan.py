"""What `init` will do. An edit keeps the file's byte order mark, line ends, last byte and undecodable bytes."""

import codecs
import contextlib
import difflib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.snapshot.project import Repository


class Edit(NamedTuple):
    before: str | None
    after: str | None  # None removes the file.
    executable: bool


class Step(NamedTuple):
    """A change to this clone or this machine that is no edit of a file."""

    description: str
    take: Callable[[], object]


class Plan:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.top = repository.top
        self.edits: dict[Path, Edit] = {}
        self.steps: list[Step] = []  # These follow the edits.
        self.notes: list[str] = []  # What is left for the user to do.
        self.gaps: list[str] = []  # Why a stale commit may not be blocked, each with its cure.

    def name(self, file: Path) -> str:
        return (file.relative_to(self.top) if file.is_relative_to(self.top) else file).as_posix()

    def owns(self, file: Path) -> bool:
        return any(_real(file).is_relative_to(folder) for folder in (self.top, self.repository.git_dir))

    def read(self, file: Path) -> str | None:
        """The text as planned so far. Its last line is ended, and its line ends are LF unless the file mixes them."""
        if not self.owns(file):
            raise UserError(f"{self.name(file)} is a link out of the repository", "replace the link with a real file")
        if edit := self.edits.get(_real(file)):
            return edit.after
        content = _read_bytes(file)
        if content is None:
            return None
        text = content.decode(_encoding(content), "surrogateescape")
        text = text.replace("\r\n", "\n") if _uses_crlf(text) else text
        return text + "\n" * _is_unended(text)

    def holds(self, file: Path, words: str) -> bool:
        """False for a file that `init` cannot read, and so has not written."""
        try:
            return words in (self.read(file) or "")
        except UserError:
            return False

    def write(self, file: Path, text: str | None, *, executable: bool = False) -> None:
        current = self.read(file)
        if text != current:
            earlier = self.edits.get(_real(file))
            self.edits[_real(file)] = Edit(
                earlier.before if earlier else current, text, executable or bool(earlier and earlier.executable)
            )

    def remove(self, file: Path) -> None:
        self.write(file, None)

    def append(self, file: Path, addition: str, *, gap: bool = False) -> None:
        text = self.read(file) or ""
        self.write(file, text + "\n" * bool(text and gap) + addition)

    def take_back(self, file: Path, addition: str, *, gap: bool = False) -> None:
        """Undo `append`, wherever those lines stand now. A file that held nothing else goes."""
        text = "\n" + (self.read(file) or "") if self.owns(file) else ""
        if f"\n{addition}" in text:
            lead = "\n\n" if gap and f"\n\n{addition}" in text else "\n"
            self.write(file, text.replace(lead + addition, "\n", 1)[1:] or None)

    def diff(self, file: Path) -> list[str]:
        before, after = ((text or "").splitlines() for text in self.edits[file][:2])
        return list(difflib.unified_diff(before, after, lineterm="", n=1))[2:]

    def apply(self, file: Path) -> None:
        edit = self.edits[file]
        if edit.after is None:
            file.unlink(missing_ok=True)
            self._remove_empty_folders(file)
            return
        content = _read_bytes(file) or b""
        encoding = _encoding(content)
        old = content.decode(encoding, "surrogateescape")
        text = edit.after.removesuffix("\n") if _is_unended(old) else edit.after
        write_atomically(
            file, (text.replace("\n", "\r\n") if _uses_crlf(old) else text).encode(encoding, "surrogateescape")
        )
        if edit.executable:
            file.chmod(file.stat().st_mode | 0o111)

    def _remove_empty_folders(self, file: Path) -> None:
        with contextlib.suppress(OSError):  # The first that holds anything ends this, and the top always does.
            for folder in () if file.is_relative_to(self.repository.git_dir) else file.parents:
                folder.rmdir()


def _real(file: Path) -> Path:
    """Editing through a link, as from CLAUDE.md to AGENTS.md, keeps the link."""
    return Path(os.path.realpath(file))


def _read_bytes(file: Path) -> bytes | None:
    try:
        content = file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}", "fix that, then run init again") from error
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UserError(f"{file} is UTF-16 text", "save it as UTF-8, then run init again")
    return content


def _encoding(content: bytes) -> str:
    return "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"


def _uses_crlf(text: str) -> bool:
    return 0 < text.count("\n") == text.count("\r\n")


def _is_unended(text: str) -> bool:
    return bool(text) and not text.endswith("\n")
