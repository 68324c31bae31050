"""Say which declarations changed, who uses each, and which test is nearest, for `reach` and `blast_radius` alike."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, DOCUMENTED, REMOVED, Change
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.insides import differences_inside
from kg_action.analysis.review.near_tests import NearTests
from kg_action.analysis.selection.reasons import Widening
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph.flags import PRIVATE
from kg_action.graph.model import CONSTRUCTOR, FIELD, MEMBER_KINDS, METHOD, TYPE_KINDS, Node
from kg_action.report.changes.contracts import reported_details
from kg_action.report.changes.users import Users, count_users
from kg_action.report.model import ChangedMethod, Declaration, Edit, Listing, ReportedDoubt, Symbol
from kg_action.report.places import Sides


class Declarations(NamedTuple):
    all: Listing[Declaration]
    methods: Listing[ChangedMethod]
    untested: Listing[Symbol]
    untested_methods: Listing[Symbol]
    near_classes: list[str]  # Those of the declarations' own tests come first.


class _Nearest(NamedTuple):
    test: Symbol | None = None
    doubt: ReportedDoubt | None = None
    is_remote: bool = False
    is_changed: bool = False


def changed_methods(branch: Branch) -> list[Revised]:
    """The most-called come first. What called a removed method has changed too, so removals are left out."""
    kept = (each for each in branch.revised if each.status not in (REMOVED, DOCUMENTED) and not each.node.implicit)
    methods = [each for each in kept if each.node.kind in MEMBER_KINDS]
    return sorted(methods, key=lambda each: (-_count_callers(branch.head, each.node), each.node.file, each.node.line))


def describe_declarations(branch: Branch, sides: Sides) -> Declarations:
    head, tests, methods = branch.head, branch.tests, changed_methods(branch)
    near_tests = NearTests(branch)

    def needs_test(each: Revised) -> bool:
        """A method that is implemented elsewhere has no code of its own."""
        is_implemented = each.node.is_abstract and each.node.kind == METHOD and head.store.below(each.node.id)
        return _is_testable(each) and not is_implemented

    def is_untested(each: Revised) -> bool:
        return needs_test(each) and tests.is_untested(each.change)

    @cache
    def nearest(change: Change) -> _Nearest:
        doubt = as_reported(found) if (found := tests.doubt_about(change)) else None
        if near := near_tests.nearest(change):
            return _Nearest(sides.head.of(near.test), doubt, not near.is_near, near.is_changed)
        return _Nearest(None, doubt)

    def declaration(each: Revised) -> Declaration:
        users = Users() if each.status == REMOVED else count_users(head, each.node)
        test, doubt, is_remote, is_changed = nearest(each.change) if needs_test(each) else _Nearest()
        inside = differences_inside(each, base=branch.base, head=head)
        symbol, details = symbol_of(each, sides), reported_details([*each.details, *inside])
        return Declaration(
            symbol=symbol,
            edit=Edit(each.status),
            users=users.total,
            certain_users=users.certain,
            may_have_more_users=users.may_be_more,
            nearest_test=test,
            doubt=doubt,
            is_untested=is_untested(each),
            is_test_remote=is_remote,
            is_test_changed=is_changed,
            is_beyond_changed_tests=needs_test(each) and near_tests.is_beyond_changed_tests(each.change),
            details=details,
        )

    def method(each: Revised) -> ChangedMethod:
        callers, (test, doubt, *_) = _count_callers(head, each.node), nearest(each.change)
        return ChangedMethod(symbol_of(each, sides), Edit(each.status), callers, test, doubt)

    return Declarations(
        all=Listing.of(branch.revised).map(declaration),
        methods=Listing.of(methods).map(method),
        untested=symbols_of(branch.revised, is_untested, sides),
        untested_methods=symbols_of(methods, is_untested, sides),
        near_classes=near_tests.classes(),
    )


def symbols_of(revised: Iterable[Revised], is_wanted: Callable[[Revised], bool], sides: Sides) -> Listing[Symbol]:
    return Listing.of(list(filter(is_wanted, revised))).map(lambda each: symbol_of(each, sides))


def symbol_of(revised: Revised, sides: Sides) -> Symbol:
    return (sides.base if revised.status == REMOVED else sides.head).of(revised.node)


def as_reported(doubt: Widening) -> ReportedDoubt:
    return ReportedDoubt(doubt.reason, Listing.of(doubt.examples))


def _is_testable(revised: Revised) -> bool:
    """A new type or field does nothing until a member uses it, and that member is judged."""
    node, status = revised.node, revised.status
    is_new_data = revised.change.status == ADDED and node.kind in (FIELD, *TYPE_KINDS)
    if node.kind == CONSTRUCTOR and node.flags & PRIVATE and not node.parameters:
        return False  # It is there so that nobody calls it, or else its caller is judged.
    # A library may read a key, so no test is known to miss one.
    return status not in (REMOVED, DOCUMENTED) and not (is_new_data or node.implicit) and node.kind != PROPERTY


def _count_callers(view: View, member: Node) -> int:
    """Include those that call it through an interface or a superclass, and leave out the member itself."""
    return len(view.dispatch.callers_of(member.id) - {member.id})
