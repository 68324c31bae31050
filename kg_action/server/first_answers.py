"""Answer from the committed graph while the index of a large project is being built.

The graph may be stale. So it only says which files to look at, and those are extracted again before any is named.
"""

import posixpath

from kg_action.analysis.names import short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, Answer
from kg_action.answers.ask import ask
from kg_action.answers.lookup.graph_file import parts_named_by
from kg_action.answers.lookup.symbols import look_up
from kg_action.answers.questions.completeness import NO_SOURCES
from kg_action.answers.request import Request
from kg_action.errors import UserError
from kg_action.files import from_root
from kg_action.gate.stored import StoredFiles
from kg_action.graph.model import CONSTRUCTOR, METHOD, TYPE_KINDS, Node
from kg_action.graph.sections import cut_into_sections, extractor_of
from kg_action.java import EXTRACTOR_REVISION
from kg_action.server.spot_check import SpotCheck
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit
from kg_action.snapshot.worktree import WorkTree
from kg_action.store.graph_records import SectionRecords, store_of_graph
from kg_action.wording import count

# These are the questions that the file can answer, with what it counts for each and what it then lacks.
_QUERIES = {
    "callers": ("user", "lines, unresolved calls, and uses other than written calls, such as those by frameworks"),
    "callees": ("callee", "lines, unresolved calls, and calls into libraries or through frameworks"),
    "hierarchy": ("related declaration", "lines, lambdas, and supertypes in the JDK or libraries"),
}
_MOST_FILES = 40  # Checking more would keep the answer waiting, and slow the build.


class FirstAnswers:
    def __init__(self) -> None:
        self._loaded: _CommittedGraph | None = None

    def answer(self, project: Project | None, request: Request) -> Answer | None:
        """None means that the question waits for the index, as any does that the file would answer with a zero."""
        if project is None or project.repository is None or request.query not in _QUERIES:
            return None
        try:
            commit = Commit(project, "HEAD")
            if not _is_checked_out(commit):
                return None
            if self._loaded is None or self._loaded.commit.sha != commit.sha:
                self._loaded = _CommittedGraph(commit)
            return self._loaded.answer(request._replace(path=request.path and from_root(request.path, project.root)))
        except (UserError, AttributeError, TypeError, ValueError):
            return None  # The graph is missing, damaged or stale, and the index does not need it.


class _CommittedGraph:
    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self._sections = _stored_sections(commit)
        store = SectionRecords(self._sections)
        self._view = _view_of(store)
        self._check = SpotCheck(commit, self._sections, store.types())

    def answer(self, request: Request) -> Answer | None:
        subjects = look_up(self._view, request.symbol or "")
        if len(subjects) != 1 or subjects[0].kind not in (METHOD, CONSTRUCTOR, *TYPE_KINDS):
            return None
        if not (claimed := _nodes_in(ask(self._view, request))):
            return None
        paths = list(dict.fromkeys([*self._files_above(subjects[0]), *(node.file for node in claimed if node.file)]))
        for path in paths[:_MOST_FILES]:
            self._check.confirm(path)
        confirmed = _view_of(SectionRecords({path: self._sections[path] for path in sorted(paths[:_MOST_FILES])}))
        answer = ask(confirmed, request._replace(symbol=subjects[0].id))
        sections = [each._replace(rows=[row for row in each.rows if row.node.file]) for each in answer.sections]
        answer = answer._replace(sections=sections)
        if answer.status != FOUND or not (found := _nodes_in(answer)):
            return None
        noun, lacks = _QUERIES[request.query]
        rest = f"about {count(len(paths) - _MOST_FILES, 'more file')}, " if paths[_MOST_FILES:] else ""
        origin = (
            f"From the committed {self.commit.settings.graph}, while the index is being built."
            f" It lacks {rest}{lacks}: ask again soon for those."
        )
        return answer._replace(
            headline=f"{short_name(subjects[0].id)}: at least {count(len(found), noun)}.",
            notes=[origin, *(note for note in answer.notes if note != NO_SOURCES)],
        )

    def _files_above(self, subject: Node) -> list[str]:
        """Return the files of the subject's type and of its supertypes, through which calls may reach it."""
        cls = subject.id if subject.is_type else subject.owner
        return [
            file for each in (cls, *self._view.hierarchy.all_above(cls)) if (file := self._view.store.node(each).file)
        ]


def _view_of(store: SectionRecords) -> View:
    return View(store_of_graph(store))


def _nodes_in(answer: Answer) -> list[Node]:
    return list({row.node.id: row.node for section in answer.sections for row in section.rows}.values())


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
