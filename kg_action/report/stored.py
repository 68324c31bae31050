"""report.json. A fork's run writes it and a privileged run reads it, so reading trusts nothing."""

import dataclasses
import json
from contextlib import suppress
from pathlib import Path

from kg_action.errors import UserError
from kg_action.report.migration import migrate
from kg_action.report.model import FORMAT, Report

_LARGEST_FILE = 5_000_000
_LARGEST_NUMBER = 1e15
_HINT = "give the report.json that the same release of kg-action wrote"


def report_to_json(report: Report) -> bytes:
    return json.dumps(dataclasses.asdict(report), indent=1, default=lambda choice: choice.value).encode() + b"\n"


def read_report(path: Path, name: str) -> Report:
    from pydantic import TypeAdapter, ValidationError  # Slow to import, and only a `workflow_run` job needs it.

    try:
        with path.open("rb") as stream:
            content = stream.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise UserError(f"{name} is over 5 MB, which no report is", _HINT)
        document = json.loads(content, parse_int=_ordinary, parse_float=_ordinary, parse_constant=_ordinary)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise UserError(f"{name} is not a report of format {FORMAT}", _HINT)
        with suppress(LookupError, TypeError, AttributeError):  # Validation says what is wrong with such a file.
            migrate(document)
        return TypeAdapter(Report).validate_json(json.dumps(document), strict=True)
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}", _HINT) from error
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise UserError(f"{name} is not a valid report: see `{field}`", _HINT) from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not a valid report: it is not JSON, or a number is out of range", _HINT) from error


def _ordinary(text: str) -> float:
    if not abs(float(text)) < _LARGEST_NUMBER:
        raise ValueError(text)
    return int(text) if text.lstrip("-").isdigit() else float(text)
