"""Find the modules that were added or removed, and the modules and libraries that a build file gained or lost."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from kg_action.analysis.review.model import Area, Aspect, Contract, Verb, changed, differences, file_node
from kg_action.analysis.view import View
from kg_action.java.syntax.decoding import decode_source
from kg_action.project.inputs import is_build_file
from kg_action.project.xml_files import MalformedXml, find, read_xml, texts

# The first alternative skips a comment. A group has a dot, which tells it from the path of a task.
_IN_GRADLE = re.compile(
    r"""(?<![:\w*])(?://[^\n]*|/\*(?s:.*?)\*/)|["']([\w-]+\.[\w.-]+:[\w.-]+)(:[^"'\s]*)?["']"""
    r"""|\bproject\((?:path ?[:=] ?)?["'](:[\w:.-]*)["']"""
    r"""|(\b(?:dependencies|constraints|dependencyManagement|buildscript)\s*\{|[{}])"""
)
_CATALOG = ".versions.toml"
_DEEPEST = 20
_IN_MAVEN = {
    "parent": Aspect.PARENT,
    "dependencies/dependency": Aspect.DEPENDENCY,
    "dependencyManagement/dependencies/dependency": Aspect.MANAGED,
}
_IN_CATALOG = {"libraries": Aspect.LIBRARY, "plugins": Aspect.PLUGIN}
# What stands in one of these blocks is on no class path of the project.
_BLOCKS = {"constraints": Aspect.MANAGED, "dependencyManagement": Aspect.MANAGED, "buildscript": Aspect.PLUGIN}

_Dependencies = dict[tuple[Aspect, str], str]


def changed_builds(files: Mapping[str, Verb], *, base: View, head: View) -> Iterator[Contract]:
    for path, verb in ((path, verb) for path, verb in files.items() if is_build_file(path) or path.endswith(_CATALOG)):
        try:
            old, new = _dependencies(base, path), _dependencies(head, path)
        except (MalformedXml, ValueError, AttributeError, TypeError, RecursionError):
            continue  # The selection of tests names the file.
        details = [] if verb is Verb.REMOVED else list(differences(old, new, lambda _: False))
        if details or (verb is not Verb.CHANGED and _is_of_module(base if verb is Verb.REMOVED else head, path)):
            yield changed(Area.BUILD, path, file_node(path), details, verb)


def _is_of_module(view: View, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return view.store.modules.module_of(path).folder == folder and name.startswith(("pom.", "build."))


def _dependencies(view: View, path: str) -> _Dependencies:
    [content] = view.require_sources().snapshot.read_others([path])
    if not content or not isinstance(content, bytes):
        return {}
    text = decode_source(content, None).text
    if path.endswith(".xml"):
        return _in_pom(text)
    if path.endswith(_CATALOG):
        return _in_catalog(tomllib.loads(text))
    found, around = {}, list[str]()
    for library, version, module, brace in _IN_GRADLE.findall(text):
        if brace:
            around = around[:-1] if brace == "}" else [*around[-_DEEPEST:], brace[:-1].strip()]
        elif name := library or module * ("dependencies" in around):  # Elsewhere a project is named to be set up.
            aspect = next((_BLOCKS[each] for each in around if each in _BLOCKS), Aspect.DEPENDENCY)
            found[aspect, name] = name + version
    return found


def _in_catalog(catalog: dict[str, Any]) -> _Dependencies:
    found = {}
    entries = ((aspect, each) for kind, aspect in _IN_CATALOG.items() for each in catalog.get(kind, {}).items())
    for aspect, (alias, entry) in entries:
        if not isinstance(entry, str):
            version = entry.get("version", "")
            version = version if isinstance(version, str) else catalog.get("versions", {}).get(version.get("ref"), "")
            name = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
            entry = f"{name}:{version}" if version and isinstance(version, str) else name
        found[aspect, alias] = str(entry)
    return found


def _in_pom(text: str) -> _Dependencies:
    roots = list(filter(None, [read_xml(text, ["project"])]))
    properties = {
        f"${{{each.name}}}": "".join(texts([own], each.name))
        for own in find(roots, "properties")
        for each in own.children
    }
    found = {}
    for aspect, element in ((aspect, each) for place, aspect in _IN_MAVEN.items() for each in find(roots, place)):
        group, artifact, version = ("".join(texts([element], each)) for each in ("groupId", "artifactId", "version"))
        name = f"{group}:{artifact}"
        scope = "".join(f" ({each})" for each in texts([element], "scope"))
        found[aspect, name] = f"{name}:{properties.get(version, version)}".removesuffix(":") + scope
    return found
