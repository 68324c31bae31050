"""Find a build's projects, with their names, folders and build files, in its settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kg_action.project.drafts import inside
from kg_action.project.gradle_syntax import Statement, literal, paths_in, words_in

_OWN_NAME = re.compile(r"\$\{(?:(?!rootProject)\w+\.)?name\}|\$(?:(?!rootProject)\w+\.)?name\b")
_MOST_LEVELS = 50
_NOT_FOLLOWED = {"includeFlat", "setName", "setProjectDir"}
_CONFIGURES_PROJECTS = {"beforeProject", "afterProject", "allprojects", "setBuildFileName"}
_PROPERTIES = ("name", "projectDir", "buildFileName")


@dataclass(eq=False)
class Project:
    name: str
    folder: str | None  # None lies outside the analysed project.
    parent: "Project | None" = None
    build_file: str = ""
    children: "dict[str, Project]" = field(default_factory=dict)

    def tree(self, path: str = "") -> "Iterator[tuple[str, Project]]":
        """Yield this project and those below it, each with its path."""
        pending = [(path, self)]
        for above, project in pending:
            yield above or ":", project
            pending += [(f"{above}:{child.name}", child) for child in project.children.values()]

    def include(self, names: list[str]) -> "Project":
        project = self
        for name in filter(None, names):
            folder = None if project.folder is None else inside(project.folder, name)
            project = project.children.setdefault(name, Project(name, folder, project))
        return project


class Settings:
    def __init__(self, folder: str, statements: list[Statement] | None) -> None:
        self.folder, self.root = folder, Project("", folder)
        self.included_builds: list[str | None] = []
        self.includes_more = statements is None  # Some projects are included by names that are computed.
        self.knows_paths = statements is not None  # No project is named or placed in a way that we cannot follow.
        self.knows_scripts = True
        self._read(statements or [], [])

    def _read(self, statements: list[Statement], subjects: list[Project] | None) -> None:
        """The subjects are the projects that the enclosing block is about, or None if they are computed."""
        for tokens, body in statements:
            words, about = words_in(tokens), subjects
            if {"children", "project", "findProject", "rootProject"}.intersection(words):
                about = self._subjects(tokens[: tokens.index("=")] if "=" in tokens else tokens, subjects)
            if "include" in words and "=" not in tokens:
                given = words[words.index("include") + 1 :]
                names = [literal(word) if word.count(":") < _MOST_LEVELS else None for word in given]
                self.includes_more |= not names or None in names
                for name in filter(None, names if None not in names else []):
                    self.root.include(name.split(":"))
            elif words[:1] == ["includeBuild"]:
                self.included_builds += [inside(self.folder, path.lstrip("/")) for path in paths_in(tokens[1:]) or []]
            elif words[:2] == ["apply", "from"] or _NOT_FOLLOWED.intersection(words):
                self.includes_more, self.knows_paths = True, False
            elif _CONFIGURES_PROJECTS.intersection(words):
                self.knows_scripts = False
            elif "=" in tokens[1:]:
                *before, key = tokens[: (equals := tokens.index("=", 1))]
                # A variable may have such a name too, and so may a repository.
                if key in _PROPERTIES and (before[-1] == "." if before else about != []):
                    self._assign(about, key, tokens[equals + 1 :])
            self._read(body, about)

    def _subjects(self, tokens: list[str], outer: list[Project] | None) -> list[Project] | None:
        match tokens:
            case ["rootProject", ".", "children", ".", "each" | "forEach"]:
                return list(self.root.children.values())
            case ["rootProject", ".", "name" | "buildFileName" | "projectDir"]:
                return [self.root]
            case ["project" | "findProject", "(", path, ")", *rest] if name := literal(path):
                project: Project | None = self.root
                for part in filter(None, name.split(":")):
                    project = project and project.children.get(part)
                return [project] if project and "children" not in rest else None
        return None if "children" in tokens or "(" in tokens else outer

    def _assign(self, projects: list[Project] | None, key: str, value: list[str]) -> None:
        if projects == [self.root] and key == "name":
            self.root.name = literal("".join(value)) or ""  # It is part of no path.
            return
        is_followed = bool(projects)
        for project in projects or []:
            name = project.name.replace("\\", "\\\\")
            match paths_in([_OWN_NAME.sub(name, token) for token in value]):
                case [path] if key == "projectDir":
                    project.folder = inside(self.folder, path.lstrip("/"))
                case [path] if key == "buildFileName":
                    project.build_file = path
                case [path] if project.parent:
                    project.parent.children.pop(project.name, None)
                    project.name, project.parent.children[path] = path, project
                case _:
                    is_followed = False
        self.knows_scripts &= is_followed
        self.knows_paths &= is_followed or key == "buildFileName"
