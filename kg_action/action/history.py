"""Get the commits that a shallow checkout lacks, without changing the checkout.

A fetch with `--depth` would make a full clone shallow, run its hooks and leave root's files in it. So objects go to a
scratch repository, which git reads as an alternate object store for as long as `borrowed_history` lasts.
"""

import base64
import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from time import monotonic, sleep

from kg_action.action.event import Event
from kg_action.errors import UserError
from kg_action.graph.parts import possible_parts
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import GitError, git, git_environment
from kg_action.snapshot.inputs import is_lombok_config, is_resource
from kg_action.snapshot.project import Project, Repository
from kg_action.snapshot.stored import Commit

_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
_FETCH_SECONDS = 300  # For all of a run's fetches together.
_DEPTHS = (32, 1024)
_RETRY_PAUSES = (1, 4)
_PASSING_FAULT = re.compile(r"returned error: (?:429|5\d\d)|Failed to connect|Connection reset|Empty reply|early EOF")


class FetchFailure(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"git fetch failed: {cause}", "give the job the permission `contents: read`")


@contextlib.contextmanager
def borrowed_history(project: Project, event: Event, token: str) -> Iterator["History"]:
    repository = project.require_repository("history")
    with tempfile.TemporaryDirectory(prefix="kg-action-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        git(scratch, "init", "--quiet", "--bare", "--template=", f"--object-format={repository.object_format}")
        (scratch / "objects/info/alternates").write_bytes(os.fsencode((repository.git_dir / "objects").as_posix()))
        if (repository.git_dir / "shallow").exists():
            shutil.copyfile(repository.git_dir / "shallow", scratch / "shallow")
        alternates = os.pathsep.join(filter(None, [str(scratch / "objects"), repository.variables.get(_ALTERNATES)]))
        # Git must neither fetch into the checkout, nor run a filter whose script the commit could have changed.
        reading = repository.with_variables(**{_ALTERNATES: alternates}, GIT_NO_LAZY_FETCH="1")
        project = project._replace(repository=reading._replace(runs_filters=False))
        yield History(project, repository, scratch, _remote_settings(repository, event, token))


class History:
    """Whatever needs the network raises FetchFailure."""

    def __init__(self, project: Project, repository: Repository, scratch: Path, remote: Mapping[str, str]) -> None:
        self._project = project
        self._scratch = scratch
        self._remote = remote
        self._seconds_left = float(_FETCH_SECONDS)
        # A sparse checkout is a partial clone, with only some of the files. With `filter: tree:0` it lacks trees too.
        self._partial = any((repository.git_dir / "objects/pack").glob("*.promisor"))
        self.head = repository.git("rev-parse", "HEAD").decode().strip()
        # This tells the server what we have, so that it sends only what differs.
        self._git("update-ref", "refs/heads/checked-out", self.head)

    def parents(self, sha: str) -> list[str]:
        # `HEAD^1` fails at the edge of a shallow clone, but the commit itself still names its parents.
        headers = self._git("cat-file", "commit", sha).partition("\n\n")[0].split("\n")
        return [line.removeprefix("parent ") for line in headers if line.startswith("parent ")]

    def snapshot(self, sha: str, graph_path: str | None) -> Commit:
        if not self._has(sha):
            self._fetch([sha], "--depth=1")
        self._fetch_trees(sha)
        commit = Commit(self._project, sha)
        self._fetch_blobs(sha, commit.content_ids([SETTINGS_FILE]))
        others = [
            path
            for path in commit.paths
            if path.endswith(".gitattributes") or is_lombok_config(path) or is_resource(path)
        ]
        graph = graph_path or commit.settings.graph
        paths = [*commit.sources, *others, graph, *possible_parts(graph, commit.paths)]
        self._fetch_blobs(sha, commit.content_ids(paths))
        commit.lombok_configs = commit.read_lombok_configs(lambda blobs: self._fetch_blobs(sha, blobs))
        return commit

    def fork_point(self, other: str) -> str | None:
        """Where the checked-out commit left `other`, which is a commit id or a full ref name."""
        if found := self._merge_base(other):
            return found
        for depth in _DEPTHS:
            self._fetch([self.head, f"+{other}:refs/heads/other"], f"--depth={depth}")
            if found := self._merge_base("refs/heads/other"):
                return found
        return None

    def _merge_base(self, other: str) -> str | None:
        try:
            return self._git("merge-base", self.head, other).strip()
        except GitError:
            return None

    def _has(self, sha: str) -> bool:
        try:
            self._git("cat-file", "-e", sha)
        except GitError:
            return False
        return True

    def _fetch_trees(self, sha: str) -> None:
        if not self._partial:
            return
        tree = self._git("cat-file", "commit", sha).partition("\n")[0].removeprefix("tree ")
        try:
            self._git("ls-tree", "-r", "-d", tree)
        except GitError:
            self._fetch([tree], negotiate=False)

    def _fetch_blobs(self, sha: str, blobs: Sequence[str | None]) -> None:
        """In one request. Left alone, git would fetch them one by one, into the checkout."""
        if not self._partial or not any(blobs):
            return
        listed = self._git("rev-list", "--objects", "--quiet", "--missing=print", f"{sha}^{{tree}}")
        missing = {line.removeprefix("?") for line in listed.split()}
        if wanted := missing.intersection(blobs):
            self._fetch(sorted(wanted), negotiate=False)

    def _fetch(self, wanted: list[str], *options: str, negotiate: bool = True) -> None:
        for pause in (*_RETRY_PAUSES, None):
            complaint = self._try_fetch(wanted, options, negotiate)
            if complaint is None:
                return
            if pause is None or not _PASSING_FAULT.search(complaint):
                raise FetchFailure(complaint.partition("\n")[0])
            sleep(pause)

    def _try_fetch(self, wanted: list[str], options: tuple[str, ...], negotiate: bool) -> str | None:
        """What git said, if it failed."""
        settings = {**self._remote, "fetch.negotiationAlgorithm": "consecutive" if negotiate else "noop"}
        command = ["git", "--git-dir=.", "fetch", "--quiet", "--no-tags", "--no-auto-gc", "--stdin", *options]
        if self._partial:
            command.append("--filter=blob:none")
        config = self._scratch / "config"
        plain_config = config.read_bytes()
        started = monotonic()
        try:
            done = subprocess.run(
                [*command, "origin"],
                cwd=self._scratch,
                env={**git_environment(), "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", **_as_variables(settings)},
                input="\n".join([*wanted, ""]).encode(),
                capture_output=True,
                timeout=max(self._seconds_left, 0),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise FetchFailure(f"no answer in {_FETCH_SECONDS} seconds") from None
        finally:
            self._seconds_left -= monotonic() - started
            # A filtered fetch marks the repository as partial, and git would then fetch whatever we merely ask about.
            config.write_bytes(plain_config)
        return done.stderr.decode(errors="replace").strip() if done.returncode else None

    def _git(self, *arguments: str) -> str:
        return git(self._scratch, "--git-dir=.", *arguments).decode(errors="replace")


def _remote_settings(repository: Repository, event: Event, token: str) -> dict[str, str]:
    try:
        url = repository.git("config", "remote.origin.url").decode(errors="replace").strip()
    except GitError:
        url = ""
    if not (url.startswith(("https://", "http://", "file://")) or os.path.isabs(url)):
        url = event.repository_url  # The image has no ssh.
    settings = {"remote.origin.url": url, "credential.helper": "", "core.hooksPath": os.devnull}
    if token:
        # Git sends this header to that server alone, wherever `origin` points.
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings[f"http.{event.server_url}/.extraHeader"] = f"Authorization: Basic {credentials}"
    return settings


def _as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    """Git settings that reach neither a file nor a command line, after any that the workflow set this way."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables
