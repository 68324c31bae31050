"""Each event finds its base from a depth-1 checkout, or says why there is none."""

import contextlib
import shutil
import subprocess
from unittest import mock

import pytest

from tests.action.fake_github import TOKEN, FakeGitHub
from tests.action.hub import ZEROS, Hub
from tests.report.shop import CART, FILES, LOG_SUM, ROUND_TOTAL, extract
from tests.support import run


def added_calls(step):
    calls = step.report["structure"]["added"]["calls"]["shown"]
    return [(call["caller"]["name"], call["callee"]["name"]) for call in calls]


ROUNDING = [("Cart#total()", "Money#round(long)")]


def test_pull_request_is_compared_with_the_merges_first_parent(hub):
    head = hub.commit("topic", ROUND_TOTAL)
    base = hub.commit("main", LOG_SUM)
    step = hub.pull_request()
    assert (step.code, step.outputs["fresh"]) == (0, "true")
    assert (step.report["base"], step.report["head"]) == ({"sha": base}, {"sha": head})
    assert added_calls(step) == ROUNDING
    assert f"{hub.github.url}/acme/shop/blob/{head}/{CART}#L6" in step.summary


def test_link_goes_to_the_merge_where_the_base_moved_the_line(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    local_hub.commit("main", (CART, "package shop;", "// Two more\n// lines.\npackage shop;"))
    step = local_hub.pull_request()
    assert f"[`Cart#total()`]({local_hub.github.url}/acme/shop/blob/{local_hub.sha('HEAD')}/{CART}#L8)" in step.summary


def test_checked_out_branch_is_compared_with_its_fork_point(hub):
    hub.commit("topic", ROUND_TOTAL)
    head = hub.commit("topic")
    payload = hub.pull_request_payload()
    payload["pull_request"]["base"]["sha"] = hub.commit("main", LOG_SUM)
    step = hub.run("pull_request", payload, hub.merge("topic"), workspace=hub.checkout(head))
    assert step.report["base"] == {"sha": hub.first}
    assert added_calls(step) == ROUNDING
    assert len(hub.github.comments) == 1


def test_pull_request_target_does_not_report_the_default_branch_as_the_change(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    step = local_hub.run("pull_request_target", local_hub.pull_request_payload(), local_hub.first)
    assert step.code == 0
    assert "No deltas: the checked-out commit is not the pull request's" in step.log
    assert local_hub.github.comments == []


def test_push_is_compared_with_the_commit_before_it(hub):
    hub.commit("main", ROUND_TOTAL)
    hub.commit("main")
    step = hub.push("refs/heads/main", hub.first)
    assert step.code == 0
    assert added_calls(step) == ROUNDING
    assert not any(path.startswith("/api/") for _, path in hub.github.requests)


@pytest.mark.parametrize("payload", [{"before": ZEROS, "created": True}, {"before": "1" * 40, "forced": True}])
def test_new_or_rewritten_branch_is_compared_with_the_default_branch(hub, payload):
    hub.commit("topic", ROUND_TOTAL)
    hub.commit("main", LOG_SUM)
    step = hub.push("refs/heads/topic", **payload)
    assert step.report["base"] == {"sha": hub.first}
    assert added_calls(step) == ROUNDING


def test_force_push_over_a_lost_commit_reports_without_deltas(hub):
    step = hub.push("refs/heads/main", "1" * 40, forced=True)
    assert (step.code, step.report["structure"]) == (0, None)
    assert "**No deltas:** the base could not be fetched (`git fetch failed:" in step.summary
    assert int(step.outputs["graph-tokens"]) > 0


def test_deleted_branch_is_not_checked(hub):
    hub.commit("main", ROUND_TOTAL, extract=False)
    step = hub.push("refs/heads/gone", hub.first, deleted=True, after=ZEROS)
    assert (step.code, step.summary, step.outputs) == (0, "", {})


def test_tag_is_gated_without_deltas(hub):
    hub.commit("main", ROUND_TOTAL, extract=False)
    hub.origin.git("tag", "v1")
    step = hub.push("refs/tags/v1", ZEROS, created=True)
    assert (step.code, step.status) == (1, "stale")
    assert "a tag has no base" in step.summary


def test_first_push_has_no_base(local_hub):
    step = local_hub.push("refs/heads/main", ZEROS, created=True)
    assert (step.code, step.report["missing_base"]["reason"]) == (0, "first-push")


def test_merge_group_is_compared_with_its_base_and_gets_no_comment(hub):
    hub.commit("topic", ROUND_TOTAL)
    merged = hub.merge("topic")
    step = hub.run("merge_group", {"merge_group": {"base_sha": hub.first, "head_sha": merged}}, merged)
    assert (step.code, added_calls(step), hub.github.comments) == (0, ROUNDING, [])


@pytest.mark.parametrize("event", ["workflow_dispatch", "schedule"])
def test_manual_and_scheduled_runs_gate_without_deltas(hub, event):
    step = hub.run(event, {}, hub.commit("main", ROUND_TOTAL, extract=False))
    assert (step.code, step.outputs["fresh"]) == (1, "false")
    assert "this kind of run has no base" in step.summary


def test_unreachable_base_still_gives_a_comment(hub):
    hub.commit("topic", ROUND_TOTAL)
    hub.github.serves_git = False
    assert hub.pull_request().code == 0
    assert "**No deltas:** the base could not be fetched" in hub.github.comments[0]["body"]


@pytest.mark.parametrize(("outages", "has_base"), [(2, True), (3, False)])
def test_fetch_gets_three_attempts(local_hub, outages, has_base):
    local_hub.commit("topic", ROUND_TOTAL)
    local_hub.github.git_outages = outages
    assert (local_hub.pull_request().report["base"] is not None) == has_base


def test_base_with_broken_settings_does_not_fail_their_repair(local_hub):
    local_hub.commit("main", files={".kg-action.toml": "exclud = []"}, extract=False)
    local_hub.commit("topic", files={".kg-action.toml": "exclude = []"})
    step = local_hub.pull_request()
    assert step.code == 0
    assert "the base could not be read" in step.summary
    assert "unknown setting `exclud`" in step.summary


def test_depth_two_needs_no_fetch(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(merged, "--depth=2")
    step = local_hub.run("pull_request", local_hub.pull_request_payload(), merged, workspace=workspace)
    assert added_calls(step) == ROUNDING
    assert all(path.startswith("/api/") for _, path in local_hub.github.requests)


def test_fetching_leaves_the_checkouts_history_alone(local_hub):
    lost = local_hub.commit("lost", LOG_SUM)
    head = local_hub.commit("main", ROUND_TOTAL)
    workspace = local_hub.checkout(head, "--quiet")
    before = {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()}
    step = local_hub.run("push", {"ref": "refs/heads/main", "before": lost}, head, workspace=workspace)
    assert step.report["base"] == {"sha": lost}
    shutil.rmtree(workspace / ".git/kg-action-reports")
    assert {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()} == before


def test_sparse_checkout_of_a_module(hub):
    hub.commit("main", files={f"module/{path}": text for path, text in FILES.items()}, extract=False)
    extract(hub.origin.root / "module")
    hub.commit("main", extract=False)
    hub.commit("topic", (f"module/{CART}", *ROUND_TOTAL[1:]), extract=False)
    merged = hub.merge("topic")
    workspace = hub.checkout(merged, "--depth=1", "--filter=blob:none", sparse="module")
    objects = run(["git", "count-objects", "-v"], workspace).stdout
    step = hub.run("pull_request", hub.pull_request_payload(), merged, {"path": "module"}, workspace)
    assert (step.code, step.status, added_calls(step)) == (1, "forgotten", ROUNDING)
    assert f"file=module/{CART},line=7" in step.log
    assert "kg-action check module --fix && git add module/graph.json" in step.summary
    assert step.outputs["graph"] == "module/graph.json"
    assert run(["git", "count-objects", "-v"], workspace).stdout == objects


def test_a_partial_clone_reads_the_base_s_lombok_config_and_xml(hub):
    hub.origin.git("config", "uploadpack.allowFilter", "true")
    others = {"lombok.config": "lombok.accessors.chain = {}\n", "beans.xml": "<beans><!-- {} --></beans>\n"}
    hub.commit("main", files={path: text.format("true") for path, text in others.items()})
    hub.commit("topic", ROUND_TOTAL, files={path: text.format("false") for path, text in others.items()})
    merged = hub.merge("topic")
    workspace = hub.checkout(merged, "--depth=1", "--filter=blob:none")
    step = hub.run("pull_request", hub.pull_request_payload(), merged, workspace=workspace)
    assert (step.code, step.status, added_calls(step)) == (0, "fresh", ROUNDING)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_checkout_without_trees_still_has_its_base(hub, depth):
    hub.origin.git("config", "uploadpack.allowFilter", "true")
    hub.commit("main", ROUND_TOTAL, extract=False)
    hub.commit("topic", files={"README.md": "Shop\n"}, extract=False)
    merged = hub.merge("topic")
    workspace = hub.checkout(merged, f"--depth={depth}", "--filter=tree:0")
    assert list((workspace / ".git/objects/pack").glob("*.promisor"))
    step = hub.run("pull_request", hub.pull_request_payload(), merged, workspace=workspace)
    assert (step.code, step.status, step.report["base"]) == (0, "inherited", {"sha": hub.sha("main")})


def test_checkout_without_git(local_hub):
    workspace = local_hub.checkout(local_hub.first)
    (workspace / ".git").rename(workspace.parent / "elsewhere")
    step = local_hub.run("push", {"ref": "refs/heads/main"}, local_hub.first, workspace=workspace)
    assert (step.code, step.status) == (0, "fresh")
    assert "the checkout has no git history" in step.summary


def test_sha256_repository(tmp_path):
    hub = Hub(tmp_path, None, object_format="sha256")
    with contextlib.closing(hub.github):
        head = hub.commit("topic", ROUND_TOTAL)
        step = hub.pull_request()
    assert (len(head), step.code, added_calls(step)) == (64, 0, ROUNDING)
    assert f"/blob/{head}/" in step.summary


def test_token_is_on_no_command_line(local_hub):
    local_hub.commit("topic", ROUND_TOTAL)
    with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as started:
        assert added_calls(local_hub.pull_request()) == ROUNDING
    command_lines = " ".join(str(call.args[0]) for call in started.call_args_list)
    assert "--stdin" in command_lines
    assert TOKEN not in command_lines
    assert "Authorization" not in command_lines


def test_token_is_not_sent_to_another_origin(local_hub):
    other = FakeGitHub(local_hub.origin.root)
    with contextlib.closing(other):
        head = local_hub.commit("main", ROUND_TOTAL)
        workspace = local_hub.checkout(head)
        run(["git", "remote", "set-url", "origin", f"{other.url}/acme/shop"], workspace)
        step = local_hub.run("push", {"ref": "refs/heads/main", "before": local_hub.first}, head, workspace=workspace)
    # With the token, that server would have answered.
    assert other.requests
    assert step.report["missing_base"]["reason"] == "unreachable"
