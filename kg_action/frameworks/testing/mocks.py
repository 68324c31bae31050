"""Tell the calls that only stub or verify a mock, and so run nothing, from real ones."""

from kg_action.frameworks.values.classes import simple_name
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.description import Call, Description, FieldValue, LocalValue, Result, Value

_LIBRARIES = ("Mockito", "BDDMockito", "EasyMock")
_WRAPPING = ("when", "given", "expect")  # As in `when(mock.call())`.
_RETURNING = ("verify", "should", "when", "given")  # As in `verify(mock).call()` and `doReturn(1).when(mock).call()`.
_STUBBERS = ("do", "will")
_SPIES = ("Spy", "SpyBean", "MockitoSpyBean")


class Mocks:
    def __init__(self, code: Code) -> None:
        self._code = code
        # A wildcard import leaves no trace of the library, so any file that calls one of the names may use it.
        self._paths = {path for name in (*_WRAPPING, *_RETURNING) for path in code.index.files_naming_outside(name)}
        self._stubbed: dict[str, set[int]] = {}

    def load(self, paths: set[str]) -> None:
        self._code.descriptions.load(paths & self._paths)

    def only_stubs(self, path: str, source: str, line: int, target: str) -> bool:
        """Say whether every call of the target on that line is made on a mock, to stub or to verify it."""
        if path not in self._paths:
            return False
        description = self._code.descriptions[path]
        if path not in self._stubbed:
            self._stubbed[path] = self._find_wrapped(description)
        calls = [
            (number, call)
            for number in description.call_numbers.get((ids.member_name(target), line), ())
            if (call := description.call(number)).source == source and target in call.targets
        ]
        return bool(calls) and all(
            number in self._stubbed[path] or self._is_on_returned_mock(description, call) for number, call in calls
        )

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
                    if inner.on is not None and not self._is_spy(description, inner.on):
                        wrapped.add(argument.call)
        return wrapped

    def _is_on_returned_mock(self, description: Description, call: Call) -> bool:
        before = description.call(call.on.call) if type(call.on) is Result else None
        if before is None or before.name not in _RETURNING or not self._is_of_library(description, before):
            return False
        return before.name not in _WRAPPING or _is_stubber(description, before)

    def _is_of_library(self, description: Description, call: Call) -> bool:
        """Awaitility and REST Assured have methods of the same names, but none that takes a call's result first."""
        is_outside = all(ids.is_library_member(each) or each.startswith("?") for each in call.targets)
        return is_outside and simple_name(call.receiver) in (
            *_LIBRARIES,
            "",
            "?",
            "InOrder",
            ids.type_name(ids.owner_of(call.source)),
        )

    def _is_spy(self, description: Description, value: Value) -> bool:
        """`when(spy.call())` runs the real method."""
        held: list[Value] = []
        if type(value) is LocalValue:
            held = description.values_of(value)
        elif type(value) is FieldValue and self._code.index.declares(value.field):
            index = self._code.index
            if any(simple_name(each) in _SPIES for each in index.annotations_of(index.node(value.field))):
                return True
            held = description.declaration(value.field).values
        return any(type(each) is Result and description.call(each.call).name == "spy" for each in held)


def _is_stubber(description: Description, call: Call) -> bool:
    return type(call.on) is Result and description.call(call.on.call).name.startswith(_STUBBERS)
