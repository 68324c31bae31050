"""Keep the view of a workspace current, and load it again only when something has changed."""

import os

from kg_action.analysis.view import View
from kg_action.answers.workspace import Workspace
from kg_action.server.watch import Watch, is_watched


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
        self.forget()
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
        self._loaded = watch, view
        return view
