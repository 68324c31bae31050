"""What is being judged, each with the commands that fix the graph for that very snapshot."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kg_action.hook.shell import Shell
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.git import as_operand
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit, Index, Tree
from kg_action.snapshot.worktree import WorkTree


class Remedy(NamedTuple):
    regenerate: str
    record: str = ""  # Gets the regenerated file into the snapshot.
    afterwards: str = ""

    @property
    def hint(self) -> str:
        return f"run `{' && '.join(filter(None, (self.regenerate, self.record)))}`{self.afterwards}"


class Target(NamedTuple):
    snapshot: Snapshot
    subject: str  # How messages name the snapshot's graph.
    remedy: Callable[[], Remedy]  # Worked out only once something is wrong.


def work_tree(project: Project, shell: Shell) -> Target:
    snapshot = WorkTree(project)
    return Target(snapshot, _graph_name(snapshot), lambda: Remedy(shell.check(project, "--fix")))


def staged(project: Project, shell: Shell) -> Target:
    snapshot = Index(project)

    def remedy() -> Remedy:
        record = _staging(project, shell, snapshot.settings.graph)
        index_name = Path(shell.environment.get("GIT_INDEX_FILE", "")).name
        if not index_name.endswith(".lock"):
            return Remedy(shell.check(project, "--staged", "--fix"), record)
        # `commit -a`, `-p` and `commit PATH` use an index that is gone once the hook fails, and `--staged` would
        # then see other sources. A tree keeps this snapshot within reach.
        tree = project.require_repository("--staged").git("write-tree").decode()[:12]
        names_paths = index_name.startswith("next-index")
        afterwards = f", then commit again with {_graph_name(snapshot)} among the paths" if names_paths else ""
        return Remedy(shell.check(project, "--rev", tree, "--fix"), record, afterwards)

    return Target(snapshot, f"the staged {_graph_name(snapshot)}", remedy)


def revision(project: Project, shell: Shell, name: str) -> Target:
    snapshot = Tree(project, name)
    graph = _graph_name(snapshot)
    afterwards = f", then commit {graph} on top of {name}"
    return Target(
        snapshot, f"{graph} at {name}", lambda: Remedy(shell.check(project, "--rev", name, "--fix"), "", afterwards)
    )


def pushed(project: Project, shell: Shell, sha: str) -> Target:
    snapshot = Commit(project, sha)
    short = snapshot.sha[:12]

    def remedy() -> Remedy:
        regenerate = shell.check(project, "--rev", short, "--fix")
        graph = snapshot.settings.graph
        commit = shell.git(project, "commit", "-m", "Update the call graph", as_operand(graph))
        record = f"{_staging(project, shell, graph)} && {commit}"
        head = project.require_repository("the pre-push hook").git("rev-parse", "--revs-only", "HEAD")
        if head.decode().strip() == snapshot.sha:
            return Remedy(regenerate, record, ", then push again")
        return Remedy(regenerate, record, f" on the branch that ends at {short}, then push again")

    return Target(snapshot, f"{_graph_name(snapshot)} at {short}", remedy)


def _staging(project: Project, shell: Shell, graph: str) -> str:
    """A plain `git add` refuses a file that is ignored or outside a sparse checkout, and passes over a flagged one."""
    repository, operand = project.require_repository("staging"), as_operand(graph)
    pathspec = f":(literal){project.prefix}{graph}"
    tags = {record[0] for record in repository.records("ls-files", "-v", "-z", "--", pathspec)}
    is_sparse = repository.configuration().get("core.sparsecheckout", "false") != "false"
    flags = ["--no-assume-unchanged"] * bool(tags & {"h", "s"}) + ["--no-skip-worktree"] * bool(tags & {"S", "s"})
    commands = [
        shell.git(project, "update-index", flag, operand) for flag in flags if not is_sparse or "assume" in flag
    ]
    options = ["--sparse"] * is_sparse + ["--force"] * repository.ignores(project.prefix + graph)
    return " && ".join([*commands, shell.git(project, "add", *options, operand)])


def _graph_name(snapshot: Snapshot) -> str:
    return snapshot.project.prefix + snapshot.settings.graph
