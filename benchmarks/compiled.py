"""What would mypyc gain? Compiles a scratch copy of the Java core, and times a cold `extract` with and without it.

    python benchmarks/compiled.py CHECKOUT [--repeats 3]

It needs a C compiler. mypyc's classes have no `__dict__`, so in the copy each lazy attribute becomes a property.

On Spring a cold `extract` is 1.30 times as fast on Python 3.13, the image's version, and 1.46 times on 3.11. The image
stays pure Python, since a second build is only worth keeping for a gain of 1.5.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import measure

import kg_action

_LAZY = re.compile(r"    @lazy\n    def (\w+)\(self\) -> (.+):\n")
_PROPERTY = r"""    _known_\1: "\2 | None" = None

    @property
    def \1(self) -> \2:
        known = self._known_\1
        if known is None:
            known = self._known_\1 = self._compute_\1()
        return known

    @\1.setter
    def \1(self, known: \2) -> None:
        self._known_\1 = known

    def _compute_\1(self) -> \2:
"""
_LEFT_INTERPRETED = ("__init__.py", "tree.py", "lazy.py")  # msgspec reads the tree's annotations at run time.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        plain, compiled = Path(scratch, "plain"), Path(scratch, "compiled")
        for folder in (plain, compiled):
            shutil.copytree(Path(kg_action.__file__).parent, folder / "kg_action")
        compile_core(compiled)
        seconds: dict[Path, list[float]] = {plain: [], compiled: []}
        for _ in range(arguments.repeats):
            for folder, times in seconds.items():
                command = [sys.executable, "-m", "kg_action", "extract", str(arguments.checkout.absolute()), "--quiet"]
                variables = {"PYTHONPATH": str(folder), "KG_ACTION_CACHE": tempfile.mkdtemp(dir=scratch)}
                variables["KG_ACTION_DEBUG"] = "1"  # A file that the compiled code fails on must not just be skipped.
                times.append(measure([*command, "--out", "graph.json"], folder, variables=variables).seconds)
        slow, fast = map(statistics.median, seconds.values())
        same = (plain / "graph.json").read_bytes() == (compiled / "graph.json").read_bytes()
        print(f"plain {slow:.1f} s, compiled {fast:.1f} s: {slow / fast:.2f} times as fast, same bytes: {same}")


def compile_core(folder: Path) -> None:
    modules = [file for file in (folder / "kg_action" / "java").rglob("*.py") if file.name not in _LEFT_INTERPRETED]
    modules += [folder / "kg_action" / "graph" / name for name in ("references.py", "writer.py", "ids.py")]
    for module in modules:
        module.write_text(_LAZY.sub(_PROPERTY, module.read_text()))
    names = [str(module.relative_to(folder)) for module in modules]
    subprocess.run([sys.executable, "-m", "mypyc", *names], cwd=folder, check=True, stdout=sys.stderr)


if __name__ == "__main__":
    main()
