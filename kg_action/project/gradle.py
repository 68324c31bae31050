"""Read each Gradle build, and apply what its scripts say to the projects that they configure."""

import posixpath
from collections.abc import Iterator

from kg_action.project.drafts import Draft, Drafts, folders_above, inside
from kg_action.project.gradle_facts import BELOW, EVERY, OWN, Fact, find_facts
from kg_action.project.gradle_settings import Project, Settings
from kg_action.project.gradle_syntax import MalformedScript, Statement, read_script
from kg_action.project.layout import Dependency, Filter

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_BUILD_FILES = ("build.gradle", "build.gradle.kts")
_ANDROID_PLUGINS = ("com.android.application", "com.android.library", "com.android.dynamic-feature")
_ON_OTHERS = ("depends", "unknown", "mentions")
_LOST = [(OWN, Fact("unknown")), (BELOW, Fact("unknown"))]  # A script that we lack may configure those below too.


class _Scripts:
    """Each script is read once, however many projects apply it."""

    def __init__(self, drafts: Drafts) -> None:
        self.drafts = drafts
        self._facts: dict[str, list[tuple[str, Fact]]] = {}
        # These are convention plugins, which are applied by their file's name.
        self.plugins: dict[str, list[str]] = {}
        self.plugins_below: dict[str, list[str]] = {}
        for path in drafts.contents:
            if "/src/main/groovy/" in path or "/src/main/kotlin/" in path:
                self.plugins.setdefault(posixpath.basename(path).rpartition(".gradle")[0], []).append(path)
                for folder in folders_above(path):
                    self.plugins_below.setdefault(folder, []).append(path)

    def statements(self, path: str) -> list[Statement] | None:
        try:
            return None if (text := self.drafts.text(path)) is None else read_script(text)
        except MalformedScript as error:
            self.drafts.refuse(path, str(error), "correct it; `gradle help` shows what Gradle makes of it")
            return None

    def facts(self, path: str | None) -> list[tuple[str, Fact]]:
        if path is None or path not in self.drafts.contents:
            return _LOST
        if path not in self._facts:
            statements = self.statements(path)
            self._facts[path] = _LOST if statements is None else list(dict.fromkeys(find_facts(statements)))
        return self._facts[path]


def read_gradle(drafts: Drafts) -> None:
    scripts = _Scripts(drafts)
    paths = [path for path in drafts.contents if not path.endswith(".xml") and not drafts.is_sample(path)]
    files = {posixpath.dirname(path): path for path in reversed(paths) if posixpath.basename(path) in _SETTINGS}
    builds = {folder: Settings(folder, scripts.statements(files[folder])) for folder in sorted(files)}
    placed = {project.folder for settings in builds.values() for _, project in settings.root.tree()}
    for path in paths:
        folder, name = posixpath.split(path)
        if folder in placed or not (name in _BUILD_FILES or name.startswith(f"{posixpath.basename(folder)}.gradle")):
            continue
        settings = next((builds[above] for above in folders_above(path) if above in builds), None)
        if settings and settings.includes_more and posixpath.basename(folder) != "buildSrc":
            settings.root.include(folder[len(settings.folder) :].split("/")).build_file = name
        elif name in _BUILD_FILES:
            files[folder], builds[folder] = path, Settings(folder, None)  # Its settings may lie above the project.
        placed.add(folder)
    # Gradle reaches the tasks of these builds through the name of their folder.
    nested = {"buildSrc", *builds[""].included_builds} if "" in builds else set()
    for folder, settings in builds.items():
        prefix = f":{posixpath.basename(folder)}" if folder and folder in nested else ""
        _Build(scripts, settings).read(files[folder], prefix, is_detached=bool(nested and folder and not prefix))


class _Build:
    def __init__(self, scripts: _Scripts, settings: Settings) -> None:
        self.scripts, self.drafts, self.settings = scripts, scripts.drafts, settings
        self.projects = dict(settings.root.tree())
        self.paths = {project: path for path, project in self.projects.items()}
        self.accessors = {_accessor(path): project for path, project in self.projects.items()}
        self.applied: set[tuple[Project | None, str | None]] = set()
        self.everywhere: set[Fact] = set()
        self.stored: set[str] = set()
        self.mentions: list[tuple[Draft, str]] = []

    def read(self, build: str, prefix: str, *, is_detached: bool) -> None:
        pending: list[tuple[Project, str | None, bool]] = []
        for path, project in self.projects.items():
            if project.folder is not None:
                draft = self.drafts.module(project.folder)
                draft.is_unknown |= not (self.settings.knows_paths and self.settings.knows_scripts) or bool(
                    draft.gradle_build
                )
                if not draft.gradle_build:
                    draft.gradle_build, draft.is_detached = build, is_detached
                    draft.gradle_path = ((prefix + path).rstrip(":") or ":") if self.settings.knows_paths else ""
                names = [project.build_file] if project.build_file else _BUILD_FILES
                files = (inside(project.folder, name) for name in names)
                pending += [(project, file, True) for file in files if file in self.drafts.contents][:1]
        for owner, script, is_certain in pending:
            if (owner, script) not in self.applied:
                self.applied |= {(owner, script), (None, script)}
                for scope, fact in self.scripts.facts(script):
                    for project in self._projects_in(scope, owner, fact):
                        is_sure = is_certain and scope != EVERY
                        pending += [(project, each, is_sure) for each in self._apply(fact, project, is_sure)]
        self._apply_unnamed_plugins()
        for draft, name in self.mentions:
            draft.is_unknown |= name in self.stored

    def _apply_unnamed_plugins(self) -> None:
        """A version catalog or a plugin's code may apply a convention plugin, and so any project may have it."""
        for script in self.scripts.plugins_below.get(self.settings.folder, []):
            if (None, script) not in self.applied:
                for _, fact in self.scripts.facts(script):
                    for project in (
                        self._projects_in(EVERY, self.settings.root, fact) if fact.kind in _ON_OTHERS else ()
                    ):
                        self._apply(fact, project, False)

    def _projects_in(self, scope: str, owner: Project, fact: Fact) -> Iterator[Project]:
        if scope == BELOW:
            yield from (project for _, project in owner.tree() if project is not owner)
        elif scope != EVERY and (project := self._find(scope, owner)):
            yield project
        elif fact not in self.everywhere:  # A shared script would say it again for each project.
            self.everywhere.add(fact)
            yield from self.projects.values()

    def _find(self, path: str, start: Project) -> Project | None:
        if path.startswith("."):
            return self.accessors.get(_accessor(path))
        absolute = path if path.startswith(":") else f"{self.paths[start].rstrip(':')}:{path}"
        return self.projects.get(absolute) if path else start

    def _apply(self, fact: Fact, project: Project, is_certain: bool) -> list[str | None]:
        """Note a fact in a project's draft, and return the scripts that it applies."""
        if project.folder is None:
            return []
        draft, value = self.drafts.module(project.folder), fact.value
        place = inside(self.settings.folder if value.startswith("/") else project.folder, value.lstrip("/"))
        match fact.kind:
            case "depends" if (other := self._find(value, project)) and other.folder is not None:
                draft.dependencies.add(Dependency(other.folder, *fact.usage))
            case "depends" | "unknown":
                draft.is_unknown = True
            case "sources" | "resources":
                draft.add_folder(fact.source_set, place, is_resources=fact.kind == "resources")
            case "task":
                draft.tasks.setdefault(fact.source_set, []).append(value)
            case "test_task" if is_certain:
                draft.test_tasks.append(value)
            case "filter":
                # Where the script may not apply to this project, the filter only may hold.
                draft.filters.append(fact.filter if is_certain else Filter(fact.filter.runner, is_open=True))
            case "script":
                return [place]
            case "plugin" | "android":
                draft.is_android |= is_certain and (fact.kind == "android" or value in _ANDROID_PLUGINS)
                return list(self.scripts.plugins.get(value) or self.scripts.plugins.get(value.rpartition(".")[2], []))
            case "flavor":
                draft.flavors.append(value)
            case "stores":
                self.stored.add(value)
            case "mentions":
                self.mentions.append((draft, value))
        return []


def _accessor(path: str) -> str:
    """Gradle spells `:core:data-api` as `projects.core.dataApi`."""
    return path.replace(":", ".").replace("-", "").replace("_", "").lower()
