"""Answer what a branch changed, what it broke, and what it reaches."""

from collections import Counter

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import DOCUMENTED, MOVED, REBOUND, REMOVED, REWIRED
from kg_action.analysis.doubts import not_searched
from kg_action.analysis.review.model import Area, Contract, in_words
from kg_action.analysis.view import View
from kg_action.answers.answer import (
    CHAINS,
    FOUND,
    LISTED,
    Answer,
    Row,
    Section,
    declaration_row,
    in_file_order,
)
from kg_action.answers.questions.completeness import completeness
from kg_action.answers.questions.entry_points import entry_row
from kg_action.answers.questions.impact import reach_answer
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.flaws import PHRASES
from kg_action.wording import count

_CHANGES_AHEAD, _CONTRACTS_AHEAD = 12, 8
_CHANGE_NOTES = {
    DOCUMENTED: "only its documentation in annotations changed",
    REWIRED: "its statement or bean in XML changed",
    REBOUND: "same text, but it now binds elsewhere",
    MOVED: "moved to another module or source set",
    REMOVED: "removed; its line is the base's",
}


def answer_branch_impact(*, base: View, head: View, request: Request) -> Answer:
    branch = Branch(base=base, head=head, depth=request.depth, is_quick=request.is_first_page)
    changes = branch.real_changes
    unseen = [doubt.sentence for doubt in branch.tests.outside_graph]
    row_filter = RowFilter(head, request)
    (review, more_contracts), review_totals = _review_sections(branch, RowFilter(head, request)), _review_totals(branch)
    if not branch.changes:
        headline = f"No Java declaration has changed since {request.base}.{_verdict(branch)}"
        return Answer(FOUND, None, headline, unseen, review_totals, [*review, more_contracts])
    subjects = [change.node for change in changes]
    selection = None if request.kind else branch.tests.selection
    answer, is_zero = reach_answer(head, branch.reach, subjects, selection, request, branch.weigher.entry_points)

    tests = {member for member in branch.starts if head.suites.is_test(head.store.node(member))}
    rows = [
        declaration_row(node, _CHANGE_NOTES.get(status, status) + (" test" if node.id in tests else ""))
        for node, status, _ in changes
    ]
    shown = row_filter.apply(rows)
    hidden = [f"The filter hides {row_filter.hidden:,} of the changed declarations."] if row_filter.hidden else []
    statuses = Counter(change.status for change in changes)
    counts = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
    summary = f" ({counts})" * bool(counts)
    notes = [*hidden, *_respelt(branch), *answer.notes, *unseen, *completeness(head, subjects)]
    rewired = [
        Section(kind, title, row_filter.apply(in_file_order(entry_row(view, each) for each in entries)), LISTED)
        for kind, title, view, entries in (
            ("entry_points_added", "Entry points added", head, branch.added_entry_points),
            ("entry_points_removed", "Entry points removed, at the base's lines", base, branch.removed_entry_points),
        )
    ]
    changed = [more_contracts, Section("changed", "Changed", in_file_order(shown), LISTED), *rewired]
    added_rows = sum(len(section.rows) for section in changed)
    # A long list of changes must not keep the entry points off the first page.
    place = 0 if added_rows <= _CHANGES_AHEAD else 1
    added_rows += sum(len(section.rows) for section in review)
    unfinished, brief = answer.unfinished, answer.brief
    if brief and (by_user := brief.instead):
        brief = brief._replace(instead=None if place else lambda most: [*review, *changed, *by_user(most)])
    headline = f"{count(len(changes), 'declaration')} changed since {request.base}{summary}: {answer.headline}"
    return answer._replace(
        unfinished=unfinished and unfinished._replace(settled=added_rows + unfinished.settled),
        brief=brief and brief._replace(rows=added_rows + brief.rows, most=brief.most and added_rows + brief.most),
        headline=headline + _verdict(branch),
        notes=notes + (not_searched(head) if is_zero else []),
        totals={"changed": len(changes), **review_totals, **answer.totals},
        sections=[*review, *answer.sections[:place], *changed, *answer.sections[place:]],
    )


def _respelt(branch: Branch) -> list[str]:
    number = len(branch.changes) - len(branch.real_changes)
    others = count(number, "unchanged declaration")
    return [f"Tests are also selected for {others} in which an import may rebind a name."] * bool(number)


def _review_sections(branch: Branch, row_filter: RowFilter) -> tuple[list[Section], Section]:
    """Return those that lead the answer, and the rest of the contracts. What breaks a client is among the first."""
    broken = [Row(each.node, (each.line,), None, f"{PHRASES[each.cause]} {each.subject}") for each in branch.broken]
    contracts = row_filter.apply(list(map(_contract_row, sorted(branch.contracts, key=lambda each: not each.breaks))))
    return [
        Section("broken", "Now broken", in_file_order(row_filter.apply(broken)), LISTED),
        Section("contracts", "What others depend on, and changed", contracts[:_CONTRACTS_AHEAD], CHAINS),
    ], Section("contracts", "More that others depend on", contracts[_CONTRACTS_AHEAD:], CHAINS)


def _contract_row(contract: Contract) -> Row:
    """A public member or a file is named by the row itself."""
    details = ", ".join(in_words(each.aspect, each.before, each.after) for each in contract.details)
    note = f"{contract.area.value} {contract.verb.value}{' [breaking]' * contract.breaks}" + f": {details}" * bool(
        details
    )
    is_named = contract.area is Area.API or contract.name == contract.place.name
    return declaration_row(contract.place, note)._replace(trigger="" if is_named else contract.name)


def _review_totals(branch: Branch) -> dict[str, int]:
    breaking = sum(each.breaks for each in branch.contracts)
    return {"broken": len(branch.broken), "contracts": len(branch.contracts), "breaking": breaking}


def _verdict(branch: Branch) -> str:
    broken, breaking = len(branch.broken), sum(each.breaks for each in branch.contracts)
    leaves = f" It leaves {count(broken, 'place')} broken." * bool(broken)
    return leaves + f" {count(breaking, 'change')} may break a client." * bool(breaking)
