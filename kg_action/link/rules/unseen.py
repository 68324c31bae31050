"""Say where a file calls code that we cannot see, and which classes it hands to that."""

from collections.abc import Iterable, Iterator
from functools import cache

from kg_action.extract import mentions
from kg_action.frameworks import libraries
from kg_action.frameworks.libraries import Conduct, conduct_of
from kg_action.frameworks.testing.mocks import mocked_in
from kg_action.frameworks.testing.suites import Suites
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.description import ClassValue
from kg_action.graph.model import AMBIGUOUS, CALLS, FIELD, METHOD, Node
from kg_action.graph.references import DIRECT, LITERAL, PROJECT, UNKNOWN_CLASS, USES, Binding, References
from kg_action.link import facts
from kg_action.link.facts import ASKED_FOR, CONTAINER, CREATABLE, EXISTS, FOR_SAFETY, MOCKED, SAFE, SEES_FROM, UNSEEN
from kg_action.link.rows import Rows
from kg_action.project.lookup import ANYWHERE
from kg_action.store.files import File
from kg_action.store.reads import Memo

# Given a class, a method of one of these names only compares it, or takes its name. `mock` runs none of its code.
_LOOKING = frozenset(
    (
        *("getLogger", "getLog", "mock", "mockStatic", "any", "isA", "nullable", "forClass", "instanceOf"),
        *("assertThrows", "assertThrowsExactly", "assertInstanceOf", "assertThatExceptionOfType", "expectThrows"),
        *("isInstanceOf", "isExactlyInstanceOf", "isNotInstanceOf", "withCauseInstanceOf", "hasCauseInstanceOf"),
        *("isInstance", "isAssignableFrom", "cast", "getSimpleName", "getClassLoader", "getResource", "thenThrow"),
        *("getResourceAsStream", "assertEquals", "assertSame", "isEqualTo", "isSameAs", "equals", "doThrow"),
    )
)
_MOCKING = ("mock", "mockStatic")
_FOLLOWING_REDIRECTS = ("io.restassured", "org.springframework.web.client", "java.net.http", "org.springframework.boot")
_DISPATCHING = ("sendRedirect", "getRequestDispatcher")
_SHIFTING_URLS = ("basePath", "rootUri", "TestHTTPEndpoint")


class UnseenRules:
    def __init__(self, code: Code, suites: Suites) -> None:
        self._code = code
        self._store = code.store
        self._suites = suites
        self._homes = Memo(code.store.reads, self._find_home)
        self._is_own_package = Memo[str, bool](code.store.reads, self._find_whether_own)

    def add(self, rows: Rows, file: File, references: References) -> None:
        is_test = self._code.is_test(file.path)
        found: dict[tuple[str, str], int] = {}
        literals, types = [], set()
        for binding, places in references.items():
            if binding.origin == PROJECT:
                if binding.provenance != AMBIGUOUS:
                    types.add(binding.target.partition("#")[0])
                if binding.dispatch == LITERAL:
                    literals.append(binding)
            elif (is_test or binding.use == CALLS) and (
                brought := _known_facts(binding.target, binding.use, is_test)
            ) != ():
                for fact in self._guessed_facts(file, binding) if brought is None else brought:
                    for source, line in places:
                        if fact is not CONTAINER or self._equips_tests(source):
                            found.setdefault((source, fact), line)
        rows.rows += [(source, fact, "", FOR_SAFETY, line, "") for (source, fact), line in found.items()]
        self._add_literals(rows, file, references, literals)
        self._add_libraries_above(rows, file)
        self._add_types_near(rows, file, references)
        self._add_undeclared_dependencies(rows, file, references, types)
        if is_test:
            for source, cls, runs_for_real in mocked_in(self._code, file, references):
                rows.add(source, (CREATABLE if runs_for_real else MOCKED) + cls, FOR_SAFETY, label="a mock")

    def _conduct(self, file: File, binding: Binding) -> Conduct:
        target = binding.target
        if (known := conduct_of(target)) is not None:
            return known
        is_nameless = target.startswith(UNKNOWN_CLASS)
        if is_nameless and binding.dispatch != DIRECT:
            return Conduct.INERT  # The call that gave the value decides.
        imported = (each for each in file.description.wildcard_imports if not self._is_own_package.of(each))
        of_classes = (each for each in imported if not is_nameless or ids.type_name(each)[:1].isupper())
        conduct = max((conduct_of(each) or Conduct.INERT for each in of_classes), default=Conduct.INERT)
        # A class that no library is seen to have may be generated. An inherited method goes by the superclass.
        return conduct if conduct or is_nameless else Conduct.UNKNOWN

    def _guessed_facts(self, file: File, binding: Binding) -> Iterator[str]:
        """A class that a wildcard imports may be in any of those packages, or be missing from the project's own."""
        if binding.name in _DISPATCHING or binding.name in _SHIFTING_URLS:
            yield from _facts_of(binding.target, binding.use, Conduct.INERT, self._code.is_test(file.path))
        if conduct := self._conduct(file, binding):
            packages = [each for each in file.description.wildcard_imports if not each.startswith("java.")]
            spelt = [f"{each}.{binding.target}" for each in packages if not self._is_own_package.of(each)]
            yield from (facts.MISSING + each for each in (file.outline.package, *packages))
            for target in (binding.target, *spelt * binding.target[:1].isupper()):
                yield from _facts_of(target, binding.use, conduct, self._code.is_test(file.path))

    def _find_whether_own(self, name: str) -> bool:
        return self._store.is_mentioned(mentions.OF_PACKAGE + name) or self._store.declares(name)

    def _equips_tests(self, source: str) -> bool:
        """A runner, an extension, a rule or a base class stands in the head of a test class, or in a marked field."""
        node = self._store.node(source)
        if node.kind == FIELD:
            return any(ids.type_name(each).endswith(("Rule", "Extension")) for each in node.annotations)
        return node.kind == "annotation" or (node.is_type and bool(self._suites.classes_running(source)))

    def _add_literals(self, rows: Rows, file: File, references: References, literals: list[Binding]) -> None:
        if not literals:
            return
        looking = {
            (each.name, line) for each, found in references.items() if each.name in _LOOKING for _, line in found
        }
        # To create an exception leads nowhere, so it is not worth reading the calls to rule that out.
        weighty = (each for each in literals if not each.name.endswith(("Exception", "Error")))
        lines, is_test = {line for each in weighty for _, line in references[each]}, self._code.is_test(file.path)
        calls = (call for name, line in looking if line in lines for call in file.description.calls_at(name, line))
        looked_at = [
            (call.source, call.line, value.cls)
            for call in calls
            if call.name not in _MOCKING or len(call.arguments) == 1
            if not any(self._store.declares(each) or conduct_of(each) for each in call.targets)
            for value in (call.on, *call.arguments)
            if type(value) is ClassValue
        ]
        for binding in literals:
            for source, line in references[binding]:
                if (source, line, binding.target) in looked_at:
                    looked_at.remove((source, line, binding.target))
                    continue
                # A runner reads the annotations of tests itself.
                node = self._store.node(source)
                is_read = node.kind == "annotation" or (is_test and _is_in_annotation(node, line))
                condition = "" if is_read else UNSEEN
                for fact in (CREATABLE, ASKED_FOR):
                    rows.rows.append((source, fact + binding.target, condition, FOR_SAFETY, line, "a class literal"))

    def _add_libraries_above(self, rows: Rows, file: File) -> None:
        """A library's class may do with its own object what any library may do with an argument."""
        is_test = self._code.is_test(file.path)
        for edge in file.outline.outside:
            if not ids.is_member(edge.source):
                known = _known_facts(edge.target, CALLS, is_test)
                guessed = self._guessed_facts(file, Binding(CALLS, "", edge.target, ""))
                for fact in dict.fromkeys(guessed if known is None else known):
                    rows.add(EXISTS + edge.source, fact, FOR_SAFETY)

    def _add_types_near(self, rows: Rows, file: File, references: References) -> None:
        """Add the classes that are handed over without a literal. Which is meant shows only in a type near by."""
        tokens = {node.owner for node in file.outline.nodes if node.is_anonymous and node.id not in file.members}
        tokens.update([ids.field_of_initializer(each) for each in tokens])
        # An anonymous class with no members is there for its type arguments.
        for source, cls in _types_named_by(references, tokens):
            rows.add(source, CREATABLE + cls, FOR_SAFETY, condition=UNSEEN, label="a type token")
        loaders = {source for each in libraries.LOADING for _, found in file.references.to(each) for source, _ in found}
        for cls in dict.fromkeys(cls for _, cls in _types_named_by(references, set(file.nodes) if loaders else set())):
            if self._code.is_abstract(cls):
                rows.rows += [(each, ASKED_FOR + cls, "", FOR_SAFETY, 0, "a class loader") for each in sorted(loaders)]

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


def _is_in_annotation(node: Node, line: int) -> bool:
    return node.is_type or node.kind == FIELD or (node.kind == METHOD and bool(node.annotations) and line <= node.line)


def _types_named_by(references: References, sources: set[str]) -> Iterator[tuple[str, str]]:
    named: Iterable[Binding] = (each for each in references if each.use == USES and each.origin == PROJECT)
    for binding in named if sources else ():
        yield from ((source, binding.target) for source in dict(references[binding]) if source in sources)
