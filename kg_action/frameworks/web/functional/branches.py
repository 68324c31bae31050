"""Leave out the branches that cannot be taken, since each would give a URL that nothing serves."""

from collections.abc import Callable, Iterable, Iterator

from kg_action.frameworks.values.evaluation import constant_name
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.things import Constant, Instance, Thing
from kg_action.graph.description import Case, DescribedCall, Description, OneOf, Operation, Result, Value

_TESTS_FOR_EMPTINESS = ("hasText", "hasLength", "isEmpty", "isBlank", "isNotEmpty", "isNotBlank", "isNullOrEmpty")
_DEEPEST_SHAPE = 4

_Evaluate = Callable[[Value], list[Thing]]


def cases_taken(values: list[Value], evaluate: _Evaluate) -> list[Value]:
    cases = [each for each in values if type(each) is Case]
    if not cases or any(repr(each.selector) != repr(cases[0].selector) for each in cases):
        return values
    selected = set(map(_label, evaluate(cases[0].selector)))
    if not selected or UNKNOWN in selected:
        return values
    labels = [
        {each for label in case.labels for each in (constant_name(label), *map(_label, evaluate(label)))}
        for case in cases
    ]
    takes_default = bool(selected.difference(*labels))
    taken = [case for case, own in zip(cases, labels, strict=True) if own & selected or (takes_default and not own)]
    return [*taken, *(each for each in values if type(each) is not Case)]


def by_emptiness(
    values: list[Value], calls: Iterable[DescribedCall], description: Description, evaluate: _Evaluate
) -> list[Value]:
    """A description has no conditions. But if code tests whether a text is empty, it uses the text where it is not."""
    values = [each for each in values if type(each) is not OneOf or each.values]  # `null` gives nothing.
    for call in calls if len(values) == 2 else ():
        if call.name in _TESTS_FOR_EMPTINESS:
            tested = call.arguments[0] if call.arguments else call.on
            shape = _shape(description, tested)
            uses = [any(_shape(description, part) == shape for part in _operands(value)) for value in values]
            texts = evaluate(tested) if uses[0] != uses[1] else []
            if texts and all(each == "" for each in texts):
                return [values[uses.index(False)]]
            if texts and all(type(each) is str and each.strip(f" {UNKNOWN}") for each in texts):
                return [values[uses.index(True)]]
    return values


def _label(thing: Thing) -> str:
    if isinstance(thing, Constant | Instance):
        return thing.name or UNKNOWN
    return str(thing) if isinstance(thing, str | int) and UNKNOWN not in str(thing) else UNKNOWN


def _operands(value: Value) -> Iterator[Value]:
    waiting = [value]
    for each in waiting:
        yield each
        waiting += each.operands if type(each) is Operation else each.values if type(each) is OneOf else []


def _shape(description: Description, value: Value) -> list[str]:
    """Two calls of one getter on the same thing have the same shape."""
    shape: list[str] = []
    while type(value) is Result and len(shape) < _DEEPEST_SHAPE:
        call = description.call(value.call)
        shape.append(f"{call.name}{call.arguments}")
        value = call.on
    return [*shape, repr(value)]
