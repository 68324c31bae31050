"""A project's modules as plain data. Folders are spelled from the project's root, whose own is empty."""

from typing import NamedTuple


class Dependency(NamedTuple):
    folder: str  # This is the other module's.
    is_test_only: bool = False
    uses_tests: bool = False  # It takes the other's test jar, or the output of its tests.
    uses_fixtures: bool = False


class SourceSet(NamedTuple):
    name: str
    is_test: bool
    sources: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()  # These Gradle tasks run its tests, the usual one first.


class Filter(NamedTuple):
    """This limits the test classes that a Maven plugin or a Gradle task takes. The globs are for their paths."""

    runner: str
    includes: tuple[str, ...] = ()  # With none, the runner's default holds.
    excludes: tuple[str, ...] = ()
    excludes_tags: bool = False
    is_open: bool = False  # It may leave out any class, in a way that we cannot tell.


class Module(NamedTuple):
    folder: str
    name: str  # This is the first there is of the coordinates, the Gradle path and the folder.
    coordinates: str = ""  # Maven's are `group:artifact`.
    gradle_path: str = ""  # The root project's is `:`. It is empty where no settings were understood to give one.
    gradle_build: str = ""  # This is the settings file, or the module's own script if no settings include it.
    dependencies: tuple[Dependency, ...] = ()
    source_sets: tuple[SourceSet, ...] = ()
    is_unknown: bool = True  # It may depend on any module, whatever `dependencies` lists.
    filters: tuple[Filter, ...] = ()  # A plugin's are alternatives, and a task's add up to one.
    is_detached: bool = False  # The project's own Gradle build has no path to it.


class Problem(NamedTuple):
    path: str
    cause: str  # Completes "the file is ...".
    hint: str


class Layout(NamedTuple):
    modules: tuple[Module, ...] = ()
    problems: tuple[Problem, ...] = ()


def conventional_task(source_set: str) -> str:
    """By convention, a source set such as `integrationTest` has a task of its name."""
    return source_set if source_set.endswith("Test") and source_set.isidentifier() else "test"
