"""Answer from the committed graph while the index of a large project is being built."""

import posixpath

from kg_action.errors import UserError
from kg_action.files import from_root
from kg_action.gate.stored import StoredFiles
from kg_action.graph.model import CONSTRUCTOR, METHOD, TYPE_KINDS
from kg_action.graph.sections import cut_into_sections, extractor_of
from kg_action.index.graph_index import GraphIndex
from kg_action.index.stored_index import SectionStore
from kg_action.java import EXTRACTOR_REVISION
from kg_action.query.answer import Answer
from kg_action.query.ask import ask
from kg_action.query.completeness import NO_SOURCES
from kg_action.query.graph_file import parts_named_by
from kg_action.query.lookup import look_up
from kg_action.query.names import short_name
from kg_action.query.request import Request
from kg_action.query.view import View
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree
from kg_action.wording import count

# These are the questions that the file can answer, with what it counts for each and what it then lacks.
_QUERIES = {
    "callers": ("user", "lines, unresolved calls, and uses other than written calls, such as those by frameworks"),
    "callees": ("callee", "lines, unresolved calls, and calls into libraries or through frameworks"),
    "hierarchy": ("related declaration", "lines, lambdas, and supertypes in the JDK or libraries"),
}


class FirstAnswers:
    def __init__(self) -> None:
        self._loaded: tuple[str, View] | None = None

    def answer(self, project: Project | None, request: Request) -> Answer | None:
        """None means that the question waits for the index, as any does that the file would answer with a zero."""
        if project is None or project.repository is None or request.query not in _QUERIES:
            return None
        try:
            commit = Commit(project, "HEAD")
            view = self._view(commit) if _is_checked_out(commit) else None
            subjects = look_up(view, request.symbol or "") if view else []
            if view is None or len(subjects) != 1 or subjects[0].kind not in (METHOD, CONSTRUCTOR, *TYPE_KINDS):
                return None
            answer = ask(view, request._replace(path=request.path and from_root(request.path, project.root)))
        except (UserError, AttributeError, TypeError, ValueError):
            return None  # The graph is missing or damaged, and the index does not need it.
        found = {row.node.id for section in answer.sections for row in section.rows}
        if not found:
            return None
        noun, lacks = _QUERIES[request.query]
        origin = (
            f"From the committed {commit.settings.graph}, while the index is being built."
            f" It lacks {lacks}: ask again soon for those."
        )
        return answer._replace(
            headline=f"{short_name(subjects[0].id)}: at least {count(len(found), noun)}.",
            notes=[origin, *(note for note in answer.notes if note != NO_SOURCES)],
        )

    def _view(self, commit: Commit) -> View:
        if self._loaded is None or self._loaded[0] != commit.sha:
            store = SectionStore(_stored_sections(commit))
            self._loaded = commit.sha, View(GraphIndex(store, search=store.search))
        return self._loaded[1]


def _is_checked_out(commit: Commit) -> bool:
    tree = WorkTree(commit.project, tolerant=True)
    return (tree.settings, tree.sources, tree.lombok_configs) == (
        commit.settings,
        commit.sources,
        commit.lombok_configs,
    )


def _stored_sections(commit: Commit) -> dict[str, bytes]:
    graph = commit.settings.graph
    read = StoredFiles(commit, graph).read
    content = read(graph)
    parts = [read(posixpath.join(posixpath.dirname(graph), name)) for name in parts_named_by(content, graph)]
    sections = {path: each for text in parts or [content] for path, each in cut_into_sections(text).by_path.items()}
    if sections.keys() != commit.sources.keys() or (extractor_of(content) or 0) > EXTRACTOR_REVISION:
        raise ValueError("the graph is stale, or a later release's")
    return dict(sorted(sections.items()))
