"""Write a synthetic repository into a folder that holds nothing of anyone's."""

from pathlib import Path

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.synth.generator import HUB_ID, generate
from kg_action.synth.known_truth import KNOWN_TRUTH_FILE, KnownFile, KnownTruth, checksum, dump_known_truth

MAX_FILES = 100_000


def write_repository(folder: Path, files: int, *, seed: int = 0, noise: bool = False) -> KnownTruth:
    if not 1 <= files <= MAX_FILES:
        raise UserError(f"cannot write {files:,} files", f"give --files a number from 1 to {MAX_FILES:,}")
    known = {}
    try:
        _require_empty(folder)
        for file in generate(files, seed=seed, noise=noise):
            path = folder / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                stream.write(file.text.encode())
            known[file.path] = KnownFile(checksum(file.text), file.declarations)
    except OSError as error:
        raise UserError(
            f"cannot write into {folder}: {error.strerror}", "check the path, its permissions and the free space"
        ) from error
    declarations = (declaration for file in known.values() for declaration in file.declarations)
    hub_callers = sum(any(target == HUB_ID for _, target in declaration.calls) for declaration in declarations)
    truth = KnownTruth(seed, noise, HUB_ID, hub_callers, known)
    write_atomically(folder / KNOWN_TRUTH_FILE, dump_known_truth(truth))
    return truth


def _require_empty(folder: Path) -> None:
    """A fresh `git init` counts as empty."""
    if folder.exists() and (not folder.is_dir() or any(entry.name != ".git" for entry in folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder", "name a new folder; synth overwrites nothing")
