import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Repo, kg

SHOP = {
    "cart/src/main/java/Cart.java": "class Cart { int total() { return 1; } }\n",
    "till/src/main/java/Till.java": "class Till { void checkout(Cart cart) { cart.total(); } }\n",
}


def question(name, prompt="Who calls `total`?", expect="checkout", category="callers"):
    return {"id": name, "class": category, "prompt": prompt, "expect": [expect]}


class Lab:
    """A repository, a campaign folder and the stand-in. `--agent` is always given, so no real agent can start."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.repo = Repo(folder / "shop")
        self.repo.write(SHOP)
        self.repo.commit()
        self.ask(question("q1"))

    def ask(self, *questions):
        (self.folder / "questions.json").write_text(json.dumps(questions))

    def arguments(self, *options, fault=None, source=None):
        words = [sys.executable, str(Path(__file__).with_name("stand_in.py")), str(self.folder / "journal")]
        words += ["--fault", fault] if fault else []
        agent = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
        source = source or [self.repo.root, "--questions", self.folder / "questions.json"]
        # Later options win.
        defaults = ["--agent", agent, "--arms", "baseline", "--reps", 1, "--out", self.out]
        return [str(part) for part in ("live", "run", *source, *defaults, *options)]

    def run(self, *options, env=None, **choices):
        return kg(*self.arguments(*options, **choices), cwd=self.folder, env=env)

    def starts(self):
        return _lines(self.folder / "journal")

    def rows(self, kind=None):
        return [row for row in _lines(self.out / "runs.jsonl") if kind in (None, row["kind"])]

    def report(self):
        return json.loads((self.out / "report.json").read_bytes())


def _lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)
