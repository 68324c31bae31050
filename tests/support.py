"""Real git repositories and the real command, for every test."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest

PROJECT = Path(__file__).parent.parent
KG = [sys.executable, "-P", "-m", "kg_action"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links, shell scripts or POSIX limits")


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run(command, cwd=None, env=None, stdin=b""):
    done = subprocess.run(
        [str(part) for part in command], cwd=cwd, env={**os.environ, **(env or {})}, input=stdin, capture_output=True
    )
    return Result(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


def kg(*arguments, cwd=None, env=None):
    return run([*KG, *arguments], cwd, env)


def tool(name):
    found = shutil.which(name, path=os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]))
    return found or pytest.skip(f"needs {name}")


def write_files(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


class Repo:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        result = run(["git", *arguments], self.root)
        assert result.code == 0, result.stdout + result.stderr
        return result.stdout.strip()

    def kg(self, *arguments, env=None):
        return kg(*arguments, cwd=self.root, env=env)

    def write(self, files):
        write_files(self.root, files)

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
