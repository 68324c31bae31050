"""Edit the heads of methods at random, and compare what kg-action says is left broken with what javac refuses.

    python benchmarks/broken_edits.py CHECKOUT [--edits 100] [--seed 1] [--jdk HOME]

CHECKOUT is never written to, and its src/main/java must compile without libraries. Only that folder is edited and
judged, one edit at a time. A refused edit is caught if kg-action names a file in which javac reports an error, and
caught at the line if it names a place within two lines of one. Naming anything after an accepted edit is a false alarm.
"""

import argparse
import codecs
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

from history import git_text, scratch_clone
from signature_edits import KINDS, Edit, random_edits

from kg_action.analysis.branch import Branch
from kg_action.analysis.view import view_of
from kg_action.errors import UserError
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit, Tree
from kg_action.verify.jdk import Jdk, find_jdk

SOURCES = "src/main/java/"
NEARBY_LINES = 2
COLUMNS = ("refused", "caught", "caught at the line", "accepted", "false alarms")

# For each line of input, this checks all the sources and prints a row for each error, then an empty line. Checking
# only the files that hold the name would miss lambdas and subclasses, so the time is saved by keeping the JVM warm.
JUDGE = """
import com.sun.source.util.JavacTask;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

class Judge {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW",
            "-encoding", arguments[1]);
        var paths = Files.walk(Path.of(arguments[0])).filter(path -> path.toString().endsWith(".java"))
            .sorted().toList();
        var out = new java.io.PrintStream(System.out, true, "UTF-8");
        while (System.in.read() == '\\n') {
            var found = new DiagnosticCollector<JavaFileObject>();
            try (var files = compiler.getStandardFileManager(found, Locale.ROOT, null)) {
                files.setLocation(StandardLocation.CLASS_PATH, List.of());
                var units = files.getJavaFileObjectsFromPaths(paths);
                ((JavacTask) compiler.getTask(null, files, found, options, null, units)).analyze();
            }
            for (var each : found.getDiagnostics()) {
                if (each.getKind() != Diagnostic.Kind.ERROR) continue;
                var path = each.getSource() == null ? "" : each.getSource().getName().replace('\\\\', '/');
                var message = each.getMessage(Locale.ROOT).replaceAll("\\\\s+", " ");
                out.println(path + "\\t" + each.getLineNumber() + "\\t" + message);
            }
            out.println();
        }
    }
}
"""


class Complaint(NamedTuple):
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path.removeprefix(SOURCES)}:{self.line}: {self.message}"


class Trial(NamedTuple):
    edit: Edit
    errors: list[Complaint]  # From javac.
    entries: list[Complaint]  # From kg-action.
    javac_seconds: float
    own_seconds: float

    def columns(self) -> set[str]:
        """The columns of the table in which this edit counts."""
        if not self.errors:
            return {"accepted", "false alarms"} if self.entries else {"accepted"}
        gaps = [
            abs(entry.line - error.line) for entry in self.entries for error in self.errors if entry.path == error.path
        ]
        if not gaps:
            return {"refused"}
        return {"refused", "caught", "caught at the line"} if min(gaps) <= NEARBY_LINES else {"refused", "caught"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--edits", type=int, default=100, help="how many edits javac must refuse")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jdk", metavar="HOME", help="by default JAVA_HOME, or else the JDK on PATH")
    arguments = parser.parse_args()
    if arguments.edits < 1:
        parser.error("--edits is 1 or more")
    try:
        jdk = find_jdk({"JAVA_HOME": arguments.jdk} if arguments.jdk else os.environ)
    except UserError:
        parser.error("no JDK 17 or newer found; name one with --jdk")
    with scratch_clone(arguments.checkout, with_files=True) as clone:
        trials = list(try_edits(clone, jdk, arguments.edits, Random(arguments.seed)))
        print(f"commit {git_text(clone, 'rev-parse', '--short', 'HEAD')}, javac {jdk.version}, seed {arguments.seed}")
    print_table(trials)
    print_disagreements(trials)


def try_edits(clone: Path, jdk: Jdk, refusals: int, random: Random) -> Iterator[Trial]:
    project, builder = find_project(clone), Builder(None)
    original = Commit(project, "HEAD")
    sources = {path: (clone / path).read_bytes() for path in original.sources if path.startswith(SOURCES)}
    if not sources:
        sys.exit(f"the checkout has no Java sources in {SOURCES}")
    encoding = codecs.lookup(original.settings.encoding or "utf-8").name  # Java does not know the alias "latin-1".
    with warm_javac(clone, jdk, encoding) as find_errors:
        if errors := find_errors():
            sys.exit(f"javac refuses the checkout before any edit: {errors[0]}")
        base = view_of(original, builder.build(original))
        for edit in random_edits(sources, random):
            (clone / edit.path).write_bytes(edit.source)
            git_text(clone, "add", "--update")
            edited = Tree(project, git_text(clone, "write-tree"))
            started = time.perf_counter()
            errors = find_errors()
            judged = time.perf_counter()
            broken = Branch(base=base, head=view_of(edited, builder.build(edited), base)).broken
            entries = [Complaint(each.node.file, each.line, each.cause.name) for each in broken]
            entries = [each for each in entries if each.path.startswith(SOURCES)]
            yield Trial(edit, errors, entries, judged - started, time.perf_counter() - judged)
            (clone / edit.path).write_bytes(sources[edit.path])
            refusals -= bool(errors)
            if not refusals:
                return
    sys.exit(f"the checkout has no methods in {SOURCES}")


@contextmanager
def warm_javac(clone: Path, jdk: Jdk, encoding: str) -> Iterator[Callable[[], list[Complaint]]]:
    """Give a function that lists javac's errors in the sources as they are on disk."""
    program = clone.with_name("Judge.java")
    program.write_text(JUDGE)
    command = [jdk.java, "-XX:+UseSerialGC", program, SOURCES, encoding]
    with subprocess.Popen(command, cwd=clone, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def find_errors() -> list[Complaint]:
            process.stdin.write(b"\n")
            process.stdin.flush()
            errors = []
            for row in process.stdout:
                if row.isspace():
                    return errors
                path, line, message = row.decode().rstrip().split("\t")
                errors.append(Complaint(path, int(line), message))
            sys.exit("javac ended without a verdict")

        yield find_errors


def print_table(trials: list[Trial]) -> None:
    groups = {kind: [each for each in trials if each.edit.kind == kind] for kind in KINDS} | {"all": trials}
    print(f"{'edit':26}", *COLUMNS, sep="  ")
    for name, group in groups.items():
        counts = (f"{sum(column in each.columns() for each in group):{len(column)}}" for column in COLUMNS)
        print(f"{name:26}", *counts, sep="  ")
    javac = statistics.median(each.javac_seconds for each in trials)
    own = statistics.median(each.own_seconds for each in trials)
    print(f"median seconds per edit: javac {javac:.2f}, kg-action {own:.2f}")


def print_disagreements(trials: list[Trial]) -> None:
    for trial in trials:
        edit, columns = trial.edit, trial.columns()
        if columns == {"refused"} or "false alarms" in columns:
            verdict = "MISSED" if trial.errors else "FALSE ALARM"
            print(f"\n{verdict} {Complaint(edit.path, edit.line, edit.kind)}")
            print(f"  before:    {edit.before}\n  after:     {edit.after or '(removed)'}")
            print(f"  javac:     {trial.errors[0] if trial.errors else 'accepts it'}")
            print(f"  kg-action: {trial.entries[0] if trial.entries else 'names nothing'}")


if __name__ == "__main__":
    main()
