"""A campaign's folder. Rows are only ever appended, so an interruption loses at most the run in hand."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.live.records import Plan, RepositoryPlan, Row

PLAN_FILE = "campaign.json"
ROWS_FILE = "runs.jsonl"
_LOCK_FILE = ".lock"
_FORMAT = 1


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def read_plan(self) -> Plan | None:
        """None for a folder that is new or empty."""
        path = self.folder / PLAN_FILE
        try:
            if not path.is_file():
                if self.folder.exists() and any(entry.name != _LOCK_FILE for entry in self.folder.iterdir()):
                    raise UserError(
                        f"{self.folder} holds files but no campaign", "name a campaign's folder, or a new one"
                    )
                return None
            document = json.loads(path.read_bytes())
            if document.pop("format") > _FORMAT:
                raise UserError(f"{path} comes from a newer kg-action", "upgrade kg-action")
            repositories = {name: RepositoryPlan(**fields) for name, fields in document.pop("repositories").items()}
            return Plan(**document, repositories=repositories)
        except OSError as error:
            raise UserError(f"cannot read {self.folder}: {error.strerror}", "check the path") from error
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"{path} is damaged, or is not a campaign's", "restore it, or use a new folder") from error

    def write_plan(self, plan: Plan) -> None:
        document = {"format": _FORMAT, **dataclasses.asdict(plan)}
        write_atomically(self.folder / PLAN_FILE, json.dumps(document, indent=1).encode() + b"\n")

    def read_rows(self) -> list[Row]:
        rows = []
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                if line.strip():
                    rows.append(Row(**json.loads(line)))
            except (TypeError, ValueError) as error:
                raise UserError(
                    f"{self.folder / ROWS_FILE}:{number} is damaged",
                    "restore that line, or delete it to repeat its run",
                ) from error
        return rows

    def append(self, row: Row) -> None:
        path = self.folder / ROWS_FILE
        try:
            with path.open("ab") as stream:
                stream.write(json.dumps(dataclasses.asdict(row)).encode() + b"\n")
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise UserError(f"cannot write {path}: {error.strerror}", "free some space, then resume") from error

    def new_transcript(self) -> Path:
        folder = self.folder / "transcripts"
        folder.mkdir(exist_ok=True)
        numbers = [int(path.stem) for path in folder.glob("*.jsonl") if path.stem.isdecimal()]
        return folder / f"{max(numbers, default=0) + 1:05}.jsonl"

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Two campaigns in one folder would pay for every run twice."""
        lock = self.folder / _LOCK_FILE
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if lock.exists() and _is_abandoned(lock):
                lock.unlink()
            with lock.open("x") as stream:
                stream.write(str(os.getpid()))
        except FileExistsError as error:
            raise UserError(f"another campaign is using {self.folder}", f"wait for it, or delete {lock}") from error
        except OSError as error:
            raise UserError(f"cannot write into {self.folder}: {error.strerror}", "check --out") from error
        try:
            if (self.folder / ROWS_FILE).exists():
                write_atomically(self.folder / ROWS_FILE, self._whole_lines())
            yield
        finally:
            lock.unlink(missing_ok=True)

    def _whole_lines(self) -> bytes:
        """Without a last row that a crash cut short. One that only an editor robbed of its line end stays."""
        path = self.folder / ROWS_FILE
        content = path.read_bytes() if path.exists() else b""
        whole, line_end, last = content.rpartition(b"\n")
        try:
            json.loads(last)
        except ValueError:
            return whole + line_end
        return content + b"\n"


def _is_abandoned(lock: Path) -> bool:
    owner = lock.read_text()
    return owner.isdecimal() and (int(owner) == os.getpid() or not psutil.pid_exists(int(owner)))
