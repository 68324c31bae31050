"""What only the real image can show: MCP, file ownership, and what the workspace cannot make it do."""

import asyncio
import base64
import os
import shutil

import mcp

from tests.action.fake_github import TOKEN
from tests.report.shop import ROUND_TOTAL
from tests.support import PROJECT, run

RUNNER_USER = 1001


def test_image_serves_mcp(image):
    command = image.command(["serve", "--repo", "/repo"], {PROJECT / "examples/shop": "/repo:ro"}, {}, "/")

    async def ask():
        async with mcp.Client(mcp.StdioServerParameters(command=command[0], args=command[1:])) as client:
            return await client.list_tools(), await client.call_tool("graph_callers", {"symbol": "Pricing.shipping"})

    listed, answer = asyncio.run(ask())
    assert {"graph_callers", "graph_callees", "explore"} <= {tool.name for tool in listed.tools}
    assert not answer.is_error
    assert "total" in answer.content[0].text
    assert "Pricing.java" in answer.content[0].text


def test_files_left_behind_belong_to_the_workspaces_owner_and_hold_no_token(image_hub, tmp_path):
    image_hub.commit("topic", ROUND_TOTAL)
    merged = image_hub.merge("topic")
    workspace = image_hub.checkout(merged)
    if os.geteuid() == 0:
        assert run(["chown", "-R", f"{RUNNER_USER}:{RUNNER_USER}", workspace]).code == 0
    inputs = {"mode": "update", "graph": "new/folder/graph.json", "cache": "deep/cache"}
    step = image_hub.run("pull_request", image_hub.pull_request_payload(), merged, inputs, workspace)
    assert (step.code, step.report["base"]) == (0, {"sha": image_hub.first})
    assert (workspace / "new/folder/graph.json").is_file()
    assert any((workspace / "deep/cache").iterdir())
    owner = workspace.stat()
    assert {(path.lstat().st_uid, path.lstat().st_gid) for path in workspace.rglob("*")} == {
        (owner.st_uid, owner.st_gid)
    }

    secrets = [TOKEN.encode(), base64.b64encode(f"x-access-token:{TOKEN}".encode())]
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if any(secret in path.read_bytes() for secret in secrets)] == []


def test_nothing_in_the_workspace_is_imported_or_run(image_hub):
    tell = 'open("/github/workspace/ran", "w")\n'
    modules = ("kg_action/__init__.py", "github.py", "jinja2.py", "json.py", "sitecustomize.py")
    script = "#!/bin/sh\ntouch /github/workspace/ran\n"
    scripts = ("git", "hooks/reference-transaction", "hooks/fsmonitor")
    image_hub.commit("topic", ROUND_TOTAL, files=dict.fromkeys(modules, tell) | dict.fromkeys(scripts, script))
    merged = image_hub.merge("topic")
    workspace = image_hub.checkout(merged)
    for name in scripts:
        (workspace / name).chmod(0o755)
    # As a hook manager in an earlier step would.
    run(["git", "config", "core.hooksPath", "hooks"], workspace)
    run(["git", "config", "core.fsmonitor", "hooks/fsmonitor"], workspace)
    step = image_hub.run("pull_request", image_hub.pull_request_payload(), merged, workspace=workspace)
    assert (step.code, step.report["base"]) == (0, {"sha": image_hub.first})
    assert not (workspace / "ran").exists()


def test_a_checkout_that_keeps_its_refs_in_a_reftable(image, image_hub):
    image_hub.commit("topic", ROUND_TOTAL, extract=False)
    merged = image_hub.merge("topic")
    workspace = image_hub.checkout(merged)
    # This machine's git may be too old to make one. Version 2.47 cannot migrate reflogs.
    shutil.rmtree(workspace / ".git/logs")
    migrate = ["refs", "migrate", "--ref-format=reftable"]
    assert run(image.command(migrate, {workspace: "/repo"}, {}, "/repo", program="git")) == (0, "", "")
    assert (workspace / ".git/reftable").is_dir()
    step = image_hub.run("pull_request", image_hub.pull_request_payload(), merged, workspace=workspace)
    assert (step.code, step.status, step.report["base"]) == (1, "forgotten", {"sha": image_hub.first})
