"""The documented pair of workflows for forks, with an artifact that is honest and with ones that are not."""

import json

import pytest

from tests.action.hub import NUMBER
from tests.action.recipes import is_ours, recipe_with
from tests.report.page import Page
from tests.report.shop import ROUND_TOTAL
from tests.support import write_files

FORK = "stranger/shop"


def run_of_fork(hub):
    hub.commit("topic", ROUND_TOTAL, extract=False)
    hub.github.pulls = [open_pull(hub, NUMBER)]
    hub.github.can_comment = False
    [ours] = filter(is_ours, recipe_with("upload-artifact"))
    step = hub.pull_request(inputs=ours["with"], head_repository=FORK)
    hub.github.can_comment = True
    return step


def open_pull(hub, number, repository=FORK):
    head = {"label": "stranger:topic", "sha": hub.sha("topic"), "repo": {"full_name": repository}}
    return {"number": number, "head": head}


def relay(hub, artifact, workspace):
    download, ours = recipe_with("download-artifact")
    content = artifact if isinstance(artifact, bytes) else json.dumps(artifact)
    write_files(workspace, {f"{download['with']['path']}/report.json": content})
    run = {"event": "pull_request", "head_sha": hub.sha("topic"), "head_branch": "topic", "pull_requests": []}
    payload = {"workflow_run": run | {"head_repository": {"full_name": FORK}}}
    return hub.run("workflow_run", payload, hub.first, ours["with"], workspace)


def test_second_workflow_posts_what_the_forks_run_reported(hub, tmp_path):
    first = run_of_fork(hub)
    assert (first.code, hub.github.comments) == (1, [])
    assert relay(hub, first.report, tmp_path / "empty").code == 0
    [comment] = hub.github.comments
    assert (comment["number"], comment["body"]) == (NUMBER, f"<!-- kg-action: . -->\n{first.summary.strip()}")


def test_number_comes_from_the_api(local_hub, tmp_path):
    forged = run_of_fork(local_hub).report | {"pull_request": 1}
    relay(local_hub, forged, tmp_path / "empty")
    assert [comment["number"] for comment in local_hub.github.comments] == [NUMBER]


def test_one_branch_proposed_twice_gets_the_comment_where_the_run_was(local_hub, tmp_path):
    report = run_of_fork(local_hub).report
    local_hub.github.pulls.insert(0, open_pull(local_hub, 6))
    relay(local_hub, report, tmp_path / "empty")
    assert [comment["number"] for comment in local_hub.github.comments] == [NUMBER]


@pytest.mark.parametrize("difference", [{"sha": "1" * 40}, {"repo": {"full_name": "stranger/other"}}, {"repo": None}])
def test_no_comment_unless_the_pull_request_is_at_that_commit(local_hub, tmp_path, difference):
    report = run_of_fork(local_hub).report
    local_hub.github.pulls[0]["head"] |= difference
    step = relay(local_hub, report, tmp_path / "empty")
    assert (step.code, local_hub.github.comments) == (0, [])
    assert "nothing to comment on" in step.log


def test_forged_text_stays_text(local_hub, tmp_path):
    def forge(value, key=""):
        if isinstance(value, dict):
            return {name: forge(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [forge(inner) for inner in value]
        if key == "path":
            return "../../../../elsewhere"
        is_free_text = isinstance(value, str) and key not in (
            "status",
            "outcome",
            "mark",
            "edit",
            "commit",
            "measure",
            "reason",
            "aspect",
        )
        return "`` @team | <img src=x>\n```\n[a](http://127.0.0.1/) #1" if is_free_text else value

    assert relay(local_hub, forge(run_of_fork(local_hub).report), tmp_path / "empty").code == 0
    page = Page(local_hub.github.comments[0]["body"])
    assert "@team" in page.code
    assert not {"@team", "#1"} & set(page.prose.split())
    assert ("img" in page.tags, page.links) == (False, [])


def test_what_is_no_report_is_refused(local_hub, tmp_path):
    report = run_of_fork(local_hub).report
    for artifact in [
        b"### Approved",
        b"[" * 100_000,
        b" " * 5_000_001,
        report | {"format": 2},
        report | {"changed": "yes"},
        report | {"freshness": report["freshness"] | {"status": "@team"}},
        report | {"coverage": report["coverage"] | {"java_files": 10**400}},
        report | {"structure": report["structure"] | {"resolved_percent": float("nan")}},
    ]:
        step = relay(local_hub, artifact, tmp_path / "empty")
        assert (step.code, local_hub.github.comments) == (2, [])
        assert "input `artifact`" in step.annotations("error")[0]
