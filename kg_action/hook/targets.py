"""What is being judged, each with the commands that fix the graph for that very snapshot."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kg_action.gate.stored import StoredFiles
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
    leaves_graph_alone: Callable[[], bool] = lambda: False  # The commit or push changes neither it nor its inputs.


def work_tree(project: Project, shell: Shell) -> Target:
    snapshot = WorkTree(project)
    return Target(snapshot, _graph_name(snapshot), lambda: Remedy(shell.check(project, "--fix")))


def staged(project: Project, shell: Shell) -> Target:
    snapshot = Index(project)

    def remedy() -> Remedy:
        record = _recording(snapshot, shell)
        index_name = Path(shell.environment.get("GIT_INDEX_FILE", "")).name
        if not index_name.endswith(".lock"):
            return Remedy(shell.check(project, "--staged", "--fix"), record)
        # `commit -a`, `-p` and `commit PATH` use an index that is gone once the hook fails, and `--staged` would
        # then see other sources. A tree keeps this snapshot within reach.
        tree = project.require_repository("--staged").git("write-tree").decode()[:12]
        names_paths = index_name.startswith("next-index")
        afterwards = f", then commit again with {_graph_names(snapshot)} among the paths" if names_paths else ""
        return Remedy(shell.check(project, "--rev", tree, "--fix"), record, afterwards)

    return Target(snapshot, f"the staged {_graph_name(snapshot)}", remedy)


def revision(project: Project, shell: Shell, name: str) -> Target:
    snapshot = Tree(project, name)
    graph = _graph_name(snapshot)
    afterwards = f", then commit {_graph_names(snapshot)} on top of {name}"
    return Target(
        snapshot, f"{graph} at {name}", lambda: Remedy(shell.check(project, "--rev", name, "--fix"), "", afterwards)
    )


def pushed(project: Project, shell: Shell, sha: str) -> Target:
    snapshot = Commit(project, sha)
    short = snapshot.sha[:12]

    def remedy() -> Remedy:
        regenerate = shell.check(project, "--rev", short, "--fix")
        record = _recording(snapshot, shell, "commit", "-m", "Update the call graph")
        if project.require_repository("the pre-push hook").head() == snapshot.sha:
            return Remedy(regenerate, record, ", then push again")
        return Remedy(regenerate, record, f" on the branch that ends at {short}, then push again")

    return Target(snapshot, f"{_graph_name(snapshot)} at {short}", remedy)


def _recording(snapshot: Snapshot, shell: Shell, *then: str) -> str:
    """The commands that stage the graph, and `then` run one more git command on it.

    A plain `git add` passes over a flagged file. It refuses one that is ignored, outside a sparse checkout, or, under
    core.safecrlf, has other line ends than a checkout would.
    """
    project, operands = snapshot.project, _operands(snapshot)
    repository = project.require_repository("staging")
    paths, configuration = [project.prefix + each for each in operands], repository.configuration()
    is_sparse = configuration.get("core.sparsecheckout", "false") != "false"
    tags = {record[0] for record in repository.records("ls-files", "-v", "-z", "--", f":(literal){paths[0]}")}
    commands, (graph, *parts) = [], map(as_operand, operands)
    if tags & {"h", "s"}:
        commands.append(["update-index", "--no-assume-unchanged", graph])
    if tags & {"S", "s"} and not is_sparse:
        commands.append(["update-index", "--no-skip-worktree", graph])
    lenient = ["-c", "core.safecrlf=false"] * (configuration.get("core.safecrlf", "false") not in ("false", "warn"))
    commands.append(
        [*lenient, "add", *["--sparse"] * is_sparse, *["--force"] * any(map(repository.ignores, paths)), graph, *parts]
    )
    if then:
        commands.append([*lenient, *then, graph, *parts])
    return " && ".join(shell.git(project, *command) for command in commands)


def _graph_name(snapshot: Snapshot) -> str:
    return snapshot.project.prefix + snapshot.settings.graph


def _graph_names(snapshot: Snapshot) -> str:
    return " and ".join(snapshot.project.prefix + path for path in _operands(snapshot))


def _operands(snapshot: Snapshot) -> list[str]:
    files = StoredFiles(snapshot, snapshot.settings.graph)
    return [files.path, *filter(None, [files.folder])]
