"""A breaking edit is a project in `before`, an `edit.patch`, and a `breaks.json` that names the failing test."""

import json
import shutil
from pathlib import Path

from tests.support import Repo

CASES = sorted(Path(__file__).with_name("cases").iterdir())
EDITS = [case for case in CASES if (case / "breaks.json").exists()]
MORE_EDITS = sorted(Path(__file__).with_name("more_edits").iterdir())


def expected_of(case):
    return json.loads((case / "breaks.json").read_text(encoding="utf-8"))


def before(case, folder):
    shutil.copytree(case / "before", folder)
    return Repo(folder)


def arguments_after_edit(case, repo):
    repo.commit()
    repo.git("apply", case / "edit.patch")
    result = repo.kg("tests", "--base", "HEAD", "--format", "maven")
    assert result.code == 0, result.stderr
    return result.stdout
