"""Say which tests a changed file concerns, where the graph cannot: a resource, a build file, or any other.

A build's mention of a document counts only with its exact path. A changed file also counts under the path of each
symbolic link that leads to it.
"""

import posixpath
import re
from collections.abc import Iterator

from kg_action.analysis.selection.named_paths import NamedPaths, is_document
from kg_action.analysis.selection.reasons import Reason, Widening, if_any
from kg_action.analysis.view import View
from kg_action.graph.parts import part_paths
from kg_action.project.inputs import is_build_code, is_build_file
from kg_action.project.lookup import ANYWHERE, Modules
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.differences import differing_paths
from kg_action.snapshot.inputs import is_code

# A build or a library finds these in a module's folder, though no file names them.
_FOUND_BY_CONVENTION = re.compile(
    r"(?:(.*?)/)??(?:(?:\.mvn|gradle|buildSrc)/.*|(?:config/)?(?:application|bootstrap)[^/]*\.(?:ya?ml|properties)"
    r"|[^/]*\.(?:properties|lockfile|versions\.toml)|lombok\.config|mvnw|gradlew|\.env|\.java-version|\.sdkmanrc"
    r"|\.tool-versions|\.gitattributes|(?:docker-)?compose\.ya?ml)",
    re.DOTALL,
)
_IN_SOURCES = re.compile(r"/src/(?!(?:site|changes|docs?)/)[^/]+/")
_DESCRIPTORS = ("module-info.java", "package-info.java")


def changes_outside_graph(*, base: View, head: View) -> list[Widening]:
    modules, named = head.store.modules, NamedPaths(head)
    wide, narrow, scopes, classes = list[str](), list[str](), set[int](), 0
    for path, is_read in _also_through_links(head, list(_changed_paths(base, head))):
        own = set() if is_read else _scopes_holding(modules, path)
        if base.store.modules.source_set_of(path) and not modules.source_set_of(path):
            # The last file of its source set is gone, or its whole module, and the head no longer says who used that.
            module = base.store.modules.module_of(path)
            own = {modules.main_scope_of(module)}
        own = own or {scope for user in named.files_naming(path) for scope in _scopes_holding(modules, user)}
        naming = named.classes_naming(path)
        if own or naming:
            (wide if own else narrow).append(path)
        scopes, classes = scopes | own, classes | naming
    return if_any(Reason.OTHER_FILES, wide, classes, scopes) + if_any(Reason.NAMED_FILES, narrow, classes)


def skipped_modules(view: View) -> list[Widening]:
    """A nested repository or a link that the build uses may hold tests, and those cannot be named."""
    named, modules = NamedPaths(view), view.store.modules
    skipped = (
        each
        for each in view.require_sources().skipped
        if each.endswith(".java") or modules.source_set_of(f"{each}/") or named.is_named_by_build(each)
    )
    return if_any(Reason.SKIPPED, skipped, scopes=[ANYWHERE])


def _also_through_links(view: View, changed: list[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    yield from changed
    for link, target in view.require_sources().snapshot.link_targets.items() if changed else ():
        yield from ((link + path[len(target) :], False) for path, _ in changed if f"{path}/".startswith(f"{target}/"))


def _changed_paths(base: View, head: View) -> Iterator[tuple[str, bool]]:
    """Yield paths from the project's root, each with whether the graph has read it. Those outside start with `..`."""
    old, new = base.require_sources().snapshot, head.require_sources().snapshot
    damaged = {*base.store.problems, *head.store.problems}
    graphs = (path for each in (old, new) for path in (each.settings.graph, *part_paths(each.settings.graph)))
    own, has_source_sets = {SETTINGS_FILE, *graphs}, any(head.store.modules.sets())
    for from_top in differing_paths(old, new):
        path = posixpath.relpath(f"/{from_top}", f"/{new.project.prefix}")
        is_source = path in old.sources or path in new.sources
        if path in own or (is_source and old.sources.get(path) == new.sources.get(path)):
            continue
        if new.settings.tests.ignores(path):
            continue
        is_described = path.endswith(_DESCRIPTORS) and _descriptor_digest(base, path) != _descriptor_digest(head, path)
        is_copied = any(each.store.modules.is_resource(path) for each in (base, head))
        if not is_source or is_described or is_copied or path in damaged:
            yield path, False
        elif has_source_sets and not any(each.store.modules.source_set_of(path) for each in (base, head)):
            yield path, True  # No build compiles it, so it may be a test's data.


def _descriptor_digest(view: View, path: str) -> int | None:
    return view.store.description_of(path).descriptor_digest if path in view.store.paths else None


def _scopes_holding(modules: Modules, path: str) -> set[int]:
    """Return the scopes of which a file is a part, or whose build it configures."""
    if path.startswith("../"):
        # What stands beside the project may be built with it, and nothing says how.
        outside = path.replace("../", "")
        is_built = _configured_folder(outside) is not None or is_code(outside) or _IN_SOURCES.search(f"/{outside}")
        return {ANYWHERE} if is_built else set()
    module, is_script = modules.module_of(path), is_build_file(path) and not modules.is_resource(path)
    if is_build_code(path):
        return {ANYWHERE}
    if modules.source_set_of(path) and not is_script:
        return set(modules.scopes_of(path))
    if (folder := _configured_folder(path)) is not None:
        is_own = posixpath.basename(path).startswith(("pom.", "build.")) or path.startswith(
            f"{folder}/{posixpath.basename(folder)}."
        )
        # A module without sources is there for others to inherit or import, and any project may apply a script.
        if not folder or (is_script and not (is_own and module.source_sets)):
            return {ANYWHERE}
        below = (each for each in modules.layout.modules if f"{each.folder}/".startswith(f"{folder}/"))
        return set(map(modules.main_scope_of, below))
    if _IN_SOURCES.search(f"/{path.removeprefix(module.folder)}") or (is_code(path) and module.is_unknown):
        return {modules.main_scope_of(module)}
    # A module without Java is built from its folder in some way of its own.
    is_foreign = module.folder and not module.source_sets and not modules.has_modules_below(module)
    return {modules.main_scope_of(module)} - {ANYWHERE} if is_foreign and not is_document(path) else set()


def _configured_folder(path: str) -> str | None:
    """Return the folder whose modules a file configures, if it is a build file or one that tools look for."""
    if found := _FOUND_BY_CONVENTION.fullmatch(path):
        return found[1] or ""
    return posixpath.dirname(path) if is_build_file(path) else None
