"""Decide what to answer from: the work tree where it has Java sources, or else a graph file."""

from collections.abc import Callable
from pathlib import Path

from kg_action.analysis.view import View, view_of
from kg_action.answers.answer import Answer
from kg_action.answers.ask import ask
from kg_action.answers.lookup.graph_file import parse_graph, parts_named_by, read_graph_bytes
from kg_action.answers.questions.key_values import without_values
from kg_action.answers.questions.roll_up import rolled_up
from kg_action.answers.questions.tests import answer_branch_tests
from kg_action.answers.request import Request
from kg_action.errors import UserError
from kg_action.extract.builder import Build, Builder
from kg_action.files import from_root
from kg_action.garbage import without_garbage_collection
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.disk import Disk
from kg_action.snapshot.fork_point import base_commit, tips_of
from kg_action.snapshot.project import Project, find_project, is_home_or_root
from kg_action.snapshot.worktree import WorkTree
from kg_action.store.graph_records import store_of_graph


class Workspace:
    """Never writes the graph file. Not thread-safe."""

    def __init__(self, repo: str | None, graph: str | None, make_builder: Callable[[Project], Builder]) -> None:
        self._repo = repo
        self._graph = Path(graph) if graph else None
        self._make_builder = make_builder
        self.seen_from: Path | None = None  # This takes the place of the current folder.
        self._builders: dict[Path | None, Builder] = {}  # By cache folder.
        self._view: View | None = None
        self._graph_content: tuple[bytes, dict[str, bytes | None]] | None = None
        self.graph_files: list[Path] = []  # These are in use, because there are no sources.

    def find_project(self) -> Project | None:
        """Asked anew each time, since a folder can become a repository, or gain settings, while a server runs."""
        if self._graph and not self._repo:
            return None
        project = find_project(self._repo, seen_from=self.seen_from)
        if not self._repo and not project.repository and is_home_or_root(project.root):
            raise UserError(f"{project.root} is not a project", "give --repo with the folder of the Java sources")
        return project

    def load(self, project: Project | None) -> View:
        """The graph as of now. Only what changed since the last call is worked out again."""
        tree = WorkTree(project, tolerant=True) if project else None
        if tree and tree.sources:
            return self.view_of(tree)

        graph, content = self._read_graph(tree)
        disk = Disk(graph.parent)
        parts = {name: _read_part(disk, name) for name in parts_named_by(content, str(graph))}
        self.graph_files = [graph, *(graph.parent / name for name in parts)]
        if self._view is None or self._view.sources or (content, parts) != self._graph_content:
            with without_garbage_collection():
                self._view = View(store_of_graph(parse_graph(content, str(graph), parts)))
            self._graph_content = content, parts
        return self._view

    def view_of(self, tree: WorkTree) -> View:
        self._view, self.graph_files = view_of(tree, self._build(tree), self._view), []
        return self._view

    def answer(self, view: View, request: Request) -> Answer:
        if request.path and view.sources:
            request = request._replace(path=from_root(request.path, view.sources.snapshot.project.root))
        if view.sources:
            view.sources.forget_other_files()
        if request.by:  # Its counts need the whole answer.
            request = request._replace(is_first_page=False)
        answer = self._of_branch(view, request, request.base) if request.base else ask(view, request)
        answer = rolled_up(view, answer, request.by) if request.by else without_values(answer)
        parts = [each._replace(modules=view.store.modules) for each in answer.parts]
        answer = answer._replace(modules=view.store.modules, parts=parts)
        if self._graph and view.sources:
            return answer._replace(notes=[*answer.notes, f"{self._graph} is not used, because there are Java sources."])
        return answer

    def _build(self, snapshot: Snapshot) -> Build:
        project = snapshot.project
        if project.cache_folder not in self._builders:
            self._builders[project.cache_folder] = self._make_builder(project)
        return self._builders[project.cache_folder].build(snapshot)

    def _of_branch(self, view: View, request: Request, revision: str) -> Answer:
        if view.sources is None:
            raise UserError("comparing with a base needs the sources", "give --repo with the folder that holds them")
        commit, name = base_commit(view.sources.snapshot.project, revision)
        base = view_of(commit, self._build(commit), view)
        with without_garbage_collection():
            request = request._replace(base=name)
            if request.query == "tests":
                return answer_branch_tests(base=base, head=view, request=request)
            from kg_action.answers.questions.branch_impact import answer_branch_impact  # It imports a great deal.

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


def _read_part(disk: Disk, name: str) -> bytes | None:
    try:
        content = disk.read(name)
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}", "check its permissions") from error
    return content if isinstance(content, bytes) else None


def base_state(view: View, request: Request) -> object:
    """Return a value that changes whenever the request's base may come to mean another commit."""
    repository = view.sources.snapshot.project.repository if view.sources else None
    return (tips_of(repository, request.base), repository.head()) if request.base and repository else None
