"""Hold one state of the project as the rules read it, and say how it differs from another."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.errors import UserError
from kg_action.extract.builder import Build, Builder
from kg_action.project.inputs import is_build_file
from kg_action.settings import SETTINGS_FILE, Settings
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Project
from kg_action.snapshot.stored import Commit
from kg_action.store.layouts import modules_of
from kg_action.store.saved import SavedIndex
from kg_action.store.sources import Sources

if TYPE_CHECKING:
    from kg_action.analysis.view import View


class Version:
    """With `later`, this is a base, and shares that one's work. `view` is given where the caller has one."""

    def __init__(
        self, snapshot: Snapshot, build: Build, later: "Version | None" = None, view: "View | None" = None
    ) -> None:
        self.snapshot = snapshot
        self.build = build
        self.settings = snapshot.settings
        self._sources = Sources(snapshot)
        self.lines = cache(self._sources.lines)
        self._later = later
        self._view = view

    def base_at(self, commit: Commit, builder: Builder, view: "View | None" = None) -> "Version":
        """Read the commit's sources as this version's settings select them, or what comes into view would be new."""
        if not commit.paths and (former := self._former_project(commit)):
            commit, view = Commit(former, commit.sha), None
        try:
            own = commit.settings
        except UserError:  # This very change may repair them.
            own = commit.settings = self.settings._replace(rules=())
        if _selection(own) != _selection(self.settings):
            commit, view = Commit(commit.project, commit.sha), None
            commit.settings = self.settings
        base = Version(commit, builder.build(commit), self, view)
        base.settings = own
        return base

    @cached_property
    def code(self) -> Codebase:
        if self._view:
            return Codebase(self.build, self._view.store.modules)
        if self._later and self._later._build_files == self._build_files:
            return Codebase(self.build, self._later.code.modules)
        return Codebase(self.build, modules_of(self.snapshot, SavedIndex(self.build)))

    @property
    def view(self) -> "View":
        from kg_action.analysis.view import view_of  # Only `no_unused` and `stable` need all that this imports.

        self._view = self._view or view_of(self.snapshot, self.build, self._later.view if self._later else None)
        return self._view

    def changed_since(self, base: "Version") -> list[str]:
        """List the files whose records differ, and those that changed module or source set, with their users."""
        new, old = self.code, base.code
        changed = {path for path, _ in new.paths.items() ^ old.paths.items()}
        suspects = new.paths if new.modules.layout != old.modules.layout else changed & new.paths.keys()
        homes = ((path, old.path_of(cls)) for path in suspects for cls in new.records.classes[path])
        if moved := {path for path, former in homes if former and _place(new, path) != _place(old, former)}:
            users = (
                path for path, used in new.types_used(list(new.paths)) if moved & set(map(new.path_of, used.certain))
            )
            changed |= {*moved, *users}
        return sorted(changed)

    def preload(self, paths: Iterable[str]) -> None:
        """Git gives many files much sooner at once than one by one."""
        self._sources.load(paths)

    def _former_project(self, commit: Commit) -> Project | None:
        """A project whose folder was renamed took its settings along."""
        whole = Commit(commit.project.whole, commit.sha)
        files = [path for path in whole.paths if path.rpartition("/")[2] == SETTINGS_FILE]
        present = self.snapshot.from_top(files)
        gone = [path for path in files if not present.content_id(path)]
        return whole.project._replace(root=(whole.project.root / gone[0]).parent) if len(gone) == 1 else None

    @cached_property
    def _build_files(self) -> dict[str, str | None]:
        paths = list(filter(is_build_file, self.snapshot.paths))
        return dict(zip(paths, self.snapshot.content_ids(paths), strict=True))


def _selection(settings: Settings) -> object:
    return settings.include, settings.exclude, settings.encoding


def _place(code: Codebase, path: str) -> object:
    return code.is_test(path), code.module_of(path), code.modules.module_of(path).name
