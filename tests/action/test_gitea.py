import json
import sys

import pytest

from tests.action.fake_github import REPOSITORY
from tests.action.gitea import eventually, running_gitea
from tests.action.hub import runner_variables
from tests.report import shop
from tests.support import Repo, kg, run


@pytest.mark.skipif(sys.platform != "linux", reason="container actions run on Linux only")
def test_a_private_repository_from_a_depth_1_checkout_to_one_comment_created_and_updated(repo, tmp_path):
    owner, name = REPOSITORY.split("/")
    with running_gitea(owner) as gitea:
        gitea.call("/user/repos", {"name": name, "private": True, "default_branch": "main"})
        remote = f"{gitea.url}/{REPOSITORY}"
        signed_in = ("-c", f"http.extraHeader=Authorization: token {gitea.token}")

        def push(branch):
            sha = repo.commit()
            repo.git(*signed_in, "push", "-q", remote, f"HEAD:refs/heads/{branch}")
            return sha

        def run_action(sha):
            """As a runner would, keeping no credentials in the checkout. Gitea makes no merge commit."""
            pull = eventually(
                lambda: (found := gitea.call(f"/repos/{REPOSITORY}/pulls/1"))["head"]["sha"] == sha and found
            )
            workspace = Repo(tmp_path / sha)
            workspace.git("remote", "add", "origin", remote)
            workspace.git(*signed_in, "fetch", "-q", "--depth=1", "origin", sha)
            workspace.git("switch", "-q", "--detach", sha)
            assert run(["git", "cat-file", "-e", base], workspace.root).code != 0
            (tmp_path / "event.json").write_text(json.dumps({"number": 1, "pull_request": pull}))
            folders = dict.fromkeys(("home", "workflow", "file_commands"), str(tmp_path))
            folders["workspace"] = str(workspace.root)
            step = kg("action", env=runner_variables(gitea, "pull_request", sha, {"token": gitea.token}, folders))
            [report] = (json.loads(file.read_bytes()) for file in workspace.root.glob(".git/*/*/report.json"))
            assert report["base"] == {"sha": base}
            assert "::warning" not in step.stdout
            return step.code, report["freshness"]["status"], gitea.call(f"/repos/{REPOSITORY}/issues/1/comments")

        repo.write(shop.FILES)
        shop.extract(repo.root)
        base = push("main")
        assert run(["git", "ls-remote", remote], env={"GIT_TERMINAL_PROMPT": "0"}).code != 0
        shop.edit(repo.root, shop.ROUND_TOTAL)
        stale = push("topic")
        eventually(
            lambda: gitea.call(f"/repos/{REPOSITORY}/pulls", {"title": "Round", "head": "topic", "base": "main"})
        )

        code, status, [created] = run_action(stale)
        assert (code, status) == (1, "forgotten")
        shop.extract(repo.root)
        code, status, [updated] = run_action(push("topic"))
        assert (code, status, updated["id"]) == (0, "fresh", created["id"])
        assert ["is fresh" in comment["body"] for comment in (created, updated)] == [False, True]
