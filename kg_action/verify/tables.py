"""The two tab-separated inputs of scoring: the oracle's rows, and a tool's call sites."""

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError

_SITES_HINT = "give tab-separated rows with no header: file, line, target_file, target_line, target_name, provenance"


class Site(NamedTuple):
    file: str
    line: int
    target_file: str
    target_line: int
    name: str
    provenance: str


def read_sites(path: Path) -> list[Site]:
    sites = []
    for number, written in read_table(path):
        # Spreadsheets and CSV writers add quotes, and empty cells at the end.
        cells = [cell.strip('"') for place, cell in enumerate(written) if cell or place < len(Site._fields)]
        if len(cells) != len(Site._fields):
            raise UserError(f"{path}:{number} has {len(cells)} tab-separated columns, not 6", _SITES_HINT)
        file, line, target_file, target_line, name, provenance = cells
        for cell in (line, target_line):
            if not cell.isdecimal() or len(cell) > 10:
                raise UserError(f"{path}:{number} has {cell[:40]!r} for a line number", _SITES_HINT)
        sites.append(Site(_posix(file), int(line), _posix(target_file), int(target_line), name, provenance.upper()))
    return sites


def read_table(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not blank."""
    try:
        with path.open("rb") as stream:
            # Windows PowerShell's `>` writes UTF-16.
            utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            for number, line in enumerate(io.TextIOWrapper(stream, "utf-16" if utf16 else "utf-8-sig"), 1):
                if line.strip():
                    # A large project gives a million rows that repeat a few thousand paths.
                    yield number, [sys.intern(cell.strip()) for cell in line.split("\t")]
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "check the path") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text", "save it as UTF-8") from error


def _posix(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
