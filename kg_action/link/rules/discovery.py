"""Say how unseen code may come to know of a class that nobody hands to it: by a scan, a supertype or a name."""

import re
from collections.abc import Iterator

from kg_action.frameworks import libraries
from kg_action.frameworks.libraries import Conduct, conduct_of, is_passive
from kg_action.frameworks.testing import containers
from kg_action.frameworks.testing.runners import holds_steps
from kg_action.frameworks.testing.suites import Suites
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, Node
from kg_action.link import facts
from kg_action.link.facts import CONTAINER, CREATABLE, EXISTS, EXPOSED, FOR_SAFETY, NAMED, UNSEEN, WORD
from kg_action.link.rows import Rows
from kg_action.store.files import File

_LAST_WORD = re.compile(r"(?:_\w+|(?<=[a-z0-9])(?:BeanInfo|[A-Z][a-z]+))\Z")
_SCAN, _REFLECTION = "a scan", "reflection"
_Way = tuple[str, str, str]  # This is a cause, a condition and a label.


class DiscoveryRules:
    def __init__(self, code: Code, suites: Suites) -> None:
        self._code = code
        self._store = code.store
        self._suites = suites

    def add(self, rows: Rows, file: File) -> None:
        sees = facts.seen(self._store.modules, file.path)
        self._add_filtered_scans(rows, file)
        for cls in file.outline.nodes:
            if cls.is_type and not cls.is_local and not self._suites.is_for_tests(cls):
                creatable, members = CREATABLE + cls.id, file.members.get(cls.id, [])
                ways = list(_by_text(cls, sees))
                ways += [(facts.SCENARIOS, sees, "a scenario")] * holds_steps(self._code, cls.id)
                if cls.kind != "interface" and cls.kind != "annotation" and not cls.is_abstract:
                    ways += self._of_concrete(file, cls, members, sees)
                elif self._is_implemented_outside(cls, members):
                    ways.append((NAMED + cls.id, UNSEEN, ""))
                    ways += [
                        (CREATABLE + each, sees, _SCAN)
                        for each in _scanned_as(file.outline.package)
                        if cls.kind == "interface"
                    ]
                    self._add_fragments(rows, cls)
                rows.rows += [(cause, creatable, condition, FOR_SAFETY, 0, label) for cause, condition, label in ways]

    def _add_filtered_scans(self, rows: Rows, file: File) -> None:
        """A container's scan that is told what to include may take a class with no mark."""
        for cls in file.annotated:
            if cls.is_type and any("Scan" in each or "Enable" in each for each in cls.annotations):
                annotations = file.description.declaration(cls.id).annotations
                if any("includeFilters" in each.elements for each in annotations):
                    for effect in (facts.LISTING, CREATABLE + file.outline.package):
                        rows.add(cls.id, effect, FOR_SAFETY, label=_SCAN)

    def _of_concrete(self, file: File, cls: Node, members: list[Node], sees: str) -> Iterator[_Way]:
        """An orphan is a class that the application never constructs. It was written for someone else to."""
        code, is_test = self._code, self._code.is_test(file.path)
        constructors = [each for each in members if each.kind == CONSTRUCTOR]
        marks = [each for node in (cls, *constructors) for each in node.annotations if not is_passive(each)]
        may_be_orphan = cls.kind != "enum" and not containers.is_managed(code, cls)
        is_orphan = may_be_orphan and not self._is_constructed(file, constructors)
        is_glue = is_test and holds_steps(code, cls.id)
        if not is_glue and (marks or not cls.owner):
            yield from _by_package(file.outline.package, sees, is_marked=bool(marks), is_orphan=is_orphan)
        if is_glue or not (marks or is_orphan):
            return
        scanners = list(dict.fromkeys(filter(None, map(self._scanner_for, marks))))
        is_injected = any(each not in (facts.LOGGING, facts.PERSISTING) for each in scanners)
        if is_test and cls.owner:
            yield EXPOSED + cls.owner, "", _REFLECTION
        elif marks:
            yield from ((scanner, sees, _SCAN) for scanner in (CONTAINER, *scanners))
        # It may be what a library finds when that is asked for a supertype, or has a field of one to fill.
        for parent in filter(code.is_abstract, code.hierarchy.all_above(cls.id)) if is_injected or is_orphan else ():
            if is_injected or not is_test or code.is_test(self._store.node(parent).file):
                yield (CREATABLE if is_injected else facts.ASKED_FOR) + parent, sees, _REFLECTION
        if is_orphan:
            has_objects = any(
                not each.is_static for each in (*members, *file.fields.get(cls.id, ())) if each.kind != CONSTRUCTOR
            )
            if has_objects and not any(self._store.is_used(each.id, file.path.__ne__) for each in constructors):
                yield NAMED + cls.id, UNSEEN, _REFLECTION
            if (namesake := _LAST_WORD.sub("", cls.id)) != cls.id and self._store.above_outside(cls.id):
                # A name such as `TicketBeanInfo` or `Messages_de` is worked out from another.
                yield from ((fact + namesake, "", _REFLECTION) for fact in (CREATABLE, EXPOSED))

    def _scanner_for(self, annotation: str) -> str:
        """Name the fact that a library runs which looks for an annotation. Any may look for a standard one."""
        if annotation.startswith(libraries.LOGGING):
            return facts.LOGGING
        if annotation.startswith(("javax.persistence.", "jakarta.persistence.")):
            return facts.PERSISTING
        conduct = None if ".inject." in annotation else conduct_of(annotation)
        if self._store.declares(annotation) or conduct not in (None, Conduct.UNKNOWN):
            return ""
        is_standard = conduct is None or annotation.startswith(("javax.", "jakarta."))
        return facts.FOREIGN if is_standard else facts.LIBRARY_RUNS + libraries.maker_of(annotation)

    def _is_implemented_outside(self, cls: Node, members: list[Node]) -> bool:
        """A library or a generator may implement it, as Spring Data and Dagger do."""
        store = self._store
        is_marked = any(not is_passive(each) for node in (cls, *members) for each in node.annotations)
        if cls.kind == "annotation" or not (is_marked or store.above_outside(cls.id)):
            return False
        return all(
            store.is_test(store.node(edge.source).file) != store.is_test(cls.file) for edge in store.below(cls.id)
        )

    def _add_fragments(self, rows: Rows, cls: Node) -> None:
        """What implements it may pass the calls of an inherited method on to a class that is named for that."""
        store, hierarchy = self._store, self._code.hierarchy
        for method in hierarchy.methods(cls.id) if store.above(cls.id) else ():
            for override in hierarchy.at_or_below(method.id)[1:] if method.is_abstract else ():
                if (owner := store.node(override).owner).endswith("Impl") and not hierarchy.is_subtype(owner, cls.id):
                    rows.add(method.id, override, FOR_SAFETY, condition=EXISTS + cls.id, label="a fragment")
                    rows.add(CREATABLE + cls.id, CREATABLE + owner, FOR_SAFETY, label="a fragment")

    def _is_constructed(self, file: File, constructors: list[Node]) -> bool:
        own, store = {each.id for each in constructors}, self._store
        sources = (source for each in own for _, places in file.references.to(each) for source, _ in places)
        paths = (path for each in own for path in store.files_referring_to(each) if path != file.path)
        is_test = store.is_test(file.path)
        return not own.issuperset(sources) or any(is_test or not store.is_test(path) for path in paths)


def _by_text(cls: Node, sees: str) -> Iterator[_Way]:
    if ids.is_copy(cls.id):
        yield CREATABLE + ids.qualified_name(cls.id), sees, ""
    if not cls.owner:
        yield WORD + cls.name, UNSEEN, "its name in a string"


def _by_package(own: str, sees: str, *, is_marked: bool, is_orphan: bool) -> Iterator[_Way]:
    """A container's scan takes only marked classes. Code that lists or loads classes itself may take any."""
    for package in _scanned_as(own):
        condition = (sees if is_orphan else facts.LOADING) if package == own else facts.LISTING
        yield CREATABLE + package, sees if is_marked else condition, _SCAN


def _scanned_as(package: str) -> Iterator[str]:
    """Yield a package and those above it. One word alone, such as `org`, counts only if it has classes of its own."""
    while package:
        yield package
        package = package.rpartition(".")[0] if package.count(".") > 1 else ""
