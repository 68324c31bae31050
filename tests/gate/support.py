"""A small Java project, and ways to commit to it as a person would."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from kg_action.extract.builder import Builder
from kg_action.java import EXTRACTOR_REVISION
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree
from tests.support import PROJECT, run

CART = "src/shop/Cart.java"
TAX = "src/shop/Tax.java"
SCRIPT = Path(shutil.which("kg-action", path=os.path.dirname(sys.executable)))
STAMP = f'"extractor": {EXTRACTOR_REVISION},'.encode()


def cart(body="Tax.rate();"):
    return {CART: f"package shop;\n\nclass Cart {{\n  void total() {{ {body} }}\n\n  void clear() {{}}\n}}\n"}


SHOP = {**cart(), TAX: "package shop;\n\nclass Tax {\n  static void rate() {}\n\n  static void refund() {}\n}\n"}
NEW_CALL = cart("Tax.refund();")


def build_of(folder):
    return Builder(None, workers=1).build(WorkTree(find_project(folder)))


def regenerate(folder):
    (folder / "graph.json").write_bytes(build_of(folder).text())


def restamp(folder, revision):
    """Make the graph look as if another release had written it."""
    graph = folder / "graph.json"
    graph.write_bytes(graph.read_bytes().replace(STAMP, f'"extractor": {revision},'.encode()))


def head_is_fresh(folder):
    """Judged without the gate: by a cold build of the commit."""
    commit = Commit(find_project(folder), "HEAD")
    wanted = Builder(None, workers=1).build(commit).files("graph.json")
    stored = {path: json.loads(commit.read(path)) for path in commit.paths if path.startswith("graph.")}
    return stored == {path: json.loads(b"".join(pieces)) for path, pieces in wanted.items()}


def install_hook(repo, shipped, name, folder=".git/hooks"):
    (repo.root / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(PROJECT / "hooks" / shipped, repo.root / folder / name)
    repo.git("config", "kg-action.path", SCRIPT.as_posix())


def try_commit(folder, *options):
    return run(["git", "commit", "-q", "-m", "Change", *options], folder)


def follow_hint(result, folder):
    """Paste the printed command into a shell."""
    [command] = re.findall(r"^\W*hint: .*?run `(.*?)`", result.stdout + result.stderr, re.MULTILINE)
    followed = run(["sh", "-c", command], folder)
    assert followed.code == 0, followed
    return command


def path_without_the_tool():
    folders = os.environ["PATH"].split(os.pathsep)
    return os.pathsep.join(folder for folder in folders if not shutil.which("kg-action", path=folder))


STREAM_FAULTS = {
    "reader left": "",
    "closed": "<&- >&- 2>&-",
    "read-only": "1</dev/null 2</dev/null",
    **({"disk full": ">/dev/full 2>&1"} if sys.platform == "linux" else {}),
}


def run_with_streams(command, folder, fault, env=None, stdin=b""):
    """The exit code of a command whose output goes to a pipe with no reader, unless the fault sends it elsewhere."""
    reader, writer = os.pipe()
    os.close(reader)
    shell = ["sh", "-c", f'exec "$@" {STREAM_FAULTS[fault]}', "sh", *command]
    with open(writer, "wb") as pipe:
        env = {**os.environ, **(env or {})}
        return subprocess.run(shell, cwd=folder, env=env, input=stdin, stdout=pipe, stderr=pipe).returncode
