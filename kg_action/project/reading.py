"""Make a project's layout from its paths and its build files.

A module that both Maven and Gradle build has the dependencies of both. A build file below another build's `src` is
test data, unless that build lists it.

Invariant: the layout depends only on the build files and on `source_roots(paths)`, and not on their order.
"""

from collections.abc import Iterable, Iterator, Mapping

from kg_action.graph.paths import is_test_path, module_of
from kg_action.project.drafts import Draft, Drafts, folders_above
from kg_action.project.gradle import read_gradle
from kg_action.project.inputs import RESOURCES, is_build_file, source_roots
from kg_action.project.layout import Layout, Module, SourceSet, conventional_task
from kg_action.project.maven import read_maven
from kg_action.snapshot.limits import Unread


def read_layout(paths: Iterable[str], contents: Mapping[str, bytes | Unread]) -> Layout:
    """A build file that `contents` lacks counts as deleted."""
    drafts = Drafts({path: contents[path] for path in sorted(contents) if is_build_file(path)})
    read_maven(drafts)
    read_gradle(drafts)
    _add_conventional_folders(drafts, source_roots(paths))
    modules = (_finish(drafts.modules[folder]) for folder in sorted(drafts.modules))
    return Layout(tuple(modules), tuple(sorted(drafts.problems.values())))


def _add_conventional_folders(drafts: Drafts, roots: list[str]) -> None:
    declared = {(draft.folder, folder) for draft in drafts.modules.values() for _, _, folder in draft.folders}
    claimed = {folder for _, folder in declared}
    for root in roots:
        *above, _, name, kind = root.split("/")
        folder = "/".join(above)
        if folder not in drafts.modules:
            if not claimed.isdisjoint([root, *folders_above(root)]) or module_of(f"{root}/") != folder:
                continue
            drafts.module(folder).is_unknown = True
        draft = drafts.module(folder)
        # Gradle's plugins make source sets that no script shows. In Maven, `src/site` and the like are none.
        may_exist = (draft.gradle_build or not draft.coordinates) or is_test_path(f"src/{name}/")
        if name in ("main", "test") or (may_exist and (folder, root) not in declared):
            draft.add_folder(name, root, is_resources=kind == RESOURCES)


def _finish(draft: Draft) -> Module:
    return Module(
        draft.folder,
        draft.coordinates or draft.gradle_path or draft.folder or ".",
        draft.coordinates,
        draft.gradle_path,
        draft.gradle_build,
        tuple(sorted(each for each in draft.dependencies if each.folder != draft.folder or each.uses_tests)),
        tuple(_source_sets(draft)),
        draft.is_unknown,
        tuple(dict.fromkeys(draft.filters)),
        draft.is_detached,
    )


def _source_sets(draft: Draft) -> Iterator[SourceSet]:
    folders: dict[str, tuple[list[str], list[str]]] = {}
    for name, is_resources, folder in sorted(draft.folders):
        folders.setdefault(name, ([], []))[is_resources].append(folder)
    for name, (sources, resources) in folders.items():
        is_test = name != "main" and (name in draft.tasks or is_test_path(f"src/{name}/") or _is_on_device(draft, name))
        tasks = _tasks(draft, name) if is_test and sources else []
        yield SourceSet(name, is_test, tuple(sources), tuple(resources), tuple(dict.fromkeys(tasks)))


def _is_on_device(draft: Draft, name: str) -> bool:
    return draft.is_android and name.startswith("androidTest")


def _tasks(draft: Draft, name: str) -> list[str]:
    declared = draft.tasks.get(name, [])
    if _is_on_device(draft, name):
        return ["connectedAndroidTest"]
    if draft.is_android and name.startswith("test") and name != "testFixtures":
        # Android's `test` runs every variant but takes no filter, so one variant's task comes first.
        flavors = [each[:1].upper() + each[1:] for each in draft.flavors] or [""]
        flavor = next((each for each in flavors if each in name), flavors[0])
        return [f"test{flavor}{'Release' if name.endswith('Release') else 'Debug'}UnitTest", "test"]
    if name == "test":
        # A task that is given no classes of its own runs those of `test`.
        bound = {*(task for tasks in draft.tasks.values() for task in tasks), *(each for each, _, _ in draft.folders)}
        return ["test", *declared, *(task for task in draft.test_tasks if task not in bound)]
    return declared or [task for task in [conventional_task(name)] if task == name]
