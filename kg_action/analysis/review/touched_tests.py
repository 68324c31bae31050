"""Say what became of each test that a change touched."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, EDITED, MOVED, REMOVED, Change
from kg_action.analysis.review.declarations import plain_type
from kg_action.analysis.review.insides import differences_between, few_names, project_calls
from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.frameworks.testing.mocks import is_mock
from kg_action.graph import ids
from kg_action.graph.model import FIELD, METHOD, Node
from kg_action.store.files import grouped

_COMMENT = ("//", "/*", "*")
_LINES_ABOVE, _LONGEST_REMARK = 20, 160


class TestChange(NamedTuple):
    status: str
    node: Node  # This is the base's if it was removed.
    before: Node | None = None  # An edited test method has this.


def changed_tests(branch: Branch) -> list[TestChange]:
    """List the test methods, and then the classes. What else changed in a class that stays is an edit to that."""
    predecessors = {new.id: branch.base.store.node(old) for old, new in branch.successors.items()}
    own = (each for each in branch.changes if not each.node.implicit and each.node.id not in branch.successors)
    found = (_as_listed(branch, each, predecessors.get(each.node.id)) for each in own)
    return sorted(dict.fromkeys(filter(None, found)), key=lambda each: each.node.is_type)


def details_of_tests(branch: Branch, tests: list[TestChange], most: int) -> Iterator[tuple[Node, list[Detail]]]:
    """The test methods come first, then their classes, and then what helps them."""
    base, head = branch.base, branch.head
    methods = [each for each in tests if each.status in (ADDED, EDITED) and each.node.kind == METHOD][:most]
    yield from ((each.node, _of_test(each, base, head)) for each in methods)
    changes = (each for each in branch.changes if each.status in (ADDED, EDITED, REMOVED) and not each.node.is_local)
    own = [each for each in changes if head.is_test(each.node.file) and not each.node.implicit]
    helpers = [each for each in own if _is_helper(base if each.status == REMOVED else head, each.node)]
    by_class = grouped((each.node.owner, each) for each in helpers)
    with_new_tests = {each.node.owner for each in methods if each.status == ADDED}
    classes = dict.fromkeys((*(each.node.id for each in own if each.node.is_type), *by_class, *sorted(with_new_tests)))
    for cls in map(head.store.node, islice(filter(head.store.declares, classes), most)):
        details = list(_of_class(branch, cls, by_class.get(cls.id, []))) if base.store.declares(cls.id) else []
        yield cls, details + _mocks(head, cls) * (cls.id in with_new_tests)
    for node in islice((each.node for each in helpers if each.status == EDITED), most):
        yield node, list(differences_between(base.store.node(node.id), node, lambda _: True, base=base, head=head))


def _is_helper(view: View, node: Node) -> bool:
    return node.kind in (FIELD, METHOD) and not view.suites.is_test(node)


def _of_test(test: TestChange, base: View, head: View) -> list[Detail]:
    if before := test.before:
        renaming = [Detail(Aspect.NAME, before.name, test.node.name)] * (before.name != test.node.name)
        return [*renaming, *differences_between(before, test.node, lambda _: True, base=base, head=head)]
    remark = _remark(head, test.node)
    return [*[Detail(Aspect.DESCRIBED_AS, after=remark)] * bool(remark), *project_calls(head, test.node)]


def _of_class(branch: Branch, cls: Node, helpers: list[Change]) -> Iterator[Detail]:
    """A helper that only has a new list of parameters neither came nor went."""
    base, head = branch.base, branch.head
    yield from differences_between(base.store.node(cls.id), cls, lambda _: True, base=base, head=head)
    old, new = (
        {each.name for each in (*store.members(cls.id), *store.fields(cls.id))} for store in (base.store, head.store)
    )
    names = [each.node.name for each in helpers]
    if added := few_names([each for each in names if each not in old]):
        yield Detail(Aspect.MEMBER, after=added)
    if dropped := few_names([each for each in names if each not in new]):
        yield Detail(Aspect.MEMBER, before=dropped)


def _mocks(view: View, cls: Node) -> list[Detail]:
    """New tests prove nothing about these."""
    fields = filter(is_mock, view.store.fields(cls.id))
    names = few_names([plain_type(view.store.described(each.id).type).partition("<")[0] for each in fields])
    return [Detail(Aspect.MOCKS, after=names)] * bool(names)


def _as_listed(branch: Branch, change: Change, before: Node | None) -> TestChange | None:
    node, status, _ = change
    base, head, cls = branch.base, branch.head, ids.named_type(node.id)
    view = base if status == REMOVED else head
    if status not in (ADDED, EDITED, MOVED, REMOVED) or not view.is_test(node.file):
        return None
    # A class gets a new id when another file starts or stops declaring its name.
    has_new_place = before and ids.without_file(before.id) != ids.without_file(node.id)
    if node.is_type and (status == MOVED or has_new_place):
        return TestChange(MOVED, node) if not node.owner or (before and before.name != node.name) else None
    if before and base.store.described(before.id).digest == head.store.described(node.id).digest:
        return None
    if node.kind == METHOD and view.suites.is_test(node):
        before = base.store.node(node.id) if status == EDITED else before
        return TestChange(EDITED if before else status, node, before)
    if head.store.declares(cls) and base.store.declares(cls):
        return TestChange(EDITED, head.store.node(cls))
    is_helper = node.is_type and not node.owner and not view.suites.has_known_tests(cls)
    return TestChange(status, node) if is_helper else None


def _remark(view: View, test: Node) -> str:
    """Give the start of the comment above a test, whose name may be only a number."""
    end = (test.first_line or test.line) - 1
    above = (
        each.strip() for each in reversed(view.require_sources().lines(test.file)[max(end - _LINES_ABOVE, 0) : end])
    )
    lines = list(takewhile(lambda each: each.startswith(_COMMENT), above))
    text = " ".join(filter(None, (each.strip("/* \t") for each in reversed(lines))))
    return text if len(text) <= _LONGEST_REMARK else f"{text[:_LONGEST_REMARK]}…"
