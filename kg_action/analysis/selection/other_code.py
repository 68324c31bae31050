"""Say which tests may depend on some code in ways that no row shows: through unread code, a scan, or the build."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, reduce
from operator import or_
from weakref import WeakKeyDictionary

from kg_action.analysis.selection.reasons import Reason, Widening, if_any
from kg_action.analysis.selection.starts import classes_seeing
from kg_action.analysis.selection.unread_tests import declares_package, package_of_unread
from kg_action.analysis.unread_uses import unread_uses
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.link.facts import CONTAINER, CREATABLE, MISSING, SCANNING, WORD
from kg_action.project.inputs import is_build_code
from kg_action.project.lookup import ANYWHERE

_RUN_BY_BUILDS = (
    *("javax.annotation.processing.AbstractProcessor", "javax.annotation.processing.Processor"),
    *("com.sun.source.util.Plugin", "org.apache.maven.plugin.AbstractMojo"),
)
_ENTERING = WeakKeyDictionary[View, dict[str, int]]()  # A server asks many questions of one view.
_RUN_BY_GRADLE = ("org.gradle.api.Plugin", "org.gradle.api.DefaultTask")


def unread_users(view: View, nodes: Sequence[Node]) -> list[Widening]:
    """Name the code that is missing from the graph, and through which a test may get to one of the declarations."""
    sources, store = view.require_sources(), view.store
    if not nodes or not (sources.other_code or store.problems):
        return []
    files = _one_of_each_scope(view, (node.file for node in nodes))
    names = names_of(nodes)
    using = {path for node in nodes for path in unread_uses(view, node)}.union(sources.in_other_code.holding(names))
    holding = (*sorted(using), *view.in_damaged_files.holding(names), *store.unread_files)
    # The unread tests themselves are always selected.
    direct = [
        path
        for path in holding
        if (path in store.paths or not view.is_test(path)) and _may_be_on_class_path(view, path)
        if any(not each or store.modules.can_see(path, each) for each in files)
    ]
    # Once a run has gone into such code, it may come out anywhere.
    seeing = _classes_seeing_any(view, files)
    entered = {path: classes & seeing for path, classes in _entering(view).items() if classes & seeing}
    classes = reduce(or_, entered.values(), 0)
    return if_any(Reason.UNREAD_CODE, [*direct, *entered], classes, map(store.modules.scope_of, direct))


def names_of(nodes: Iterable[Node]) -> set[tuple[str, str]]:
    """Give each declaration's own name, with that of its class."""
    return {(node.name, node.name if node.is_type else ids.type_name(ids.named_type(node.id))) for node in nodes}


def _entering(view: View) -> dict[str, int]:
    """Give each unread file the test classes that use a missing class of its package, or that may create its own."""
    if view not in _ENTERING:
        graph, found = view.graph, {}
        paths = [path for path in view.require_sources().other_code if _may_be_on_class_path(view, path)]
        uses = cache(graph.classes_with)
        for path in paths:
            package = package_of_unread(view, path)
            name = f"{package}.{path.rpartition('/')[2].partition('.')[0]}"
            classes = uses(MISSING + package) | uses(CREATABLE + name) | (0 if view.is_test(path) else uses(CONTAINER))
            if classes := classes and classes & classes_seeing(view, path):
                found[path] = classes
        _ENTERING[view] = found
    return _ENTERING[view]


def _may_be_on_class_path(view: View, path: str) -> bool:
    """Code in no source set and no package is a script, and only the build runs what is in `buildSrc`."""
    modules = view.store.modules
    is_loose = not path.endswith(".java") and modules.layout.modules and not modules.source_set_of(path)
    return not ((is_loose and not declares_package(view, path)) or modules.is_resource(path) or is_build_code(path))


def scanning_tests(view: View, paths: Collection[str]) -> list[Widening]:
    """A test may also read one source file, which it then names."""
    classes = view.graph.classes_with(SCANNING) & _classes_seeing_any(view, paths)
    classes = reduce(or_, (view.graph.classes_with(WORD + path.rpartition("/")[2]) for path in paths), classes)
    return if_any(Reason.SCANS, sorted(map(ids.type_name, view.graph.ids_of(classes))), classes)


def code_of_builds(view: View, paths: Collection[str]) -> list[Widening]:
    """An annotation processor or a plugin decides what becomes of the modules that use it."""
    store, modules, used_by = view.store, view.store.modules, dict[int, int]()
    for names, is_gradle in ((_RUN_BY_BUILDS, False), (_RUN_BY_GRADLE, True)):
        for path in (store.node(edge.source).file for name in names for edge in store.below(name)):
            if not view.is_test(path):
                used_by[modules.scope_of(path)] = ANYWHERE if is_gradle else modules.scope_of(path)
    found = {
        path: ANYWHERE if is_build_code(path) else used_by.get(modules.scope_of(path))
        for path in sorted(paths)
        if not view.is_test(path)
    }
    used = {path: scope for path, scope in found.items() if scope is not None}
    return if_any(Reason.BUILD_CODE, used, scopes=used.values())


def _classes_seeing_any(view: View, paths: Iterable[str]) -> int:
    return reduce(or_, (classes_seeing(view, path) for path in _one_of_each_scope(view, paths)), 0)


def _one_of_each_scope(view: View, paths: Iterable[str]) -> list[str]:
    found: dict[int, str] = {}
    for path in paths:
        found.setdefault(view.store.modules.scope_of(path) if path else ANYWHERE, path)
    return list(found.values())
