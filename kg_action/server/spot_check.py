"""Extract a few files on their own, to learn whether the committed graph is right about them."""

from collections.abc import Iterable, Iterator, Mapping

from kg_action.extract.lombok_settings import lombok_settings
from kg_action.graph import ids
from kg_action.graph.writer import file_section
from kg_action.java.model.file_names import module_key
from kg_action.java.resolver import Resolver
from kg_action.java.syntax import tree
from kg_action.java.syntax.naming import top_level_name
from kg_action.java.syntax.reader import read_source
from kg_action.snapshot.base import Snapshot


class StaleGraph(ValueError):
    pass


class SpotCheck:
    """The graph says only where each class stands. Every file that a check consults is parsed, and must agree."""

    def __init__(self, snapshot: Snapshot, sections: Mapping[str, bytes], types: Iterable[tuple[str, str]]) -> None:
        """`types` gives the id and the file of each type in the graph."""
        self._snapshot = snapshot
        self._sections = sections
        self._lombok_for = lombok_settings(snapshot)
        self._parsed: dict[str, tree.SourceFile] = {}
        self._confirmed: set[str] = set()
        self._classes: dict[str, set[str]] = {path: set() for path in sections}
        named = {(ids.qualified_name(type_id), path) for type_id, path in types if not ids.is_in_member(type_id)}
        locations: dict[str, list[str]] = {}
        for name, path in sorted(named):
            if "~" not in name and (name.rpartition(".")[0], path) not in named:
                self._classes[path].add(name)
                locations.setdefault(name, []).append(path)
        for name, path in self._modules():
            locations.setdefault(name, []).append(path)
        self._resolver = Resolver(locations, lambda path: self._parse(path).declarations)

    def confirm(self, path: str) -> None:
        """Raises StaleGraph."""
        if path not in self._confirmed:
            if file_section(self._resolver.resolve(path, self._parse(path).bodies)[0].graph()) != self._sections[path]:
                raise StaleGraph(path)
            self._confirmed.add(path)

    def _modules(self) -> Iterator[tuple[str, str]]:
        for path in self._sections:
            if path.endswith("module-info.java") and (module := self._parse(path).declarations.module):
                yield module_key(module.name), path

    def _parse(self, path: str) -> tree.SourceFile:
        if path not in self._parsed:
            content = self._snapshot.read(path) or b""
            source = read_source(content, self._snapshot.settings.encoding, self._lombok_for(path))
            package, classes = source.declarations.package, source.declarations.classes
            if {f"{package}.{top_level_name(cls.name, path)}".lstrip(".") for cls in classes} != self._classes[path]:
                raise StaleGraph(path)
            self._parsed[path] = source
        return self._parsed[path]
