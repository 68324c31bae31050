"""Play GitHub and its runner: keep the origin, check out as actions/checkout does, and run the step."""

import contextlib
import io
import itertools
import json
import os
import re
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import yaml

from kg_action.action import api, history
from kg_action.cli.main import main
from tests.action.fake_github import REPOSITORY, TOKEN, FakeGitHub
from tests.report import shop
from tests.support import PROJECT, Repo, Result, kg, run

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text(encoding="utf-8"))
NUMBER = 7
ZEROS = "0" * 40
PROGRAM = "program"


class Step(NamedTuple):
    code: int
    log: str
    outputs: dict
    summary: str
    workspace: Path

    @property
    def report(self):
        return json.loads((self.workspace / self.outputs["report-json"]).read_bytes())

    @property
    def status(self):
        return self.report["freshness"]["status"]

    def annotations(self, level):
        return [line for line in self.log.splitlines() if line.startswith(f"::{level} ")]


class Hub:
    """`main` starts with the shop and its fresh graph."""

    def __init__(self, folder, runs_in, object_format="sha1"):
        self._folder = folder
        self._is_program = runs_in == PROGRAM
        self._image = None if self._is_program else runs_in
        self._serial = itertools.count()
        with mock.patch.dict(os.environ, GIT_DEFAULT_HASH=object_format):
            self.origin = Repo(folder / "origin")
        self._object_format = object_format
        self.github = FakeGitHub(self.origin.root)
        self.origin.write(shop.FILES)
        self.first = self.commit("main")

    def commit(self, branch, *edits, files=None, remove=(), extract=True):
        """A new branch starts from main."""
        if self.origin.git("branch", "--list", "main"):
            exists = self.origin.git("branch", "--list", branch)
            self.origin.git("switch", "-q", *([branch] if exists else ["-c", branch, "main"]))
        shop.edit(self.origin.root, *edits)
        self.origin.write(files or {})
        if extract:
            shop.extract(self.origin.root)
        for path in remove:
            (self.origin.root / path).unlink()
        return self.origin.commit()

    def merge(self, branch):
        """The commit that GitHub makes to test a pull request."""
        self.origin.git("switch", "-q", "--detach", "main")
        self.origin.git("merge", "-q", "--no-ff", "--no-edit", branch)
        self.origin.git("update-ref", f"refs/pull/{NUMBER}/merge", "HEAD")
        return self.sha("HEAD")

    def sha(self, revision):
        return self.origin.git("rev-parse", revision)

    def checkout(self, sha, *fetch_options, sparse=None):
        with mock.patch.dict(os.environ, GIT_DEFAULT_HASH=self._object_format):
            workspace = Repo(self._folder / f"workspace-{next(self._serial)}")
        workspace.git("remote", "add", "origin", self.origin.root.as_uri())
        if sparse:
            self.origin.git("config", "uploadpack.allowFilter", "true")
            workspace.git("sparse-checkout", "set", sparse)
        workspace.git("fetch", "-q", "--no-tags", *(fetch_options or ["--depth=1"]), "origin", sha)
        workspace.git("switch", "-q", "--detach", sha)
        workspace.git("remote", "set-url", "origin", f"{self.github.url}/{REPOSITORY}")
        return workspace.root

    def pull_request_payload(self, branch="topic", head_repository=REPOSITORY, sender="author"):
        head = {"sha": self.sha(branch), "ref": branch, "repo": {"full_name": head_repository}}
        # As on GitHub, `base.sha` stays where the base was when the pull request was opened.
        pull = {"number": NUMBER, "head": head, "base": {"sha": self.first, "ref": "main"}}
        return {"number": NUMBER, "pull_request": pull, "sender": {"login": sender}}

    def pull_request(self, branch="topic", inputs=None, **payload):
        return self.run("pull_request", self.pull_request_payload(branch, **payload), self.merge(branch), inputs)

    def push(self, ref, before, inputs=None, **payload):
        payload = {
            "ref": ref,
            "before": before,
            "head_commit": None,
            "repository": {"default_branch": "main"},
            **payload,
        }
        return self.run("push", payload, self.sha("main" if payload.get("deleted") else ref), inputs)

    def run(self, event, payload, sha, inputs=None, workspace=None, variables=None):
        folders = {
            name: self._folder / f"{name}-{next(self._serial)}" for name in ("home", "workflow", "file_commands")
        }
        for folder in folders.values():
            folder.mkdir()
        folders["workspace"] = workspace or self.checkout(sha)
        (folders["workflow"] / "event.json").write_text(json.dumps(payload))
        written = [folders["file_commands"] / name for name in ("output", "summary")]
        for file in written:
            file.touch()

        seen = {name: f"/github/{name}" if self._image else str(folder) for name, folder in folders.items()}
        env = runner_variables(self.github, event, sha, inputs or {}, seen) | (variables or {})
        if self._image:
            mounts = {folder: seen[name] for name, folder in folders.items()}
            result = run(self._image.command([], mounts, env, seen["workspace"]))
        elif self._is_program:
            result = kg("action", cwd=seen["workspace"], env=env)
        else:
            result = _run_in_process(env)
        output, summary = (file.read_text(encoding="utf-8") for file in written)
        outputs = {name: value for name, _, value in re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", output)}
        step = Step(result.code, result.stdout + result.stderr, outputs, summary, folders["workspace"])
        assert TOKEN not in step.log + output + summary
        return step


def runner_variables(github, event, sha, inputs, folders):
    values = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"token": TOKEN} | inputs
    return {f"INPUT_{name.upper()}": value for name, value in values.items()} | {
        "CI": "true",
        "HOME": folders["home"],
        "GITHUB_ACTIONS": "true",
        "GITHUB_API_URL": github.api_url,
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": f"{folders['workflow']}/event.json",
        "GITHUB_OUTPUT": f"{folders['file_commands']}/output",
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_SHA": sha,
        "GITHUB_STEP_SUMMARY": f"{folders['file_commands']}/summary",
        "GITHUB_WORKSPACE": folders["workspace"],
        "no_proxy": "127.0.0.1",
    }


def _run_in_process(env):
    """The image waits for real. Here time is skipped."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        mock.patch.dict(os.environ, env),
        mock.patch.object(api, "TIMEOUT_SECONDS", 3),
        mock.patch.object(api, "sleep"),
        mock.patch.object(history, "sleep"),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        code = main(["action"])
    return Result(code, stdout.getvalue(), stderr.getvalue())
