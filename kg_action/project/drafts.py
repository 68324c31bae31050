"""Hold the build files, and what the readers have learned of each module so far."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bs4.dammit import UnicodeDammit

from kg_action.project.layout import Dependency, Filter, Problem
from kg_action.snapshot.limits import Unread, within_limit


@dataclass
class Draft:
    """The fields mean what those of `Module` do. Maven and Gradle fill the same draft for a folder that has both."""

    folder: str
    coordinates: str = ""
    gradle_path: str = ""
    gradle_build: str = ""
    is_unknown: bool = False
    dependencies: set[Dependency] = field(default_factory=set)
    folders: set[tuple[str, bool, str]] = field(default_factory=set)  # A source set, whether resources, and a folder.
    tasks: dict[str, list[str]] = field(default_factory=dict)  # These are by source set.
    test_tasks: list[str] = field(default_factory=list)  # These are of the type `Test`, whatever they run.
    filters: list[Filter] = field(default_factory=list)
    is_detached: bool = False
    is_android: bool = False
    flavors: list[str] = field(default_factory=list)

    def add_folder(self, source_set: str, folder: str | None, *, is_resources: bool) -> None:
        # A build names its own folder, or one above, as resources only to pick a licence out of it.
        if folder is not None and not (is_resources and folder in (self.folder, *folders_above(self.folder))):
            self.folders.add((source_set, is_resources, folder))


class Drafts:
    def __init__(self, contents: Mapping[str, bytes | Unread]) -> None:
        self.contents = contents
        self.modules: dict[str, Draft] = {}
        self.problems: dict[str, Problem] = {}
        self._build_folders = set(map(posixpath.dirname, contents))

    def module(self, folder: str) -> Draft:
        return self.modules.setdefault(folder, Draft(folder))

    def text(self, path: str) -> str | None:
        content = within_limit(path, self.contents[path], is_searched=True)
        if isinstance(content, Unread):
            self.refuse(path, *content)
            return None
        # The library logs a warning for an empty file.
        return UnicodeDammit(content or b"\n", user_encodings=["utf-8", "latin-1"]).unicode_markup or ""

    def refuse(self, path: str, cause: str, hint: str) -> None:
        self.problems[path] = Problem(path, cause, hint)

    def is_sample(self, path: str) -> bool:
        """A build file among another build's sources is a template or a test's data, unless that build lists it."""
        sources = (folder for folder in folders_above(path) if posixpath.basename(folder) == "src")
        return any(posixpath.dirname(folder) in self._build_folders for folder in sources)


def folders_above(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path


def inside(folder: str, relative: str) -> str | None:
    """Join the two, or return None if that leads out of the project."""
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return None if f"{path}/".startswith(("/", "../")) else "" if path == "." else path
