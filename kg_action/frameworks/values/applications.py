"""Tell a repository's applications apart. Each is a module with its own main class, and starts only its own beans."""

from kg_action.frameworks.values.annotations import Annotations
from kg_action.store.reads import Memo
from kg_action.store.store import Store

_MAIN_CLASS = ("org.springframework.boot.autoconfigure.SpringBootApplication",)


class Applications:
    """Where there is only one, nothing needs to be told apart, and no module is named."""

    def __init__(self, store: Store, annotations: Annotations) -> None:
        self._store = store
        self._annotations = annotations
        self._main_files = Memo(store.reads, self._find_main_files)

    def holding(self, path: str) -> str | None:
        """Return the folder of the application that a file belongs to."""
        folder = self._store.modules.module_of(path).folder
        return folder if folder in self._main_files.of(_MAIN_CLASS) else None

    def started_from(self, path: str) -> list[str]:
        """Return the applications whose beans the code in a file may start."""
        main_files, modules = self._main_files.of(_MAIN_CLASS), self._store.modules
        if (own := self.holding(path)) is None:
            return list(main_files)
        user = path if modules.source_set_of(path) else main_files[own]
        return [folder for folder, main in main_files.items() if modules.can_see(user, main)]

    def _find_main_files(self, annotations: tuple[str, ...]) -> dict[str, str]:
        paths = (node.file for node in self._annotations.bearers(annotations) if not self._store.is_test(node.file))
        found = {self._store.modules.module_of(path).folder: path for path in paths}
        return found if len(found) > 1 else {}
