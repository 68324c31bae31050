import json
import shutil
from pathlib import Path

import pytest

from tests.live.conftest import SHOP, question
from tests.support import Repo, kg, write_files


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_four_arms_against_the_real_server(lab):
    before = everything_in(lab.repo.root)
    result = lab.run("--arms", "baseline,init,available,forced", "--model", "pinned")
    assert result.code == 0, result.stderr
    assert everything_in(lab.repo.root) == before

    rows, starts = lab.rows(), lab.starts()
    assert [row["kind"] for row in rows] == ["canary"] * 2 + ["setup"] * 3 + ["empty"] * 4 + ["question"] * 4
    assert len({start["pid"] for start in starts}) == len(rows)
    assert {(start["model"], start["tool_search"]) for start in starts} == {("pinned", "false")}
    assert not Path(starts[0]["cwd"]).exists()

    asked = {row["arm"]: (row, start) for row, start in zip(rows, starts, strict=True) if row["kind"] == "question"}
    assert {
        arm: (
            start["tools"],
            row["graph_calls"],
            row["file_reads"],
            row["correct"],
            start["files"].keys() - SHOP.keys(),
        )
        for arm, (row, start) in asked.items()
    } == {
        "baseline": ("Read,Grep,Glob", 0, 2, True, set()),
        "init": ("Read,Grep,Glob", 0, 2, True, {"CLAUDE.md", "cart/CLAUDE.md", "till/CLAUDE.md"}),
        "available": ("Read,Grep,Glob", 1, 0, True, set()),
        "forced": ("", 1, 0, True, set()),
    }
    assert "Till.java" in asked["forced"][0]["answer"]  # Only the server could have told it.
    assert asked["init"][1]["files"]["cart/CLAUDE.md"] == "Notes on cart\n"

    shop = lab.report()["repositories"]["shop"]
    assert shop["standing_tokens"] == {"baseline": 1000, "init": 1200, "available": 1300, "forced": 1300}
    assert [arm["content_tokens"]["median"] for arm in shop["arms"].values()] == [5000, 5000, 500, 500]
    assert (shop["init_setup"]["tokens"], shop["init_setup"]["cost_usd"]) == (3000, pytest.approx(0.03))
    assert shop["index_seconds"] > 0
    assert kg("live", "report", lab.out).stdout == result.stdout == (lab.out / "report.md").read_text()


def test_a_row_holds_every_measure_and_the_default_model_gets_pinned(lab):
    lab.ask(question("q1"), question("q2", expect="refund"))
    lab.run()
    right, wrong = lab.rows("question")
    assert right.pop("seconds") > 0
    assert (lab.out / right.pop("transcript")).read_text().count('"tool_use"') == 3
    assert right == {
        "kind": "question",
        "repository": "shop",
        "arm": "baseline",
        "id": "q1",
        "rep": 1,
        "attempt": 1,
        "exit_reason": "success",
        "correct": True,
        "answer": "".join(SHOP.values()),
        "detail": "",
        "input_tokens": 100,
        "output_tokens": 50,
        "cache_write_tokens": 150,
        "cache_read_tokens": 5700,
        "turns": 4,
        "tool_calls": 3,
        "graph_calls": 0,
        "file_reads": 2,
        "tools": {"Grep": 1, "Read": 2},
        "cost_usd": pytest.approx(0.06),
        "model": "stand-in-1",
        "malformed_lines": 0,
    }
    assert (wrong["exit_reason"], wrong["correct"]) == ("success", False)
    assert [start["model"] for start in lab.starts()] == [None, "stand-in-1", "stand-in-1"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("broken-server", "graph server not connected (failed)"), ("no-tools", "the canary called no graph tool")],
)
def test_a_failed_canary_stops_everything_and_can_be_cured(lab, fault, message):
    result = lab.run("--arms", "baseline,forced", "--retries", 0, fault=fault)
    assert (result.code, [row["kind"] for row in lab.rows()]) == (2, ["canary"])
    assert message in result.stderr
    assert lab.run().code == 0


def test_an_agent_that_would_withhold_tools_is_not_measured(lab):
    result = lab.run(fault="old")
    assert (result.code, lab.rows(), len(lab.starts())) == (2, [], 1)
    assert "2.1.161" in result.stderr
    assert lab.run().code == 0


def test_the_init_arm_is_not_measured_without_its_notes(lab):
    result = lab.run("--arms", "init", fault="crash")
    assert (result.code, [row["kind"] for row in lab.rows()]) == (2, ["setup", "setup"])
    assert "writing the CLAUDE.md of `.` ended with crash (out of cheese)" in result.stderr


def test_each_run_starts_from_the_commit_without_the_answers(lab):
    questions = [question("q1", "!vandal"), question("q2")]
    lab.repo.write({"CLAUDE.md": "x" * 400, "graph.json": "{}", "bench/questions.json": json.dumps(questions)})
    lab.repo.commit()
    lab.repo.write({"Draft.java": "class Draft {}"})
    before = everything_in(lab.repo.root)
    source = [lab.repo.root, "--questions", lab.repo.root / "bench/questions.json"]
    result = lab.run("--arms", "init", source=source, env={"GIT_DIR": str(lab.repo.root / ".git")})

    assert everything_in(lab.repo.root) == before
    assert lab.starts()[0]["files"].keys() == {*SHOP, "CLAUDE.md"}
    assert lab.starts()[-1]["files"] == lab.starts()[-2]["files"]
    assert lab.starts()[-1]["files"]["CLAUDE.md"] == "x" * 400 + "\nNotes on .\n"
    assert [(row["exit_reason"], row["malformed_lines"]) for row in lab.rows("question")] == [
        ("success", 1),
        ("success", 0),
    ]
    assert "shop has uncommitted Java changes" in result.stderr
    assert "Context files already present: 1 (about 100 tokens): `CLAUDE.md`" in result.stdout


def test_a_context_file_that_is_a_link_is_not_written_through(lab):
    notes = lab.folder / "notes.md"
    notes.write_text("mine")
    try:
        (lab.repo.root / "CLAUDE.md").symlink_to(notes)
    except OSError:
        pytest.skip("cannot make symbolic links")
    lab.repo.commit()
    assert lab.run("--arms", "init").code == 0
    assert (notes.read_text(), lab.report()["repositories"]["shop"]["context_files"]) == ("mine", ["CLAUDE.md"])


def test_a_plain_folder_may_hold_its_own_campaign(lab):
    plain = lab.folder / "plain"
    write_files(plain, SHOP)
    shutil.copy(lab.folder / "questions.json", plain)
    lab.out = plain / "results"
    source = [plain, "--questions", plain / "questions.json"]
    assert lab.run(source=source).code == lab.run("--reps", 2, source=source).code == 0
    assert [start["files"] for start in lab.starts()] == [SHOP] * 4
    write_files(plain, {"New.java": "class New {}"})
    assert "begun with different sources" in lab.run("--reps", 3, source=source).stderr


def test_a_suite_measures_each_repository_at_its_ref(lab):
    pinned = lab.repo.git("rev-parse", "HEAD")
    lab.repo.write({"till/src/main/java/Till.java": "class Till {}"})
    lab.repo.commit()
    remote = Repo(lab.folder / "remote")
    remote.write({"Bank.java": "class Bank { void total() {} }"})
    remote.commit()
    remote.git("tag", "v1")
    suite = [
        {"name": "whole", "repo": "../shop", "ref": pinned, "questions": "../questions.json"},
        {"name": "module", "repo": "../shop/till", "ref": pinned, "questions": "../questions.json"},
        {"name": "bank", "repo": remote.root.as_uri(), "ref": "v1", "questions": "../questions.json"},
    ]
    write_files(lab.folder, {"suites/suite.json": json.dumps(suite)})
    result = lab.run(source=["--suite", "suites/suite.json"])
    assert result.code == 0, result.stderr
    assert [list(start["files"]) for start in lab.starts()[3::2]] == [["src/main/java/Till.java"], ["Bank.java"]]
    assert {
        name: (entry["commit"], entry["arms"]["baseline"]["correct_rate"])
        for name, entry in lab.report()["repositories"].items()
    } == {"whole": (pinned, 1), "module": (pinned, 1), "bank": (remote.git("rev-parse", "v1"), 0)}

    suite[2]["ref"] = "v2"
    write_files(lab.folder, {"suites/suite.json": json.dumps(suite)})
    result = lab.run("--out", "other", source=["--suite", "suites/suite.json"])
    assert (result.code, len(lab.starts())) == (2, 6)
    assert "no such commit: v2" in result.stderr
