"""Ask javac what each call, and each other name, binds to.

javac reads a UTF-8 copy of exactly the files that the graph is built from, so both see the same lines.
"""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kg_action.errors import UserError
from kg_action.java.model.jdk import is_jdk_module
from kg_action.java.syntax.decoding import decode_source
from kg_action.java.syntax.reader import read_source
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.verify.jdk import Jdk
from kg_action.verify.references import Use
from kg_action.verify.tables import read_table
from kg_action.verify.truth import Row, Truth

_JAVAC_MINUTES = 60


def truth_of_folder(folder: Path, jdk: Jdk, classpath: Sequence[Path] = ()) -> Truth:
    return run_oracle(WorkTree(find_project(folder)), jdk, classpath)


def run_oracle(snapshot: Snapshot, jdk: Jdk, classpath: Sequence[Path] = ()) -> Truth:
    """The truth about the sources that the snapshot's settings select."""
    with _asking("CallOracle.java", snapshot, jdk, classpath) as (output, original_paths):
        return Truth(_with_original_paths(output, original_paths))


def run_reference_oracle(snapshot: Snapshot, jdk: Jdk, classpath: Sequence[Path] = ()) -> list[Use]:
    with _asking("ReferenceOracle.java", snapshot, jdk, classpath) as (output, original_paths):
        return [
            Use(original_paths[file], int(line), kind, target) for _, (file, line, kind, target) in read_table(output)
        ]


@contextmanager
def _asking(
    oracle: str, snapshot: Snapshot, jdk: Jdk, classpath: Sequence[Path]
) -> Iterator[tuple[Path, dict[str, str]]]:
    """Run an oracle, and give its output with the original path of each file that it read."""
    with tempfile.TemporaryDirectory(prefix="kg-action-verify-") as scratch:
        sources, output, empty = Path(scratch, "sources"), Path(scratch, "truth.tsv"), Path(scratch, "empty")
        sources.mkdir()
        empty.mkdir()
        original_paths = _copy_sources(snapshot, sources)
        try:
            done = subprocess.run(
                [
                    jdk.java,
                    "-XX:MaxRAMPercentage=60",
                    Path(__file__).with_name(oracle),
                    sources,
                    output,
                    *_patch_options(sources),
                ],
                input=os.fsencode(os.pathsep.join(str(entry.absolute()) for entry in classpath)),
                cwd=empty,  # An empty classpath means the current folder.
                capture_output=True,
                timeout=_JAVAC_MINUTES * 60,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise UserError(
                f"javac did not finish in {_JAVAC_MINUTES} minutes", "verify one module at a time"
            ) from None
        if done.returncode:
            raise _failure(jdk, done)
        yield output, original_paths


def _patch_options(sources: Path) -> list[str]:
    """A JDK module's own sources must replace the built-in module, and not clash with it."""
    descriptor = sources / "module-info.java"
    module = read_source(descriptor.read_bytes(), None).declarations.module if descriptor.is_file() else None
    return ["--patch-module", f"{module.name}={sources.resolve()}"] if module and is_jdk_module(module.name) else []


def decoded_sources(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    paths = list(snapshot.sources)
    for path, content in zip(paths, snapshot.read_many(paths), strict=True):
        yield path, decode_source(content, snapshot.settings.encoding).text if isinstance(content, bytes) else ""


def _copy_sources(snapshot: Snapshot, folder: Path) -> dict[str, str]:
    original_paths = {}
    for path, text in decoded_sources(snapshot):
        copy = "/".join(map(_portable, path.split("/")))
        original_paths[copy] = path
        (folder / copy).parent.mkdir(parents=True, exist_ok=True)
        (folder / copy).write_bytes(text.encode(errors="replace"))
    return original_paths


def _portable(name: str) -> str:
    """The JVM cannot open a non-ASCII name under the C locale, and a tab would split a row."""
    if name.isascii() and name.isprintable() and name == name.strip():
        return name
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:16]
    return f"_{digest}.java" if name.endswith(".java") else f"_{digest}"


def _with_original_paths(output: Path, original_paths: dict[str, str]) -> Iterator[Row]:
    for _, cells in read_table(output):
        cells[1] = original_paths[cells[1]]
        if cells[0] == "call":
            cells[5] = original_paths.get(cells[5], cells[5])
        yield cells


def _failure(jdk: Jdk, done: subprocess.CompletedProcess[bytes]) -> UserError:
    lines = (done.stderr + done.stdout).decode(errors="replace").splitlines()
    cause = next((line for line in lines if line and not line.startswith("Picked up")), f"exit code {done.returncode}")
    hint = "check --classpath, try a newer JDK, or verify one module at a time"
    if "OutOfMemoryError" in cause:
        hint = "give it more memory with JAVA_TOOL_OPTIONS=-Xmx8g, or verify one module at a time"
    return UserError(f"javac {jdk.version} failed: {cause}", hint)
