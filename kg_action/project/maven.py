"""Read POMs, with what each inherits. Any profile may be active, so all of them count."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Iterator
from html.entities import name2codepoint

from kg_action.project.drafts import Draft, Drafts, inside
from kg_action.project.filters import FAILSAFE, SUREFIRE
from kg_action.project.layout import Dependency
from kg_action.project.maven_filters import Configurations, plugins, read_filters
from kg_action.project.xml_files import Element, MalformedXml, find, own_text, read_xml, texts

_MOST_PARENTS = 50
_MOST_EXPANSIONS = 50  # Properties may refer to each other in a circle.
_PROPERTY = re.compile(r"\$\{([^${}]*)\}")
_LONGEST_VALUE = 1000
_ENTITY = re.compile(r"&(\w+);")
_TOOLS = ("dependency", "path", "annotationProcessorPath")  # A plugin may run another module, such as a processor.
_BOOT_PARENT = "org.springframework.boot:spring-boot-starter-parent"  # It sets no filters for the tests.
_FOLDERS = {  # Each value is a source set, and whether the folder holds resources.
    "build/sourceDirectory": ("main", False),
    "build/testSourceDirectory": ("test", False),
    "build/resources/resource/directory": ("main", True),
    "build/testResources/testResource/directory": ("test", True),
}
_HELPER_GOALS = {
    "add-source": ("main", False),
    "add-test-source": ("test", False),
    "add-resource": ("main", True),
    "add-test-resource": ("test", True),
}


def _fields(elements: list[Element]) -> dict[str, str]:
    return {child.name: own_text(child) for element in elements for child in element.children}


class _Pom:
    """This is what one file says, gathered once however many modules inherit it."""

    def __init__(self, folder: str, root: Element) -> None:
        profiles = find([root], "profiles/profile")
        parts, own = [root, *profiles], _fields([root])
        self.folder, self.parent = folder, _fields(find([root], "parent"))
        self.group, self.artifact = own.get("groupId") or self.parent.get("groupId", ""), own.get("artifactId", "")
        self.properties = _fields(find([root], "properties"))
        for setting in (each for properties in find(profiles, "properties") for each in properties.children):
            if self.properties.setdefault(setting.name, own_text(setting)) != own_text(setting):
                self.properties[setting.name] = "${}"  # Its value depends on the profile.
        self.modules = texts(parts, "modules/module") + texts(parts, "subprojects/subproject")
        self.dependencies = [_fields([each]) for each in find(parts, "dependencies/dependency")]
        in_builds = (each for build in find(parts, "build") for each in build.descendants() if each.name in _TOOLS)
        self.dependencies += [tool for each in in_builds if "artifactId" in (tool := _fields([each]))]
        managed = (_fields([each]) for each in find([root], "dependencyManagement/dependencies/dependency"))
        self.scopes = {_variant(each): each.get("scope", "") for each in managed}
        self.folders = {kind: found for path, kind in _FOLDERS.items() if (found := texts(parts, path))}
        self.added = list(_added_folders(parts))
        self.runners = {name: Configurations(root, name) for name in (SUREFIRE, FAILSAFE)}


def _variant(dependency: dict[str, str]) -> tuple[str, ...]:
    return dependency.get("artifactId", ""), dependency.get("type", "jar"), dependency.get("classifier", "")


def _added_folders(parts: list[Element]) -> Iterator[tuple[tuple[str, bool], str]]:
    for plugin in plugins(parts, "build", "build-helper-maven-plugin"):
        shared = find([plugin], "configuration")
        for execution in find([plugin], "executions/execution"):
            for goal in _HELPER_GOALS.keys() & texts([execution], "goals/goal"):
                path = "resources/resource/directory" if _HELPER_GOALS[goal][1] else "sources/source"
                found = texts([execution], f"configuration/{path}") or texts(shared, path)
                yield from ((_HELPER_GOALS[goal], text) for text in found)


def read_maven(drafts: Drafts) -> None:
    poms, has_nameless = _read_poms(drafts)
    by_name = {(pom.group, pom.artifact): pom for pom in poms.values()}
    lines = [_Lineage(pom, poms, by_name) for pom in poms.values()]
    by_coordinates: dict[str, list[str]] = {}
    for line in lines:
        draft = drafts.module(line.poms[0].folder)
        line.describe(draft)
        by_coordinates.setdefault(draft.coordinates, []).append(draft.folder)
    for line in lines:
        line.add_dependencies(drafts.module(line.poms[0].folder), by_coordinates, has_nameless or "" in by_coordinates)


def _read_poms(drafts: Drafts) -> tuple[dict[str, _Pom], bool]:
    """Return the POMs by folder, and whether there is a module whose coordinates could not be read."""
    pending = [path for path in drafts.contents if path.endswith("pom.xml") and not drafts.is_sample(path)]
    poms, known, has_nameless = {}, set(pending), False
    for path in pending:
        folder = posixpath.dirname(path)
        if not (root := _read_root(drafts, path)):
            has_nameless = drafts.module(folder).is_unknown = True
            continue
        poms[folder] = _Pom(folder, root)
        for name in poms[folder].modules:
            listed = inside(folder, name if name.endswith(".xml") else f"{name}/pom.xml")
            if listed is None or listed not in drafts.contents:
                has_nameless = True
            elif listed not in known:
                known.add(listed)
                pending.append(listed)
    return poms, has_nameless


def _read_root(drafts: Drafts, path: str) -> Element | None:
    try:
        if (text := drafts.text(path)) is None:
            return None
        if root := read_xml(_ENTITY.sub(_as_number, text), ("project",)):
            return root
        drafts.refuse(path, "XML whose root is not <project>", "make it a POM, or rename it")
    except MalformedXml as error:
        drafts.refuse(path, str(error), "correct it; `mvn validate` shows what Maven makes of it")
    return None


def _as_number(entity: re.Match[str]) -> str:
    """Maven knows HTML's entities, such as `&oslash;` in a developer's name."""
    return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]


class _Lineage:
    """This is a POM with its parents, nearest first. What they declare is expanded as the first one sees it."""

    def __init__(self, pom: _Pom, by_folder: dict[str, _Pom], by_name: dict[tuple[str, str], _Pom]) -> None:
        self.poms = [pom]
        while (wanted := self.poms[-1].parent) and len(self.poms) <= _MOST_PARENTS:
            name = wanted.get("groupId", ""), wanted.get("artifactId", "")
            place = inside(self.poms[-1].folder, wanted.get("relativePath", "..").removesuffix("pom.xml"))
            near = None if place is None else by_folder.get(place)
            if not (
                parent := near if near and near is not self.poms[-1] and near.artifact == name[1] else by_name.get(name)
            ):
                break
            self.poms.append(parent)
        self.missing_parent = self.poms[-1].parent
        self._missing_coordinates = ":".join(self.missing_parent.get(key, "") for key in ("groupId", "artifactId"))
        own = {"groupId": pom.group, "artifactId": pom.artifact, "basedir": ".", "build.directory": "target"}
        own |= {f"parent.{key}": value for key, value in pom.parent.items()}
        built_in = {prefix + key: value for key, value in own.items() for prefix in ("project.", "pom.")}
        self.properties = ChainMap(built_in, *(each.properties for each in self.poms), own)

    def expand(self, text: str) -> str | None:
        for _ in range(_MOST_EXPANSIONS):
            if len(text) > _LONGEST_VALUE or not (found := _PROPERTY.search(text)) or found[1] not in self.properties:
                break
            text = text[: found.start()] + self.properties[found[1]] + text[found.end() :]
        return None if "${" in text else text

    def describe(self, draft: Draft) -> None:
        draft.coordinates = (self.poms[0].artifact and self.expand("${project.groupId}:${project.artifactId}")) or ""
        is_whole = self._missing_coordinates in (":", _BOOT_PARENT)
        draft.filters += read_filters([pom.runners for pom in self.poms], self.expand, is_whole=is_whole)
        if parent := self.missing_parent:
            # A published parent knows nothing of these modules. One that the same team keeps elsewhere may.
            is_ours = parent.get("relativePath") or parent.get("groupId") == self.poms[-1].group
            draft.is_unknown |= bool(is_ours) or len(self.poms) > _MOST_PARENTS
        nearest = ChainMap(*(pom.folders for pom in self.poms))
        declared = [(kind, text) for kind, listed in nearest.items() for text in listed]
        for (name, is_resources), text in declared + [each for pom in self.poms for each in pom.added]:
            if (folder := self.expand(text)) is not None:
                draft.add_folder(name, inside(draft.folder, folder), is_resources=is_resources)
            elif not text.startswith("${project.build."):
                draft.is_unknown = True

    def add_dependencies(self, draft: Draft, by_coordinates: dict[str, list[str]], has_nameless: bool) -> None:
        draft.is_unknown |= has_nameless and bool(self.missing_parent)
        scopes = ChainMap(*(pom.scopes for pom in self.poms))
        for each in (dependency for pom in self.poms for dependency in pom.dependencies):
            name = self.expand(f"{each.get('groupId')}:{each.get('artifactId')}")
            folders = by_coordinates.get(name or ":", [])
            draft.is_unknown |= not name or (has_nameless and not folders)
            variant = self.expand(" ".join(_variant(each)[1:]))
            is_test_only = self.expand(each.get("scope") or scopes.get(_variant(each), "")) == "test"
            uses_tests = variant is None or "test" in variant
            draft.dependencies.update(Dependency(folder, is_test_only, uses_tests) for folder in folders)
