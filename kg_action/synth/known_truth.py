"""Write and read `known_truth.json`: every declaration and call that `synth` seeded."""

import json
import zlib
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.synth.rendering import Declaration

KNOWN_TRUTH_FILE = "known_truth.json"
_GENERATOR = "kg-action synth"
_FORMAT = 1


class KnownFile(NamedTuple):
    checksum: int
    declarations: list[Declaration]


class KnownTruth(NamedTuple):
    seed: int
    noise: bool
    hub: str
    hub_callers: int
    files: dict[str, KnownFile]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def dump_known_truth(truth: KnownTruth) -> bytes:
    """One source file a line."""
    head = {
        "generator": _GENERATOR,
        "format": _FORMAT,
        "seed": truth.seed,
        "noise": truth.noise,
        "hub": {"id": truth.hub, "callers": truth.hub_callers},
    }
    fields = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    files = ",\n".join(f"  {json.dumps(path)}: {json.dumps(_entry(file))}" for path, file in truth.files.items())
    return f'{{\n{fields} "files": {{\n{files}\n }}\n}}\n'.encode()


def _entry(file: KnownFile) -> dict[str, object]:
    return {"checksum": file.checksum, "declarations": [declaration._asdict() for declaration in file.declarations]}


def load_known_truth(content: bytes) -> KnownTruth | None:
    """None for another program's file of the same name."""
    text = content.decode(json.detect_encoding(content), "replace")
    if json.dumps(_GENERATOR) not in text:
        return None
    try:
        document = json.loads(text)
        if document["format"] > _FORMAT:
            raise UserError(f"{KNOWN_TRUTH_FILE} comes from a newer kg-action", "upgrade kg-action")
        files = {
            path: KnownFile(entry["checksum"], [_declaration(**fields) for fields in entry["declarations"]])
            for path, entry in document["files"].items()
        }
        hub = document["hub"]
        truth = KnownTruth(document["seed"], document["noise"], hub["id"], int(hub["callers"]), files)
        _check_targets(truth)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise UserError(
            f"{KNOWN_TRUTH_FILE} is damaged: {error}", "run `kg-action synth` again, or delete it to compare with javac"
        ) from error
    return truth


def _declaration(id: str, first_line: int, last_line: int, calls: list[tuple[int, str]]) -> Declaration:
    return Declaration(str(id), int(first_line), int(last_line), [(int(line), target) for line, target in calls])


def _check_targets(truth: KnownTruth) -> None:
    declarations = [declaration for file in truth.files.values() for declaration in file.declarations]
    needed = {truth.hub, *(target for declaration in declarations for _, target in declaration.calls)}
    needed |= {declaration.id.partition("#")[0] for declaration in declarations}
    if undeclared := needed - {declaration.id for declaration in declarations}:
        raise ValueError(f"nothing declares {min(undeclared)}")
