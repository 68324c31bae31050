"""Tell the calls that only stub or verify a mock, and so run nothing, from real ones."""

from collections.abc import Iterator

from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.description import (
    Case,
    DescribedCall,
    Description,
    Element,
    FieldValue,
    FunctionParameter,
    LocalValue,
    Result,
    This,
    Value,
    fields_in,
)
from kg_action.graph.flags import FINAL
from kg_action.graph.model import FIELD, Node
from kg_action.graph.references import LIBRARY, PROJECT, USES, Binding, References
from kg_action.store.files import File
from kg_action.store.hierarchy import simple_name

_LIBRARIES = ("Mockito", "BDDMockito", "EasyMock")
_WRAPPING = ("when", "given", "expect")  # As in `when(mock.call())`.
_RETURNING = ("verify", "should", "when", "given")  # As in `verify(mock).call()` and `doReturn(1).when(mock).call()`.
_NAMES = frozenset((*_WRAPPING, *_RETURNING))
_STUBBERS = ("do", "will")
_SPIES = ("Spy", "SpyBean", "MockitoSpyBean")
_MOCKS = ("Mock", "MockBean", "MockitoBean", "InjectMock", "Mocked")
_ANSWERED = ("mock", "mockStatic", "defaultAnswer", "thenAnswer", "doAnswer")
_REAL = ("thenCallRealMethod", "doCallRealMethod", "willCallRealMethod", "CALLS_REAL_METHODS", "callRealMethod")


def real_places(code: Code, file: File) -> References:
    """Return a file's references, without the lines on which every call of a method only stubs or verifies it."""
    references = dict(file.references.references())
    # A wildcard import leaves no trace of the library, so any test that calls one of the names may use it.
    calls = (binding for binding in references if binding.name in _NAMES)
    if not code.is_test(file.path) or not any(binding.origin == LIBRARY for binding in calls):
        return references
    stubs = {} if _may_run_real_code(file) else _Mocks(code).stubs_in(file.description)
    for binding, places in references.items():
        if binding.may_run_an_override and (stubbed := stubs.get(binding.target)) and not _is_final(code, binding):
            references[binding] = [place for place in places if place not in stubbed]
    return references


def is_mock(node: Node) -> bool:
    return any(simple_name(each) in _MOCKS for each in node.annotations)


def mocked_in(code: Code, file: File, references: References) -> Iterator[tuple[str, str, bool]]:
    """Yield each declaration that mocks a class, with the class, and whether the mock may run the class's own code.

    A class that the file also creates is left out, since a call may then be on either object.
    """
    if not code.is_test(file.path):
        return
    fields = {node.id for node in file.annotated if is_mock(node)}
    lines = {line for binding, places in references.items() if binding.name == "mock" for _, line in places}
    if not fields and not lines:
        return
    is_real = _may_run_real_code(file)
    made = {ids.owner_of(each.target) for each in references if ids.CONSTRUCTOR_NAME in ids.member_key(each.target)}
    for binding, places in references.items():
        if binding.use == USES and binding.origin == PROJECT and binding.target not in made:
            mocking = (source for source, line in places if source in fields or line in lines)
            yield from ((source, binding.target, is_real) for source in dict.fromkeys(mocking))


def _may_run_real_code(file: File) -> bool:
    """With a wildcard import, the answer that a mock is given shows only as a value."""
    names, description = set(file.references.names), file.description
    numbers = (each for (name, _), found in description.call_numbers.items() if name in _ANSWERED for each in found)
    values = [value for number in numbers for value in description.call(number).arguments]
    fields = (node for node in file.annotated if node.kind == FIELD)
    values += [each for node in fields for each in description.declaration(node.id).annotations]
    return not names.union(each.rpartition("#")[2] for value in values for each in fields_in(value)).isdisjoint(_REAL)


def _is_final(code: Code, binding: Binding) -> bool:
    """A mock that is a subclass cannot replace such a method."""
    return binding.origin == PROJECT and bool(code.store.node(binding.target).flags & FINAL)


class _Mocks:
    def __init__(self, code: Code) -> None:
        self._code = code

    def stubs_in(self, description: Description) -> dict[str, set[tuple[str, int]]]:
        """Give each target the places where all its calls are made on a mock."""
        returning = {
            number
            for (name, _), numbers in description.call_numbers.items()
            for number in (numbers if name in _RETURNING else ())
            if self._returns_mock(description, description.call(number))
        }
        on_mocks = self._find_wrapped(description).union(description.calls_on_results_of(returning))
        stubs: dict[str, set[tuple[str, int]]] = {}
        for call in map(description.call, on_mocks):
            others = map(description.call, set(description.call_numbers[call.name, call.line]) - on_mocks)
            real = {target for other in others if other.source == call.source for target in other.targets}
            for target in set(call.targets) - real:
                stubs.setdefault(target, set()).add((call.source, call.line))
        return stubs

    def _find_wrapped(self, description: Description) -> set[int]:
        wrapped = set()
        for (name, _), numbers in description.call_numbers.items():
            for call in map(description.call, numbers) if name in _WRAPPING else ():
                argument = call.arguments[0] if len(call.arguments) == 1 else None
                if (
                    type(argument) is Result
                    and self._is_of_library(description, call)
                    and not _is_stubber(description, call)
                ):
                    inner = description.call(argument.call)
                    if not self._may_be_real(description, inner.on):
                        wrapped.add(argument.call)
        return wrapped

    def _returns_mock(self, description: Description, call: DescribedCall) -> bool:
        return self._is_of_library(description, call) and (call.name not in _WRAPPING or _is_stubber(description, call))

    def _is_of_library(self, description: Description, call: DescribedCall) -> bool:
        """Awaitility and REST Assured have methods of the same names, but none that takes a call's result first."""
        is_outside = all(ids.is_library_member(each) or each.startswith("?") for each in call.targets)
        return is_outside and simple_name(call.receiver) in (
            *_LIBRARIES,
            "",
            "?",
            "InOrder",
            ids.type_name(ids.owner_of(call.source)),
        )

    def _may_be_real(self, description: Description, value: Value) -> bool:
        """`when(spy.call())` runs the real method, and so may a call on what cannot be traced."""
        if value is None or isinstance(value, This | Element | FunctionParameter):
            return True
        held: list[Value] = []
        if type(value) is LocalValue:
            held = description.values_of(value)
        elif type(value) is FieldValue and self._code.store.declares(value.field):
            store = self._code.store
            if any(simple_name(each) in _SPIES for each in store.node(value.field).annotations):
                return True
            held = description.declaration(value.field).values
        held = [each.value if type(each) is Case else each for each in held]
        return any(type(each) is Result and description.call(each.call).name == "spy" for each in held)


def _is_stubber(description: Description, call: DescribedCall) -> bool:
    return type(call.on) is Result and description.call(call.on.call).name.startswith(_STUBBERS)
