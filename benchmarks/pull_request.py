"""Time the Action's whole run on a pull request, beside a cold `extract`, with and without a restored cache.

    python benchmarks/pull_request.py CHECKOUT [--commits 1] [--repeats 3] [--comment FILE]

The pull request holds the checkout's latest commits that change Java. Each run starts from a depth-1 checkout, fetches
the base from the tests' loopback server and posts its comment there. Starting the container is not included.
"""

import argparse
import contextlib
import json
import shutil
import statistics
import sys
from pathlib import Path

from history import git_text, java_commits, scratch_clone
from processes import measure

sys.path.append(str(Path(__file__).parent.parent))

from tests.action.fake_github import REPOSITORY, FakeGitHub
from tests.action.hub import runner_variables

KG_ACTION = [sys.executable, "-P", "-m", "kg_action"]
CACHE = ".git/kg-action"
LIMITS = {"no cache": 1.8, "cache restored from the base": 0.7, "the same, with a stale graph": 0.7}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=1, help="how many commits the pull request holds")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each median")
    parser.add_argument("--comment", type=Path, metavar="FILE", help="save the comment here")
    arguments = parser.parse_args()
    with scratch_clone(arguments.checkout, with_files=True) as origin, contextlib.closing(FakeGitHub(origin)) as github:
        stage = Stage(KG_ACTION, origin, github, java_commits(origin, arguments.commits))
        print(git_text(origin, "diff", "--shortstat", stage.base, stage.fresh, "--", "*.java"))
        # In turns, so that a change in the machine's load reaches every row alike.
        rounds = [stage.time_round() for _ in range(arguments.repeats)]
        cold, *runs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{'cold extract':48}{cold:7.1f} s")
        for (name, limit), seconds in zip(LIMITS.items(), runs, strict=True):
            print(f"{'pull request, ' + name:48}{seconds:7.1f} s {seconds / cold:6.2f} of it (limit {limit})")
        if arguments.comment:
            arguments.comment.write_text(stage.comment, encoding="utf-8")


class Stage:
    def __init__(self, program: list[str], origin: Path, github: FakeGitHub, commits: list[str]) -> None:
        self._program = program
        self._origin = origin
        self._github = github
        self._runner = origin.parent / "runner"
        self._runner.mkdir()
        self._workspace = origin.parent / "workspace"
        self._saved_cache = origin.parent / "cache"
        self.comment = ""

        git_text(origin, "switch", "--quiet", "--detach", f"{commits[0]}^")
        self.base = self._commit(extract=True)
        git_text(origin, "read-tree", "-u", "--reset", commits[-1])
        git_text(origin, "checkout", self.base, "--", "graph.json")
        self.stale = self._commit(extract=False)
        self.fresh = self._commit(extract=True)

        self._check_out(self.base)
        self._run_action("push", {"ref": "refs/heads/main"}, self.base, cache=CACHE)
        shutil.move(self._workspace / CACHE, self._saved_cache)

    def time_round(self) -> list[float]:
        self._check_out(self.fresh)
        cold = measure([*self._program, "extract"], self._workspace).seconds
        plain = self.time_pull_request(self.fresh, cached=False)
        self.comment = self._github.comments[0]["body"]
        return [cold, plain, *(self.time_pull_request(head, cached=True) for head in (self.fresh, self.stale))]

    def time_pull_request(self, head: str, *, cached: bool) -> float:
        merge = git_text(self._origin, "commit-tree", "-p", self.base, "-p", head, "-m", "Merge", f"{head}^{{tree}}")
        self._check_out(merge)
        if cached:
            shutil.copytree(self._saved_cache, self._workspace / CACHE)
        self._github.comments.clear()
        payload = {"pull_request": {"number": 1, "head": {"sha": head}, "base": {"sha": self.base}}}
        seconds = self._run_action("pull_request", payload, merge, cache=CACHE if cached else "")
        if "Graph changes" not in self._github.comments[0]["body"]:
            sys.exit("the run did not compare with the base")
        return seconds

    def _run_action(self, event: str, payload: dict[str, object], sha: str, cache: str) -> float:
        (self._runner / "event.json").write_text(json.dumps(payload))
        folders = dict.fromkeys(("home", "workflow", "file_commands"), str(self._runner))
        folders["workspace"] = str(self._workspace)
        variables = runner_variables(self._github, event, sha, {"cache": cache, "mode": "warn"}, folders)
        return measure([*self._program, "action"], self._workspace, variables=variables).seconds

    def _commit(self, *, extract: bool) -> str:
        if extract:
            measure([*self._program, "extract"], self._origin)
            git_text(self._origin, "add", "--force", "graph.json")
        git_text(self._origin, "commit", "--quiet", "--allow-empty", "--no-verify", "--message", "Change")
        return git_text(self._origin, "rev-parse", "HEAD")

    def _check_out(self, sha: str) -> None:
        shutil.rmtree(self._workspace, ignore_errors=True)
        git_text(self._origin.parent, "init", "--quiet", str(self._workspace))
        git_text(self._workspace, "fetch", "--quiet", "--depth=1", self._origin.as_uri(), sha)
        git_text(self._workspace, "switch", "--quiet", "--detach", sha)
        git_text(self._workspace, "remote", "add", "origin", f"{self._github.url}/{REPOSITORY}")


if __name__ == "__main__":
    main()
