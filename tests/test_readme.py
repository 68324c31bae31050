"""A new user's first hour, typed from the README, with a folder on this machine in GitHub's place."""

import os
import re
import sys

import yaml

from tests.conftest import NO_NETWORK
from tests.distribution import OFFLINE_PIP, source_repository
from tests.gate.support import NEW_CALL, SHOP, head_is_fresh, path_without_the_tool, try_commit
from tests.support import PROJECT, Repo, posix_only, run, write_files


def readme_blocks():
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```$", (PROJECT / "README.md").read_text(encoding="utf-8"))
    return [block for block in blocks if "kg-action init" in block]


@posix_only
def test_install_init_a_blocked_commit_a_question_staging_and_then_the_action(tmp_path, monkeypatch):
    github = tmp_path / "github"
    clone = source_repository(tmp_path / "kg-action")
    project = Repo(tmp_path / "your-project")
    project.write(SHOP)
    project.commit()

    redirect = f'[url "{github.as_uri()}/"]\ninsteadOf = https://github.com/\n'
    write_files(tmp_path, {"home/.gitconfig": f"[user]\nname = A\nemail = a@example.invalid\n{redirect}{NO_NETWORK}"})
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    variables = {
        "HOME": tmp_path / "home",
        "PATH": os.pathsep.join([str(programs), path_without_the_tool()]),
        **OFFLINE_PIP,
    }
    for name in ("GIT_CONFIG_GLOBAL", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))

    set_up, first_change, action = readme_blocks()
    typed = run(["sh", "-e", "-c", set_up], clone.root)
    assert (typed.code, project.git("status", "--porcelain"), head_is_fresh(project.root)) == (0, "", True), typed

    same_shell = ["sh", "-c", '. ~/.venvs/kg-action/bin/activate; eval "$0"']
    project.write(NEW_CALL)
    blocked, *rest = (run([*same_shell, line], project.root) for line in first_change.splitlines())
    assert (blocked.code, "Tax#refund()" in blocked.stderr) == (1, True)
    assert ([result.code for result in rest], "Cart#total()" in rest[0].stdout) == ([0, 0, 0], True)
    assert (project.git("status", "--porcelain"), head_is_fresh(project.root)) == ("", True)

    clone.git("init", "-q", "--bare", "-b", "main", github / "OWNER/kg-action")
    typed = run([*same_shell, "set -e\n" + action], clone.root)
    assert typed.code == 0, typed
    workflow = yaml.safe_load((project.root / ".github/workflows/kg-action.yml").read_bytes())
    name, _, pin = workflow["jobs"]["graph"]["steps"][-1]["uses"].partition("@")
    assert pin == clone.git("rev-parse", "HEAD")
    assert "using: docker" in clone.git("--git-dir", github / name, "show", f"{pin}:action.yml")

    # The next day, in a new shell that lacks the tool.
    project.write(SHOP)
    assert (try_commit(project.root, "-a").code, head_is_fresh(project.root)) == (0, True)
