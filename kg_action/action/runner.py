"""Speak to the runner: log lines, annotations, step outputs and the job summary."""

import secrets
from collections import Counter
from collections.abc import Mapping

from kg_action.errors import printable

SUMMARY_LIMIT = 1_000_000  # The runner discards a summary above 1 MiB.
ANNOTATIONS_PER_LEVEL = 10  # The runner drops any more.
_LONGEST_ANNOTATION = 4000


class Runner:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._output_file = environ.get("GITHUB_OUTPUT")
        self._summary_file = environ.get("GITHUB_STEP_SUMMARY")
        self.annotations = Counter[str]()  # Each level has had this many.

    def log(self, line: str) -> None:
        print(printable(line), flush=True)

    def annotate(self, level: str, *lines: str, file: str | None = None, line: int = 0) -> None:
        """`level` is error, warning or notice."""
        self.annotations[level] += 1
        properties = {"title": "kg-action", "file": file, "line": line}
        listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
        message = "\n".join(map(printable, lines))[:_LONGEST_ANNOTATION]
        print(f"::{level} {listed}::{_data(message)}", flush=True)

    def set_outputs(self, outputs: Mapping[str, str]) -> bool:
        """Says whether later steps will see them."""
        delimiter = secrets.token_hex(16)
        blocks = (f"{name}<<{delimiter}\n{value}\n{delimiter}\n" for name, value in outputs.items())
        return self._append(self._output_file, "".join(blocks), "error", "the step's outputs")

    def add_summary(self, markdown: str) -> None:
        self._append(self._summary_file, markdown, "warning", "the job summary")

    def _append(self, path: str | None, text: str, level: str, what: str) -> bool:
        try:
            if path:
                with open(path, "a", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
                    stream.write(text)
        except OSError as error:
            self.annotate(level, f"Cannot write {what} to {path}: {error.strerror}.", "Check the runner's free space.")
            return False
        return True


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")
