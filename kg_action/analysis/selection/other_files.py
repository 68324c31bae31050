"""Say which tests a changed file concerns, where the graph cannot: a resource, a build file, or any other."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from kg_action.analysis.selection.reasons import Reason, Widening, if_any
from kg_action.analysis.view import View
from kg_action.graph.parts import part_paths
from kg_action.project.inputs import is_build_code, is_build_file
from kg_action.project.lookup import ANYWHERE
from kg_action.settings import compile_globs
from kg_action.snapshot.differences import differing_paths

# A build or a library finds these in a module's folder, though no file names them.
_FOUND_BY_CONVENTION = re.compile(
    r"(?:(.*?)/)??(?:(?:\.mvn|gradle|buildSrc)/.*|(?:config/)?(?:application|bootstrap)[^/]*\.(?:ya?ml|properties)"
    r"|[^/]*\.(?:properties|lockfile|versions\.toml)|lombok\.config|mvnw|gradlew|\.env|\.java-version|\.sdkmanrc"
    r"|\.tool-versions|\.gitattributes|(?:docker-)?compose\.ya?ml)",
    re.DOTALL,
)
_IN_SOURCES = re.compile(r"(?:^|/)src/(?!(?:site|changes|docs?)/)[^/]+/")
_DOCUMENT = re.compile(r".*\.(?:md|adoc|rst|png|jpe?g|gif|svg)|(?:LICENSE|NOTICE|CODEOWNERS|README).*|\..*", re.DOTALL)
_PATH = re.compile(r"[\w.*${}/\\-]+")
_VARIABLE_START = re.compile(r"\A(?:\$\{[^}]*\}|\$\w+|\.\.?|\*\*)?/+")
_DESCRIPTORS = ("module-info.java", "package-info.java")
_FILE_CLASSES = ("File", "Path", "Paths", "Files", "FileReader", "FileInputStream")


def changes_outside_graph(*, base: View, head: View) -> list[Widening]:
    places, wide, named, scopes, classes = Places(head), list[str](), list[str](), set[int](), 0
    for path in _changed_paths(base, head):
        own = places.scopes_holding(path)
        if not own and base.store.modules.source_set_of(path):
            own = {ANYWHERE}  # Its module is gone, so the head does not say who used that.
        naming = places.classes_naming(path) if _may_be_read_by_path(head, path) else 0
        own = own or places.scopes_naming(path)
        wide, named = wide + [path] * bool(own), named + [path] * bool(naming and not own)
        scopes, classes = scopes | own, classes | naming
    return if_any(Reason.OTHER_FILES, wide, classes, scopes) + if_any(Reason.NAMED_FILES, named, classes)


def skipped_modules(view: View) -> list[Widening]:
    """A nested repository or a link that the build uses may hold tests, and those cannot be named."""
    places = Places(view)
    skipped = (each for each in view.require_sources().skipped if places.is_built(each))
    return if_any(Reason.SKIPPED, skipped, scopes=[ANYWHERE])


def _may_be_read_by_path(view: View, path: str) -> bool:
    return view.store.modules.scope_of(path) == ANYWHERE or not path.endswith(".java")


def _changed_paths(base: View, head: View) -> Iterator[str]:
    """Yield paths from the project's root. Those outside it start with `..`."""
    old, new = base.require_sources().snapshot, head.require_sources().snapshot
    damaged = {*base.store.problems, *head.store.problems}
    graphs = {path for each in (old, new) for path in (each.settings.graph, *part_paths(each.settings.graph))}
    ignored = compile_globs(new.settings.tests.ignore)
    for from_top in differing_paths(old, new):
        path = posixpath.relpath(f"/{from_top}", f"/{new.project.prefix}")
        if path in graphs or (new.settings.tests.ignore and ignored.match(path)):
            continue
        is_source = path in old.sources or path in new.sources
        if is_source and old.sources.get(path) == new.sources.get(path):
            continue
        is_described = path.endswith(_DESCRIPTORS) and _descriptor_digest(base, path) != _descriptor_digest(head, path)
        is_copied = any(each.store.modules.is_resource(path) for each in (base, head))
        if not is_source or is_described or is_copied or path in damaged:
            yield path


def _descriptor_digest(view: View, path: str) -> int | None:
    return view.store.description_of(path).descriptor_digest if path in view.store.paths else None


class Places:
    def __init__(self, view: View) -> None:
        self._view = view
        self._modules = view.store.modules

    def scopes_holding(self, path: str) -> set[int]:
        """Return the scopes of which a file is a part, or whose build it configures."""
        modules, module = self._modules, self._modules.module_of(path)
        inside = path.removeprefix(f"{module.folder}/")
        if path.startswith("../"):
            folder = _configured_folder(path.replace("../", ""))
            return {ANYWHERE} if folder == "" else set()
        if modules.source_set_of(path) and not is_build_code(path) and not _is_plugin_script(path):
            return modules.scopes_of(path)
        if (folder := _configured_folder(path)) is not None:
            is_own = posixpath.basename(path).startswith(("pom.", "build.")) and module.folder == folder
            # A module without sources is there for others to inherit or import, and any project may apply a script.
            is_shared = not module.source_sets if is_own else is_build_file(path)
            if is_shared or is_build_code(path) or not folder:
                return {ANYWHERE}
            below = (each for each in modules.layout.modules if f"{each.folder}/".startswith(f"{folder}/"))
            return set(map(modules.main_scope_of, below))
        if _IN_SOURCES.search(f"/{inside}") or path.endswith((".java", ".kt", ".groovy", ".scala")):
            return {modules.main_scope_of(module)}
        # A module without Java is built from its folder in some way of its own.
        is_foreign = module.folder and not module.source_sets and not modules.has_modules_below(module)
        is_foreign = (
            is_foreign and module in modules.layout.modules and not _DOCUMENT.fullmatch(posixpath.basename(path))
        )
        return {modules.main_scope_of(module)} if is_foreign else set()

    def scopes_naming(self, path: str) -> set[int]:
        """Return the scopes whose build files or resources name a file, or a folder that holds it."""
        is_document, scopes = _DOCUMENT.fullmatch(posixpath.basename(path)), set()
        for word in dict.fromkeys(path.split("/")):
            for user, written in self._paths_in_builds.get(word, ()):
                # Builds list documents and folders of them to leave them out of checks.
                is_exact = "/" in written and path.endswith(written)
                if _names(written, path, user) and (is_exact or not is_document):
                    scopes |= self.scopes_holding(user)
        name = posixpath.basename(path)
        for user in () if is_document else self._view.require_sources().in_resources.with_text(name):
            scopes |= self.scopes_holding(user) if self._modules.source_set_of(user) else set()
        for user in self._view.require_sources().in_other_code.with_text(name):
            scopes |= self.scopes_holding(user)
        return scopes

    def classes_naming(self, path: str) -> int:
        """Return the test classes that run code with a string that names a file, or a folder that holds it."""
        store, graph, classes = self._view.store, self._view.graph, 0
        # Those who see a source set are selected anyway, so only a path into it from outside is left to find.
        is_in_set = self._modules.source_set_of(path) is not None
        words = [f"{self._modules.module_of(path).folder}/src"] if is_in_set else path.split("/")
        for user in sorted({user for word in words if word != ".." for user in store.strings.with_text(word)}):
            file = store.whole_file(user)
            opens_files = store.is_test(user) or any(
                each.name in _FILE_CLASSES for each in file.references.references()
            )
            lines = [
                line
                for literal, found in file.string_lines.items()
                if any(word in literal for word in words)
                for written in [_relative(literal.strip('"').rpartition(":")[2])]
                if (opens_files or "/" in written or "." in written) and _names(written, path, user)
                for line in found
            ]
            for node, _ in file.declarations_on(lines):
                classes |= graph.classes_with(node.id)
        return classes

    def is_built(self, path: str) -> bool:
        is_listed = any(
            _names(written, f"{path}/pom.xml", user)
            for user, written in self._paths_in_builds.get(posixpath.basename(path), ())
        )
        return is_listed or path.endswith(".java") or bool(self._modules.source_set_of(f"{path}/"))

    @cached_property
    def _paths_in_builds(self) -> dict[str, list[tuple[str, str]]]:
        """List each build file with what may be a path in it, under every name of that path."""
        snapshot, found = self._view.require_sources().snapshot, dict[str, list[tuple[str, str]]]()
        paths = sorted(filter(is_build_file, snapshot.paths))
        for path, content in zip(paths, snapshot.read_others(paths), strict=True):
            text = content.decode("utf-8", "replace") if isinstance(content, bytes) else ""
            for written in set(map(_relative, _values_in(text))):
                for word in set(written.split("/")):
                    found.setdefault(word, []).append((path, written))
        return found


def _values_in(build_file: str) -> Sequence[str]:
    """Return the words of the strings and of the elements' texts. Those that name an artifact are no paths."""
    values = re.findall(r"""(?<!Id)>([^<>\n]+)</|"([^"\n]*)"|'([^'\n]*)'""", build_file)
    return _PATH.findall(" ".join(value for found in values for value in found if value))


def _configured_folder(path: str) -> str | None:
    """Return the folder whose modules a file configures, if it is a build file or one that tools look for."""
    if found := _FOUND_BY_CONVENTION.fullmatch(path):
        return found[1] or ""
    return posixpath.dirname(path) if is_build_file(path) else None


def _is_plugin_script(path: str) -> bool:
    return path.endswith((".gradle", ".gradle.kts")) and "/resources/" not in path


def _relative(written: str) -> str:
    written = written.replace("\\\\", "/").replace("\\", "/")
    while (rest := _VARIABLE_START.sub("", written)) != written:
        written = rest
    return written.rstrip("/")


def _names(written: str, path: str, user: str) -> bool:
    """Say whether a relative path, as the file `user` has it, may mean the file or a folder that holds it.

    What is written may also be the start of a name that is put together later, or hold a wildcard.
    """
    start, path = re.split(r"[*$%{]", written)[0], path.replace("../", "")
    if not start:
        return False
    if f"/{path}".endswith(f"/{written}"):
        return True
    shared = posixpath.commonpath([user, path])
    parts = path.split("/")
    from_bases = ("/".join(parts[skipped:]) for skipped in range(len(shared.split("/")) + 1 if shared else 1))
    whole = start if start != written or "/" in start else f"{start}/"
    return any(each.startswith(whole) for each in from_bases) or ("/" in start and f"/{start}/" in f"/{path}")
