"""Tell a branch that has lost its graph from one that never had any, such as an old release or a site's pages."""

from kg_action.gate.attributes import is_set_up
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit


def has_graph(snapshot: Snapshot) -> bool:
    return snapshot.content_id(snapshot.settings.graph) is not None


def needs_graph(index: Snapshot) -> bool:
    """The commit that is being made has no graph. Say whether it should."""
    if is_set_up(index):
        return True
    repository = index.project.require_repository("a hook")
    if not repository.head():
        # Whoever puts the hook into a new repository wants a graph from the first commit on.
        return bool(index.sources) and not repository.git("rev-list", "-1", "--all")
    last = _last_commit_with_graph(index)
    # A graph that went together with its set-up was given up on purpose, as by `init --remove`.
    return last is not None and not is_set_up(last)


def is_on_any_branch(project: Project) -> bool:
    return bool(_last_change(project, "", "--all"))


def _last_commit_with_graph(index: Snapshot) -> Commit | None:
    head = Commit(index.project, "HEAD")
    if has_graph(head):
        return head
    removal = _last_change(index.project, index.settings.graph, "HEAD")
    return Commit(index.project, f"{removal}^") if removal else None


def _last_change(project: Project, path: str, start: str) -> str:
    repository = project.require_repository("a hook")
    filters = (value for key, value in repository.configuration().items() if key.endswith(".partialclonefilter"))
    if any("tree:" in value for value in filters):
        return ""  # Git would fetch the trees of every commit, one request at a time.
    return repository.git("rev-list", "-1", start, "--", f":(literal){project.prefix}{path}").decode().strip()
