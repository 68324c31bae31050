"""Find the code, the builds and the resources that name a file by its path."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from kg_action.analysis.view import View
from kg_action.store.files import grouped
from kg_action.store.sources import Sources
from kg_action.store.store import Store

_DOCUMENT = re.compile(r".*\.(?:md|adoc|rst|png|jpe?g|gif|svg)|(?:LICENSE|NOTICE|CODEOWNERS|README).*|\..*", re.DOTALL)
# These are a build file's strings and the texts of its elements. Those that name an artifact are no paths.
_VALUE = re.compile(r"""(?<!Id)>([^<>\n]++)</|"([^"\n]*+)"|'([^'\n]*+)'""")
_PATH = re.compile(r"[\w.*${}/\\-]+")
_VARIABLE_START = re.compile(r"\A(?:(?:\$\{[^}]*+\}|\$\w++|\.\.?|\*\*)?/)++")
_COMPUTED = re.compile(r"[*$%{]")
_FILE_CLASSES = ("File", "Path", "Paths", "Files", "FileReader", "FileInputStream")


def is_document(path: str) -> bool:
    return _DOCUMENT.fullmatch(posixpath.basename(path)) is not None


class NamedPaths:
    def __init__(self, view: View) -> None:
        self._view = view
        self._sources = view.require_sources()
        self._in_build = cache(partial(_paths_in_build, self._sources))
        self._in_code = cache(partial(_paths_in_code, view.store))

    def files_naming(self, path: str) -> Iterator[str]:
        """Yield the build files that name a file or a folder that holds it, and the other files that have its name."""
        sources, name, is_for_readers = self._sources, posixpath.basename(path), is_document(path)
        of_module = set(self._view.store.modules.module_of(path).folder.split("/"))
        for user, written in self._written_in_builds(path):
            if of_module.issuperset(written.split("/")):
                continue  # The build only lists the file's module.
            # Builds list documents, and folders of them, only to leave them out of checks.
            if not is_for_readers or ("/" in written and path.endswith(written)):
                yield user
        resources = () if is_for_readers else sources.in_resources.with_text(name)
        yield from filter(self._view.store.modules.source_set_of, (*resources, *sources.in_other_code.with_text(name)))

    def is_named_by_build(self, folder: str) -> bool:
        return any(f"/{folder}".endswith(f"/{written}") for _, written in self._written_in_builds(folder))

    def classes_naming(self, path: str) -> int:
        """Return the test classes that run code with a string that names a file, or a folder that holds it."""
        store, classes = self._view.store, 0
        # Those who see a source set are selected anyway, so only a path into it from outside is left to find.
        is_in_set = store.modules.source_set_of(path) is not None
        words = [posixpath.basename(store.modules.module_of(path).folder)] if is_in_set else path.split("/")
        for word in filter(None, dict.fromkeys(words)):
            for user in store.strings.with_text(f"{word}/src" if is_in_set else word) if word != ".." else ():
                lines = [line for written, line in self._in_code(user).get(word, ()) if _names(written, path, user)]
                for node, _ in store.whole_file(user).declarations_on(lines):
                    classes |= self._view.graph.classes_with(node.id)
        return classes

    def _written_in_builds(self, path: str) -> Iterator[tuple[str, str]]:
        for word in dict.fromkeys(path.split("/")):
            for user in self._sources.in_build_files.with_text(word):
                yield from ((user, each) for each in self._in_build(user).get(word, ()) if _names(each, path, user))


def _paths_in_build(sources: Sources, path: str) -> dict[str, list[str]]:
    """List what may be paths in a build file, under each of their names."""
    values = " ".join(map("".join, _VALUE.findall(sources.in_build_files.text_of(path))))
    paths = dict.fromkeys(map(_relative, _PATH.findall(values)))
    return grouped((word, each) for each in paths for word in each.split("/"))


def _paths_in_code(store: Store, path: str) -> dict[str, list[tuple[str, int]]]:
    """One word alone is taken for a folder only in a test, or in code that opens files."""
    file = store.whole_file(path)
    opens_files = store.is_test(path) or any(each.name in _FILE_CLASSES for each in file.references.references())
    return grouped(
        (word, (written, line))
        for literal, lines in file.string_lines.items()
        for written in [_relative(literal.strip('"').rpartition(":")[2].rpartition(" ")[2])]
        if opens_files or "/" in written or "." in written
        for word in written.split("/")
        for line in lines
    )


def _relative(written: str) -> str:
    return _VARIABLE_START.sub("", written.replace("\\\\", "/").replace("\\", "/")).rstrip("/")


def _names(written: str, path: str, user: str) -> bool:
    """Say whether a relative path, as the file `user` has it, may mean the file or a folder that holds it.

    What is written may also be the start of a name that is put together later, or hold a wildcard.
    """
    start, path = _COMPUTED.split(written, 1)[0], path.replace("../", "")
    if not start:
        return False
    if f"/{path}".endswith(f"/{written}"):
        return True
    shared, parts = posixpath.commonpath([user, path]), path.split("/")
    from_bases = ("/".join(parts[skipped:]) for skipped in range(len(shared.split("/")) + 1 if shared else 1))
    whole = start if start != written or "/" in start else f"{start}/"
    return any(each.startswith(whole) for each in from_bases) or ("/" in start and f"/{start}/" in f"/{path}")
