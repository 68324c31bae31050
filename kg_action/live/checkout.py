"""A disposable clone for the agent to work in. The user's repository is only ever read."""

import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from kg_action.errors import UserError
from kg_action.extract.builder import Builder
from kg_action.graph.parts import folder_of_parts
from kg_action.live.inputs import Subject
from kg_action.settings import compile_globs
from kg_action.snapshot.git import GitError, git, git_records
from kg_action.snapshot.project import Project, find_project
from kg_action.snapshot.stored import resolve_commit
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.known_truth import KNOWN_TRUTH_FILE

CONTEXT_FILE = "CLAUDE.md"
_CLONE_SECONDS = 3600
_CONTEXT_FILES = compile_globs(
    [CONTEXT_FILE, "CLAUDE.local.md", "**/.claude/rules", "AGENTS.md", "GEMINI.md", ".cursorrules"]
)
# No hook, signing key or background job of the user's has any business here.
_GIT_SETTINGS = {
    "core.hooksPath": ".git/no-hooks",
    "core.fsmonitor": "false",
    "commit.gpgSign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "user.name": "kg-action",
    "user.email": "kg-action@example.invalid",
}


class Checkout:
    def __init__(self, subject: Subject, scratch: Path, *, commit: str | None, results: Path) -> None:
        """`commit` overrides the subject's ref, so that a resumed campaign measures what it began with."""
        self.subject = subject
        self.scratch = scratch
        self.cache = scratch / "cache"
        self.top = self.root = scratch / "repository"
        self.commit: str | None = None  # None for a folder that is in no commit, and is copied.
        self.has_uncommitted_changes = False
        scratch.mkdir(parents=True)
        answers = [subject.questions_file.resolve(), results.resolve()]
        origin = self._fill(commit or subject.ref, answers)
        self._project = find_project(self.root)

        # An arm without graph tools must not find the graph, or the expected answers, with grep.
        graph = WorkTree(self._project).settings.graph
        hidden = [self.root / path for path in (graph, folder_of_parts(graph), KNOWN_TRUTH_FILE)]
        hidden += [self.top / path.relative_to(origin) for path in answers if origin in path.parents]
        pathspecs = [f":(literal){path.relative_to(self.top).as_posix()}" for path in hidden]
        git(self.top, "rm", "-r", "--quiet", "--force", "--ignore-unmatch", "--", *pathspecs)
        git(self.top, "commit", "--quiet", "--allow-empty", "--message", "Snapshot")
        self._start, self.tree = git(self.top, "rev-parse", "HEAD", "HEAD^{tree}").decode().split()
        self.sources = list(WorkTree(self._project).sources)
        if not self.sources:
            raise UserError(f"no Java files in {subject.name}", "check the folder and the ref, and commit the sources")

    def modules(self) -> list[str]:
        """The root, and each folder that has Java under a `src` of its own."""
        parents = {f"/{path}".partition("/src/")[0][1:] for path in self.sources if "/src/" in f"/{path}"}
        return [".", *sorted(parents - {""})]

    def context_files(self) -> dict[str, int]:
        """The size in bytes of each instruction file that the repository already has."""
        paths = filter(_CONTEXT_FILES.match, git_records(self.top, "ls-files", "-z"))
        return {path: (self.top / path).stat().st_size for path in paths if (self.top / path).is_file()}

    def index(self) -> tuple[float, str]:
        """Fill the server's cache, so that no run pays for it. Gives the seconds taken, and a symbol to ask about."""
        started = time.monotonic()
        graph = Builder(self.cache).build(WorkTree(self._project)).graph()
        seconds = time.monotonic() - started
        node = next(graph.nodes(), None)
        if node is None:
            raise UserError(f"the graph of {self.subject.name} is empty", "see what `kg-action extract` says there")
        return seconds, node.id

    def reset(self, generated_context: Mapping[str, str]) -> None:
        """Undo whatever the last run did, then add a CLAUDE.md to each of the given modules."""
        git(self.top, "reset", "--quiet", "--hard", self._start)
        git(self.top, "clean", "--quiet", "-ffdx")
        for module, text in generated_context.items():
            path = self.root / module / CONTEXT_FILE
            existing = path.read_bytes() + b"\n" if path.is_file() else b""
            path.unlink(missing_ok=True)  # Writing through a link could reach outside the checkout.
            path.write_bytes(existing + text.encode(errors="replace") + b"\n")

    def _fill(self, ref: str | None, skipped: list[Path]) -> Path:
        """Returns the folder of the user's that `top` mirrors."""
        location = self.subject.location
        if isinstance(location, str):
            git(self.scratch, "clone", "--quiet", "--bare", "--", location, "remote.git", seconds=_CLONE_SECONDS)
            self._clone(self.scratch / "remote.git", _remote_commit(self.scratch / "remote.git", ref or "HEAD"))
            return self.top
        project = find_project(location)
        if ref is None and not _is_committed(project):
            self._copy(project.root, skipped)
            return project.root
        repository = project.require_repository(f"the ref {ref!r}")
        self._clone(repository.top, resolve_commit(repository, ref or "HEAD"))
        self.root = self.top / project.prefix
        if self.subject.ref is None:
            status = git(project.root, "--no-optional-locks", "status", "--porcelain", "-uall", "--", "*.java")
            self.has_uncommitted_changes = bool(status)
        return repository.top

    def _clone(self, source: Path, commit: str) -> None:
        git(self.scratch, "clone", "--quiet", "--shared", "--no-checkout", "-o", "origin", str(source), str(self.top))
        self._configure()
        git(self.top, "checkout", "--quiet", "--detach", commit)
        git(self.top, "remote", "remove", "origin")
        self.commit = commit

    def _copy(self, source: Path, skipped: list[Path]) -> None:
        def ignored(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if name == ".git" or Path(folder, name) in (*skipped, self.scratch)]

        try:
            shutil.copytree(source, self.top, symlinks=True, ignore=ignored)
        except OSError as error:
            raise UserError(f"cannot copy {source}: {error}", "check its permissions and the free space") from error
        git(self.top, "init", "--quiet")
        self._configure()
        git(self.top, "add", "--all")

    def _configure(self) -> None:
        for key, value in _GIT_SETTINGS.items():
            git(self.top, "config", key, value)


def _is_committed(project: Project) -> bool:
    try:
        if project.repository:
            git(project.repository.top, "cat-file", "-e", f"HEAD:{project.prefix}")
    except GitError:
        return False
    return project.repository is not None


def _remote_commit(bare: Path, ref: str) -> str:
    try:
        return (
            git(bare, "--git-dir=.", "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
        )
    except GitError as error:
        raise UserError(f"no such commit: {ref}", "check the `ref` in the suite") from error
