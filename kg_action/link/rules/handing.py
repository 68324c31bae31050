"""Say which classes a file hands to code that we cannot see, and which it only mocks."""

from collections import Counter
from collections.abc import Iterable, Iterator

from kg_action.frameworks import libraries
from kg_action.frameworks.libraries import Conduct, conduct_of
from kg_action.frameworks.testing.mocks import mocked_in
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.description import ClassValue, DescribedCall, FieldValue
from kg_action.graph.model import FIELD, METHOD, Node
from kg_action.graph.references import LITERAL, PROJECT, UNKNOWN_CLASS, USES, Binding, References
from kg_action.link.facts import ASKED_FOR, CREATABLE, FOR_SAFETY, INITIALIZED, MOCKED, UNSEEN, WORD
from kg_action.link.rows import Rows
from kg_action.store.files import File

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
# For these, Lombok writes a call of the method that a string names. `@Cleanup` has one by default.
_CALLING_BY_NAME = {"Cleanup": (f"{WORD}close",), "ObtainVia": ()}


class HandingRules:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._store = code.store

    def add(self, rows: Rows, file: File, references: References) -> None:
        if literals := [binding for binding in references if binding.dispatch == LITERAL]:
            self._add_literals(rows, file, references, literals)
        self._add_types_near(rows, file, references)
        for binding in references:
            if binding.name in _CALLING_BY_NAME and binding.origin != PROJECT:
                for source, line in references[binding]:
                    for fact in (UNSEEN, *_CALLING_BY_NAME[binding.name]):
                        rows.add(source, fact, FOR_SAFETY, line=line, label=f"@{binding.name}")
        for source, cls, runs_for_real in mocked_in(self._code, file, references):
            for fact in (CREATABLE,) if runs_for_real else (MOCKED, INITIALIZED):
                rows.add(source, fact + cls, FOR_SAFETY, label="a mock")

    def _add_literals(self, rows: Rows, file: File, references: References, literals: list[Binding]) -> None:
        looking = {
            (each.name, line) for each, found in references.items() if each.name in _LOOKING for _, line in found
        }
        # To create an exception leads nowhere, so it is not worth reading the calls to rule that out.
        weighty = (each for each in literals if not each.name.endswith(("Exception", "Error")))
        lines, is_test = {line for each in weighty for _, line in references[each]}, self._code.is_test(file.path)
        calls = (call for name, line in looking if line in lines for call in file.description.calls_at(name, line))
        looked_at = Counter(
            (call.source, call.line, value.cls)
            for call in calls
            if call.name not in _MOCKING or len(call.arguments) == 1
            if _is_on_inert(call)
            for value in (call.on, *call.arguments)
            if type(value) is ClassValue
        )
        for binding in literals:
            for source, line in references[binding]:
                if looked_at[source, line, binding.target]:
                    looked_at[source, line, binding.target] -= 1
                    continue
                # A runner reads the annotations of tests itself.
                node = self._store.node(source)
                is_read = node.kind == "annotation" or (is_test and _is_in_annotation(node, line))
                condition = "" if is_read else UNSEEN
                for fact in (CREATABLE, ASKED_FOR):
                    rows.rows.append((source, fact + binding.target, condition, FOR_SAFETY, line, "a class literal"))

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


def _is_on_inert(call: DescribedCall) -> bool:
    """A call whose class is not known counts if it is statically imported, or is a link in a chain of assertions."""
    return all(
        type(call.on) is not FieldValue if each.startswith(UNKNOWN_CLASS) else conduct_of(each) == Conduct.INERT
        for each in call.targets
    )


def _is_in_annotation(node: Node, line: int) -> bool:
    return node.is_type or node.kind == FIELD or (node.kind == METHOD and bool(node.annotations) and line <= node.line)


def _types_named_by(references: References, sources: set[str]) -> Iterator[tuple[str, str]]:
    named: Iterable[Binding] = (each for each in references if each.use == USES and each.origin == PROJECT)
    for binding in named if sources else ():
        yield from ((source, binding.target) for source in dict(references[binding]) if source in sources)
