import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.live.conftest import question


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def assert_the_stalled_tree_ends(lab):
    pids = json.loads((lab.folder / "pids").read_text())
    assert len(pids) == 3
    wait_until(lambda: all(map(is_gone, pids)))


def test_failed_runs_are_retried_counted_and_kept(lab):
    faults = ["crash-once", "crash", "garbage", "error", "turns"]
    lab.ask(*(question(fault, f"Who calls `total`? !{fault}") for fault in faults))
    assert lab.run().code == 0
    rows = lab.rows("question")
    assert [(row["id"], row["attempt"], row["exit_reason"], row["correct"]) for row in rows] == [
        ("crash-once", 1, "crash", False),
        ("crash-once", 2, "success", True),
        ("crash", 1, "crash", False),
        ("crash", 2, "crash", False),
        ("garbage", 1, "malformed_output", False),
        ("garbage", 2, "malformed_output", False),
        ("error", 1, "agent_error", False),  # `success` with `is_error`, though its text holds the expected word.
        ("error", 2, "agent_error", False),
        ("turns", 1, "max_turns", False),
    ]
    # Three messages of 700 tokens, each sent twice.
    assert (rows[0]["input_tokens"], rows[0]["cost_usd"], rows[0]["detail"]) == (2100, None, "out of cheese")
    figures = lab.report()["overall"]["arms"]["baseline"]
    assert [figures[key] for key in ("runs", "correct_rate", "retry_rate", "hard_failure_rate")] == [5, 0.2, 0.8, 0.8]

    lab.run("--retries", 2)
    assert [(row["id"], row["attempt"]) for row in lab.rows("question")[9:]] == [(name, 3) for name in faults[1:4]]


def test_a_time_out_ends_the_whole_process_tree(lab):
    lab.ask(question("slow", "!stall"), question("next"))
    assert lab.run("--timeout", 4, "--retries", 0).code == 0
    assert [row["exit_reason"] for row in lab.rows("question")] == ["timeout", "success"]
    assert_the_stalled_tree_ends(lab)


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
def test_an_interrupted_campaign_resumes_at_its_commit(lab):
    lab.ask(question("first"), question("second", "Who calls `total`? !stall-once"))
    campaign = subprocess.Popen([sys.executable, "-m", "kg_action", *lab.arguments()], stderr=subprocess.DEVNULL)
    try:
        wait_until((lab.folder / "pids").exists)
        assert "another campaign is using" in lab.run().stderr
    finally:
        campaign.send_signal(signal.SIGTERM)
    assert campaign.wait(60) == 130
    assert_the_stalled_tree_ends(lab)

    # What a power cut would leave, and a day's work after it.
    with (lab.out / "runs.jsonl").open("a") as stream:
        stream.write('{"kind": "quest')
    (lab.out / ".lock").write_text(str(campaign.pid))
    lab.repo.write({"till/src/main/java/Till.java": "class Till {}"})
    lab.repo.commit()

    assert lab.run().code == 0
    assert [(row["id"], row["exit_reason"], row["correct"]) for row in lab.rows("question")] == [
        ("first", "success", True),
        ("second", "interrupted", False),
        ("second", "success", True),
    ]
    assert lab.report()["overall"]["arms"]["baseline"]["retry_rate"] == 0
    assert (lab.run().code, len(lab.starts())) == (0, 4)


def test_the_budget_stops_the_campaign_without_blaming_the_arm(lab):
    # An empty run costs $0.01, and a question $0.06.
    result = lab.run("--reps", 3, "--budget", 0.1)
    assert [row["exit_reason"] for row in lab.rows()] == ["success", "success", "success", "budget"]
    assert "the budget stopped the campaign at $0.14" in result.stderr
    assert "unfinished: 1 of 3 question runs" in result.stdout

    lab.run("--reps", 3, "--budget", 0.1)
    assert len(lab.starts()) == 4
    lab.run("--reps", 3, "--budget", 1)
    figures = lab.report()["overall"]["arms"]["baseline"]
    assert (figures["runs"], figures["correct_rate"], figures["hard_failure_rate"]) == (3, 1, 0)


def test_runs_that_report_no_cost_still_use_up_the_budget(lab):
    lab.run("--reps", 50, "--budget", 1, fault="crash")
    assert len(lab.starts()) == 2


def test_a_dry_run_counts_and_prices_what_is_left(lab):
    result = lab.run("--dry-run", "--arms", "baseline,init,available,forced", "--reps", 3)
    assert result.stdout == (
        "29 runs to make (2 canary, 3 setup, 12 empty, 12 question)\n"
        "cost before retries: $0.58 to $14.50, at $0.020 to $0.500 a run (an assumption, not a measurement)\n"
    )
    assert (lab.starts(), lab.out.exists()) == ([], False)
    lab.run()
    assert (
        "4 runs to make (2 empty, 2 question)\ncost before retries: $0.24" in lab.run("--dry-run", "--reps", 3).stdout
    )


def test_a_campaign_is_not_resumed_as_another_experiment(lab):
    lab.run("--reps", 2)
    assert "different --model" in lab.run("--reps", 2, "--model", "other").stderr
    assert "can only be raised" in lab.run().stderr
    lab.ask(question("q1", expect="anything"))
    assert "different questions" in lab.run("--reps", 2).stderr
    assert len(lab.starts()) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--agent", "./no-such-agent --fast"], "agent command not found: ./no-such-agent"),
        (["--agent", ""], "agent command not found"),
        (["--questions", "shop/cart/src/main/java/Cart.java"], "is not valid JSON"),
        (["--arms", "baseline,graph"], "unknown arm 'graph'"),
        (["--budget", "nan"], "give a number above 0"),
        (["--reps", "0"], "give a whole number from 1"),
        (["--out", "shop"], "holds files but no campaign"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(lab, options, message):
    result = lab.run(*options)
    assert (result.code, lab.starts(), lab.out.exists()) == (2, [], False)
    assert message in result.stderr
