"""Say where a file runs code that we cannot see, and what that code may go on to do.

Values are not followed: once a test class runs any such code, every object that it creates counts as handed over.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from kg_action.extract import mentions
from kg_action.frameworks import libraries
from kg_action.frameworks.libraries import Conduct, conduct_of
from kg_action.frameworks.testing.suites import Suites
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, FIELD
from kg_action.graph.references import DIRECT, ENTERS, PROJECT, UNKNOWN_CLASS, USES, References
from kg_action.link import facts
from kg_action.link.facts import CONTAINER, EXISTS, FOR_SAFETY, SAFE, SEES_FROM, UNSEEN
from kg_action.link.rows import Rows
from kg_action.project.lookup import ANYWHERE
from kg_action.store.files import File
from kg_action.store.reads import Memo
from kg_action.store.store import Store

_FOLLOWING_REDIRECTS = ("io.restassured", "org.springframework.web.client", "java.net.http", "org.springframework.boot")
_DISPATCHING = ("sendRedirect", "getRequestDispatcher")
_SHIFTING_URLS = ("basePath", "rootUri", "TestHTTPEndpoint")


class UnseenRules:
    def __init__(self, code: Code, suites: Suites) -> None:
        self._store = code.store
        self._suites = suites
        self._homes = Memo(code.store.reads, self._find_home)

    def add(self, rows: Rows, file: File, references: References) -> None:
        is_test, wildcards = self._store.is_test(file.path), _Wildcards(self._store, file)
        found: dict[tuple[str, str], int] = {}
        types = set()
        for (use, name, target, origin, provenance, _, dispatch, _, _), places in references.items():
            if use == ENTERS:
                use, target = CALLS, f"{target}#{name}{ids.LIBRARY_PARAMETERS}"
            if origin == PROJECT:
                if provenance != AMBIGUOUS:
                    types.add(target.partition("#")[0])
            elif (is_test or use == CALLS) and (known := _known_facts(target, use, is_test)) != ():
                for fact in known or wildcards.facts_of(target, use, is_qualified=dispatch != DIRECT):
                    for source, line in places:
                        if fact != CONTAINER or self._equips_tests(source):
                            found.setdefault((source, fact), line)
        # A library's class may do with its own object what any library may do with an argument.
        for edge in file.outline.outside:
            if not ids.is_member(edge.source) and (known := _known_facts(edge.target, CALLS, is_test)) != ():
                brought = known or wildcards.facts_of(edge.target, CALLS, is_qualified=False)
                found |= {(EXISTS + edge.source, fact): 0 for fact in brought}
        rows.rows += [(source, fact, "", FOR_SAFETY, line, "") for (source, fact), line in found.items()]
        rows.rows += [(wildcards.used, fact, "", FOR_SAFETY, 0, "") for fact in wildcards.facts_once_used()]
        self._add_undeclared_dependencies(rows, file, references, types)

    def _equips_tests(self, source: str) -> bool:
        """A runner, an extension, a rule or a base class stands in the head of a test class, or in a marked field."""
        node = self._store.node(source)
        if node.kind == FIELD:
            return any(ids.type_name(each).endswith(("Rule", "Extension")) for each in node.annotations)
        return node.kind == "annotation" or (node.is_type and bool(self._suites.classes_running(source)))

    def _add_undeclared_dependencies(self, rows: Rows, file: File, references: References, types: set[str]) -> None:
        """Code that names another module's class has that on its class path, whatever the build files seem to say."""
        modules = self._store.modules
        viewpoint, homes = modules.viewpoint_of(file.path), dict(zip(types, map(self._homes.of, types), strict=True))
        if hidden := {home for home in set(homes.values()) if not modules.sees(viewpoint, home)}:
            for binding, places in references.items():
                if (home := homes.get(ids.named_type(binding.target))) in hidden:
                    rows.rows += [(source, f"{SEES_FROM}{home}", "", SAFE, 0, "") for source in dict(places)]

    def _find_home(self, class_id: str) -> int:
        paths = self._store.files_mentioning(mentions.DECLARES_TYPE + class_id)
        return self._store.modules.scope_of(paths[0]) if len(paths) == 1 else ANYWHERE


class _Wildcards:
    """A class that a wildcard imports may be in any of those packages, or be missing from the project's own."""

    def __init__(self, store: Store, file: File) -> None:
        self.used = f"a wildcard of {file.path}"  # This is the fact that such a class is used.
        self._store = store
        self._file = file
        self._is_used = False

    def facts_of(self, target: str, use: str, *, is_qualified: bool) -> Iterator[str]:
        is_test = self._store.is_test(self._file.path)
        if not target.startswith(UNKNOWN_CLASS):
            # A class that no library is seen to have may be generated.
            conduct, spelt = self._conducts[0] or Conduct.UNKNOWN, [f"{each}.{target}" for each in self._listed]
        else:
            # The call that gave the value decides, and for an inherited method the superclass does.
            conduct = Conduct.INERT if is_qualified else self._conducts[1]
            spelt = [each + target[1:] for each in self._listed if conduct and ids.type_name(each)[:1].isupper()]
        if conduct:
            self._is_used = True
            yield self.used
        for each in spelt:
            yield from _known_facts(each, use, is_test) or ()
        if conduct >= Conduct.UNKNOWN or not spelt:
            yield from _facts_of(target, use, conduct, is_test)

    def facts_once_used(self) -> Iterator[str]:
        for package in (self._file.outline.package, *self._packages) if self._is_used else ():
            yield facts.MISSING + package
            yield facts.LIBRARY_RUNS + libraries.maker_of(package)

    @cached_property
    def _packages(self) -> list[str]:
        return [each for each in self._file.description.wildcard_imports if each != "java.lang"]

    @cached_property
    def _outside(self) -> list[str]:
        return self._store.wildcards_from_outside(self._file)

    @cached_property
    def _listed(self) -> list[str]:
        """The tables name no class of any other package, and the JDK's classes are all known."""
        return [each for each in self._outside if not each.startswith("java.") and libraries.is_listed(each)]

    @cached_property
    def _conducts(self) -> tuple[Conduct, Conduct]:
        """Give the worst of all that is imported, and of the classes whose static members are."""
        packages = [each for each in self._outside if not each.startswith("java.")]
        classes = [each for each in self._outside if ids.type_name(each)[:1].isupper()]
        of_all, of_classes = (
            max(filter(None, map(conduct_of, each)), default=Conduct.INERT) for each in (packages, classes)
        )
        return of_all, of_classes


@cache
def _known_facts(target: str, use: str, is_test: bool) -> tuple[str, ...] | None:
    """Return None where it depends on the file's wildcard imports."""
    conduct = conduct_of(target)
    return None if conduct is None else _facts_of(target, use, conduct, is_test)


@cache
def _facts_of(target: str, use: str, conduct: Conduct, is_test: bool) -> tuple[str, ...]:
    """Return what a reference to something outside the project brings about."""
    name = ids.member_name(target) if ids.is_member(target) else ids.type_name(target)
    is_call, is_scan = use == CALLS, target.startswith(libraries.SCANNING)
    may_start = conduct >= Conduct.UNKNOWN or (conduct > Conduct.INERT and name.endswith(("Test", "Tests")))
    brought = {
        CONTAINER: is_test and may_start and use == USES and not is_scan and not libraries.is_passive(target),
        UNSEEN: is_call and conduct > Conduct.INERT,
        facts.LIBRARY_RUNS + libraries.maker_of(target): is_call and conduct_of(target) == Conduct.UNKNOWN,
        facts.INVOKING: is_call and target.startswith(libraries.INVOKING),
        facts.BY_CONVENTION: is_call
        and conduct > Conduct.INERT
        and not target.startswith(libraries.WITHOUT_CONVENTIONS),
        facts.SPAWNING_ANY: is_test and target.startswith(libraries.SPAWNING),
        facts.READING_DATA: is_call and target.startswith(libraries.READING_DATA),
        facts.CONFIGURING: is_call and (conduct >= Conduct.UNKNOWN or target.startswith(libraries.CONFIGURING)),
        facts.PERSISTING: is_call and target.startswith(libraries.PERSISTING),
        facts.SPAWNING: target.startswith(libraries.SPAWNING),
        facts.LAUNCHING: is_call and target.startswith(libraries.LAUNCHING),
        facts.LISTING: is_scan,
        facts.LOADING: target.startswith(libraries.LOADING),
        facts.WALKING: is_test and target.startswith(libraries.WALKING),
        facts.LOGGING: is_call and target.startswith((*libraries.LOGGING, "Logger")),
        facts.MISSING + ids.package_of(target): conduct >= Conduct.UNKNOWN and target[:1].islower(),
        facts.NETWORK: is_call and conduct == Conduct.NETWORK,
        facts.FOREIGN: is_test and is_call and conduct >= Conduct.UNKNOWN and not is_scan,
        facts.ANY_REQUEST: is_test and (name in _SHIFTING_URLS or target.startswith(libraries.MAYBE_REQUESTING)),
        facts.FOLLOWING: is_test and is_call and target.startswith(_FOLLOWING_REDIRECTS),
        facts.REDIRECTING: name in _DISPATCHING,
        facts.SCANNING: is_test and is_scan,
        facts.SCENARIOS: target.startswith(libraries.WITH_STEPS) or name.startswith("Cucumber"),
    }
    return tuple(fact for fact, holds in brought.items() if holds)
