"""Edits to files that people own. Each keeps the file's byte order mark, line ends and undecodable bytes."""

import codecs
import difflib
import os
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.snapshot.project import Repository


class Edit(NamedTuple):
    before: str | None
    after: str
    executable: bool


class Plan:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.top = repository.top
        self.edits: dict[Path, Edit] = {}
        self.notes: list[str] = []  # What is left for the user to do.
        self.gaps: list[str] = []  # Why a stale commit may not be blocked, each with its cure.
        self.bookmark: Path | None = None  # The file that leads the MCP entry to this clone.
        self.installs_framework = False  # Whether `pre-commit install` is to be run.

    def name(self, file: Path) -> str:
        return (file.relative_to(self.top) if file.is_relative_to(self.top) else file).as_posix()

    def owns(self, file: Path) -> bool:
        return any(_real(file).is_relative_to(folder) for folder in (self.top, self.repository.git_dir))

    def read(self, file: Path) -> str | None:
        """The text as planned so far, with LF line ends unless the file mixes them."""
        if not self.owns(file):
            raise UserError(f"{self.name(file)} is a link out of the repository", "replace the link with a real file")
        if edit := self.edits.get(_real(file)):
            return edit.after
        content = _read_bytes(file)
        if content is None:
            return None
        text = content.decode(_encoding(content), "surrogateescape")
        return text.replace("\r\n", "\n") if _uses_crlf(text) else text

    def write(self, file: Path, text: str, *, executable: bool = False) -> None:
        current = self.read(file)
        if text != current:
            earlier = self.edits.get(_real(file))
            self.edits[_real(file)] = Edit(
                earlier.before if earlier else current, text, executable or bool(earlier and earlier.executable)
            )

    def append(self, file: Path, addition: str, *, gap: bool = False) -> None:
        text = self.read(file) or ""
        if text:
            text = text.removesuffix("\n") + ("\n\n" if gap else "\n")
        self.write(file, text + addition)

    def diff(self, file: Path) -> list[str]:
        edit = self.edits[file]
        lines = difflib.unified_diff((edit.before or "").splitlines(), edit.after.splitlines(), lineterm="", n=1)
        return list(lines)[2:]

    def apply(self, file: Path) -> None:
        edit = self.edits[file]
        old = _read_bytes(file) or b""
        encoding = _encoding(old)
        text = edit.after.replace("\n", "\r\n") if _uses_crlf(old.decode(encoding, "surrogateescape")) else edit.after
        write_atomically(file, text.encode(encoding, "surrogateescape"))
        if edit.executable:
            file.chmod(file.stat().st_mode | 0o111)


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
