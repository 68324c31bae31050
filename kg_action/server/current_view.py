"""Keep the view of a workspace current, and load it again only when something has changed."""

import os
from pathlib import Path

from kg_action.analysis.view import View
from kg_action.answers.workspace import Workspace
from kg_action.server.watch import Watch, is_watched
from kg_action.snapshot.worktree import WorkTree


class CurrentView:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._loaded: tuple[Watch, View] | None = None

    def if_unchanged(self) -> View | None:
        return self._loaded[1] if self._loaded and not self._loaded[0].changed() else None

    def forget(self) -> None:
        self._loaded = None

    def load(self) -> View:
        # If loading fails, the next question tries again rather than answering from the old graph.
        loaded, self._loaded = self._loaded, None
        self._loaded = (loaded and self._with_edits(*loaded)) or self._load_anew()
        return self._loaded[1]

    def _with_edits(self, watch: Watch, view: View) -> tuple[Watch, View] | None:
        """Most changes are edits to files that are already known. No folder need then be listed again."""
        tree = view.sources and view.sources.snapshot
        if not isinstance(tree, WorkTree) or (edited := watch.take_edits()) is None:
            return None
        paths = [Path(os.path.relpath(path, tree.project.root)).as_posix() for path in edited]
        return watch, self._workspace.view_of(tree.after_edits_to(paths))

    def _load_anew(self) -> tuple[Watch, View]:
        watch = Watch()
        if project := self._workspace.find_project():
            watch.add_project(project)
        view = self._workspace.load(project)
        for graph in self._workspace.graph_files:
            watch.add([graph.absolute(), os.path.realpath(graph)])
        if project and view.sources:
            # A tracked file counts even in an ignored folder, which the walk does not enter.
            tracked = filter(is_watched, view.sources.snapshot.paths)
            watch.add(os.path.join(project.root, *path.split("/")) for path in tracked)
            watch.add(project.whole.root / path for path in view.sources.snapshot.lombok_configs)
        return watch, view
