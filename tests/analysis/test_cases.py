"""Each case is a way in which a test gets to some code, other than by calls. It is a script, a project or an edit."""

import json
import shlex
import shutil

import pytest

from tests.analysis.breaking import CASES, EDITS, MORE_EDITS, arguments_after_edit, before, expected_of
from tests.gate.support import SCRIPT
from tests.support import kg, posix_only, run

UNRELATED = {
    "src/main/java/other/Gauge.java": "package other; public class Gauge { public int depth() { return 1; } }",
    "src/test/java/other/GaugeTest.java": "package other;"
    " class GaugeTest { @org.junit.jupiter.api.Test void reads() { new Gauge().depth(); } }",
}


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


@posix_only
@each([case for case in CASES if case.is_file()])
def test_script(case, tmp_path):
    result = run(["sh", case, SCRIPT], tmp_path)
    assert result.code == 0, result


@each([case for case in CASES if (case / "expect.json").exists()])
def test_answers(case, tmp_path):
    project = shutil.copytree(case, tmp_path / "project", ignore=shutil.ignore_patterns("expect.json"))
    for check in json.loads((case / "expect.json").read_text(encoding="utf-8")):
        answer = kg(*check["run"], cwd=project)
        assert answer.code == 0, answer.stderr
        assert [text for text in check["has"] if text not in answer.stdout] == [], check["why"]
        assert [text for text in check["lacks"] if text in answer.stdout] == [], check["why"]


@each(EDITS + MORE_EDITS)
def test_an_edit_selects_the_test_that_it_breaks_and_no_unrelated_one(case, tmp_path):
    repo, expected = before(case, tmp_path / "project"), expected_of(case)
    repo.write(UNRELATED)
    options = dict(word.split("=") for word in shlex.split(arguments_after_edit(case, repo)))
    chosen = {name.rpartition(".")[2] for name in options.get("-Dtest", "").split(",")}
    assert "-Dtest" not in options or expected["test"] in chosen, expected["why"]
    assert expected["may_run_all"] or ("-Dtest" in options and "GaugeTest" not in chosen)
