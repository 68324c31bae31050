"""Place each file and type of a build in its package and its module, without reading every record."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from urllib.parse import unquote

from kg_action.analysis.module_names import module_name
from kg_action.extract.records import Records
from kg_action.graph import ids
from kg_action.graph.uses import TypesUsed, Use
from kg_action.project.lookup import Modules


class Codebase:
    def __init__(self, records: Records, modules: Modules) -> None:
        self.records = records
        self.modules = modules
        self.paths = records.versions
        self.is_test = modules.is_test
        self.path_of = cache(self._path_of)
        self.package_of = cache(self._package_of)
        self.uses_in = cache(self._uses_in)
        self.declared_in = cache(self._find_declared)
        self._types_used: dict[str, TypesUsed] = {}

    def module_of(self, path: str) -> str:
        return module_name(self.modules, path)

    @cached_property
    def module_names(self) -> set[str]:
        """Give all that the build files call their modules."""
        modules = self.modules.layout.modules
        names = (
            (*each.folder.split("/"), each.name, each.coordinates.partition(":")[2], each.gradle_path)
            for each in modules
        )
        return {name for own in names for name in own}

    @cached_property
    def top_level_types(self) -> dict[str, str]:
        """Give each its file. A module's declaration has a space in its key, and is no type."""
        return {name: path for path, names in self.records.classes.items() for name in names if " " not in name}

    @cached_property
    def packages(self) -> set[str]:
        return {name.rpartition(".")[0] for name in self.top_level_types}

    @cached_property
    def files_by_folder(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self.paths:
            folders.setdefault(path.rpartition("/")[0], []).append(path)
        return folders

    @cached_property
    def files_by_package(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path in self.paths:
            packages.setdefault(self._package_of(path), []).append(path)
        return packages

    def top_level_type(self, node_id: str) -> str:
        """Return the project's top-level type in which a declaration stands, or "" if it is outside the project."""
        name = ids.qualified_name(node_id)
        while name and name not in self.top_level_types:
            name = name.rpartition(".")[0]
        return name

    def declares(self, node_id: str) -> bool:
        return bool(path := self.path_of(node_id)) and node_id in self.declared_in(path)

    def types_used(self, paths: Sequence[str]) -> Iterator[tuple[str, TypesUsed]]:
        missing = [path for path in paths if path not in self._types_used]
        self._types_used.update(zip(missing, self.records.types_used(missing), strict=True))
        return ((path, self._types_used[path]) for path in paths)

    def _path_of(self, node_id: str) -> str:
        """Return "" for what is outside the project."""
        if copy := unquote(ids.named_type(node_id).partition("@")[2]):
            return copy if copy in self.paths else ""
        return self.top_level_types.get(self.top_level_type(node_id), "")

    def _package_of(self, path: str) -> str:
        """A `package-info.java` has the package of its neighbours, which spares reading hundreds of records."""
        classes = self.records.classes
        names = classes[path] or next(filter(None, map(classes.get, self.files_by_folder[path.rpartition("/")[0]])), ())
        return names[0].rpartition(".")[0] if names and " " not in names[0] else ""

    def _uses_in(self, path: str) -> list[Use]:
        return self.records.uses(path) if path in self.paths else []

    def _find_declared(self, path: str) -> set[str]:
        outline = self.records.outline(path)
        return {node.id for node in (*outline.nodes, *outline.other_nodes)}


def common_package(packages: Iterable[str]) -> str:
    """Return the longest package that each of these is, or is below."""
    shared = []
    for names in zip(*(package.split(".") for package in set(packages)), strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return ".".join(shared)


def package_below(root: str, package: str) -> str:
    """Return the package directly below `root` that holds this one. `root` holds itself."""
    end = package.find(".", len(root) + 1)
    return package[:end] if end > 0 else package
