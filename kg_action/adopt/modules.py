"""Find the graphs that a repository already has, so that a colleague's plain `init` guards them all."""

from kg_action.gate.attributes import attribute_pattern, is_set_up, set_up_lines
from kg_action.graph.reader import has_our_mark
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Project
from kg_action.snapshot.worktree import WorkTree


def projects_in(whole: Project) -> list[Project]:
    """Where only modules have a graph, the top gets none."""
    top = WorkTree(whole)
    modules = modules_in(top)
    is_wanted = not modules or is_set_up(top) or has_our_mark(top.read(top.settings.graph) or b"")
    return [whole] * is_wanted + modules


def modules_in(top: Snapshot) -> list[Project]:
    whole = top.project
    lines = [line.lstrip('"') for line in set_up_lines(top)]

    def is_mentioned(module: Project) -> bool:
        folder = attribute_pattern(module.prefix).strip('"').removesuffix("*")
        return any(line.startswith(folder) for line in lines)

    files = (whole.root / path for path in top.paths if path.endswith(f"/{SETTINGS_FILE}"))
    modules = (whole._replace(root=file.parent) for file in sorted(files) if file.is_file())
    # Other settings, such as a test's fixtures, may not even be valid.
    return [module for module in modules if is_mentioned(module) and is_set_up(WorkTree(module))]
