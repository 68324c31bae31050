"""Each folder of projects/ has an expect.json: a command, and the text that its answer must have and lack."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import kg

PROJECTS = sorted(Path(__file__).with_name("projects").iterdir())


@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.name)
def test_the_answers_are_right(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "project", ignore=shutil.ignore_patterns("expect.json"))
    for check in json.loads((project / "expect.json").read_text(encoding="utf-8")):
        code, answer, errors = kg(*check["run"], cwd=copy)
        assert code == 0, errors
        assert [text for text in check["has"] if text not in answer] == [], f"{check['why']}\n{answer}"
        assert [text for text in check["lacks"] if text in answer] == [], f"{check['why']}\n{answer}"
