"""A test that pytest never collects cannot fail, and pytest passes over some folders and file names in silence."""

import re
import sys

from tests.support import PROJECT, run, write_files


def uncollected(project):
    listed = run([sys.executable, "-m", "pytest", "--collect-only", "--quiet", "-p", "no:cacheprovider"], project)
    assert listed.code == 0, listed.stdout[-2000:]
    collected = {line.partition("::")[0] for line in listed.stdout.splitlines()}
    files = (file for file in (project / "tests").rglob("*.py") if re.search(rb"(?m)^ *def test_", file.read_bytes()))
    return {file.relative_to(project).as_posix() for file in files} - collected


def test_every_file_with_tests_is_collected():
    assert uncollected(PROJECT) == set()


def test_a_hidden_folder_and_a_misnamed_file_are_noticed(tmp_path):
    hidden = {"tests/build/test_hidden.py", "tests/misnamed_tests.py"}
    write_files(tmp_path, dict.fromkeys([*hidden, "tests/test_seen.py"], "def test_it(): pass\n"))
    assert uncollected(tmp_path) == hidden
