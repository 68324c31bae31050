"""A scratch clone for the benchmarks, so that the checkout they are given is never written to."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg_action.snapshot.git import git


def git_text(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    return git(folder, *arguments, stdin=stdin).decode("utf-8", "surrogateescape").strip()


@contextmanager
def scratch_clone(checkout: Path, *, with_files: bool) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kg-benchmark-") as scratch:
        clone = Path(scratch).resolve() / "clone"
        git(checkout, "clone", "--quiet", "--shared", *([] if with_files else ["--no-checkout"]), ".", str(clone))
        for key, value in {"user.name": "Benchmark", "user.email": "benchmark@example.invalid", "gc.auto": "0"}.items():
            git(clone, "config", key, value)
        git(clone, "config", "commit.gpgSign", "false")
        yield clone


def java_commits(clone: Path, count: int) -> list[str]:
    """The latest commits of the main line that change Java sources, oldest first."""
    options = ("--first-parent", "--min-parents=1", "--reverse", f"--max-count={count}")
    return git_text(clone, "rev-list", *options, "HEAD", "--", "*.java").split()
