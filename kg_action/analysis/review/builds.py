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
    r"""|\bproject\((?:path ?[:=] ?)?["'](:[\w:.-]*)["']|(\bdependencies\s*\{|[{}])"""
)
_CATALOG = ".versions.toml"
_DEEPEST = 20
_IN_MAVEN = ("parent", "dependencies/dependency", "dependencyManagement/dependencies/dependency")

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
    found, around = {}, list[bool]()
    for library, version, module, brace in _IN_GRADLE.findall(text):
        if brace:
            around = around[:-1] if brace == "}" else [*around[-_DEEPEST:], brace != "{"]
        elif name := library or module * any(around):  # Elsewhere a project is named to be set up.
            found[Aspect.DEPENDENCY, name] = name + version
    return found


def _in_catalog(catalog: dict[str, Any]) -> _Dependencies:
    found = {}
    kinds = ("libraries", "plugins")  # Each has aliases of its own.
    for alias, entry in ((f"{kind} {key}", each) for kind in kinds for key, each in catalog.get(kind, {}).items()):
        if not isinstance(entry, str):
            version = entry.get("version", "")
            version = version if isinstance(version, str) else catalog.get("versions", {}).get(version.get("ref"), "")
            name = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
            entry = f"{name}:{version}" if version and isinstance(version, str) else name
        found[Aspect.DEPENDENCY, alias] = str(entry)
    return found


def _in_pom(text: str) -> _Dependencies:
    roots = list(filter(None, [read_xml(text, ["project"])]))
    properties = {
        f"${{{each.name}}}": "".join(texts([own], each.name))
        for own in find(roots, "properties")
        for each in own.children
    }
    found = {}
    for element in (each for place in _IN_MAVEN for each in find(roots, place)):
        group, artifact, version = ("".join(texts([element], each)) for each in ("groupId", "artifactId", "version"))
        name = f"{group}:{artifact}"
        scope = "".join(f" ({each})" for each in texts([element], "scope"))
        found[Aspect.DEPENDENCY, name] = f"{name}:{properties.get(version, version)}".removesuffix(":") + scope
    return found
