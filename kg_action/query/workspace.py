"""Decide what to answer from: the work tree where it has Java sources, or else a graph file."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from kg_action.errors import UserError
from kg_action.indexer.builder import Builder
from kg_action.indexer.packing import without_garbage_collection
from kg_action.query.answer import Answer
from kg_action.query.ask import ask
from kg_action.query.graph_file import parse_graph, read_graph_bytes
from kg_action.query.impact import answer_branch_impact
from kg_action.query.index import GraphIndex
from kg_action.query.request import Request
from kg_action.query.view import View, view_of
from kg_action.snapshot.git import GitError, git
from kg_action.snapshot.project import Project, find_project
from kg_action.snapshot.stored import Commit, resolve_commit
from kg_action.snapshot.worktree import WorkTree


class Workspace:
    """Never writes the graph file. Not thread-safe."""

    def __init__(self, repo: str | None, graph: str | None, make_builder: Callable[[Project], Builder]) -> None:
        self._repo = repo
        self._graph = Path(graph) if graph else None
        self._make_builder = make_builder
        self._view: View | None = None
        self._graph_content = b""
        self.graph_in_use: Path | None = None

    @cached_property
    def project(self) -> Project | None:
        if self._graph and not self._repo:
            return None
        project = find_project(self._repo)
        # Some MCP clients start servers in such a folder, and walking it would take minutes.
        if not self._repo and not project.repository and project.root in (Path(project.root.anchor), Path.home()):
            raise UserError(f"{project.root} is not a project", "give --repo with the folder of the Java sources")
        return project

    @cached_property
    def _builder(self) -> Builder:
        assert self.project is not None
        return self._make_builder(self.project)

    def load(self) -> View:
        """The graph as of now. Only what changed since the last call is worked out again."""
        tree = WorkTree(self.project) if self.project else None
        if tree and tree.sources:
            self._view = view_of(tree, self._builder.build(tree), self._view)
            self.graph_in_use = None
            return self._view

        self.graph_in_use, content = self._read_graph(tree)
        if self._view is None or self._view.sources or content != self._graph_content:
            with without_garbage_collection():
                self._view = View(GraphIndex(parse_graph(content, str(self.graph_in_use))))
            self._graph_content = content
        return self._view

    def answer(self, view: View, request: Request) -> Answer:
        if not request.base:
            return ask(view, request)
        if view.sources is None:
            raise UserError("comparing with a base needs the sources", "give --repo with the folder that holds them")
        project = view.sources.snapshot.project
        commit = Commit(project, _fork_point(project, request.base))
        base = view_of(commit, self._builder.build(commit), view)
        with without_garbage_collection():
            return answer_branch_impact(base=base, head=view, request=request)

    def _read_graph(self, tree: WorkTree | None) -> tuple[Path, bytes]:
        if self._graph:
            return self._graph, read_graph_bytes(self._graph)
        assert tree is not None
        content = tree.read(tree.settings.graph)
        if content is None:
            raise UserError(
                f"no Java sources and no {tree.settings.graph} in {tree.project.root}",
                "give --repo with the folder of the sources, or --graph with a graph file",
            )
        return tree.project.root / tree.settings.graph, content


def _fork_point(project: Project, revision: str) -> str:
    """What a branch changed does not include what the base gained meanwhile."""
    repository = project.require_repository("comparing with a base")
    commit = resolve_commit(repository, revision)
    try:
        return git(repository.top, "merge-base", commit, "HEAD").decode().strip()
    except GitError as error:
        raise UserError(
            f"{revision} and HEAD have no common ancestor here", "in a shallow clone, run `git fetch --unshallow`"
        ) from error
