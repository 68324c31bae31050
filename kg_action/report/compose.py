"""Put the report together from a head and, where there is one, a base."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.view import View
from kg_action.extract.builder import Build
from kg_action.garbage import leave_to_collector, without_garbage_collection
from kg_action.gate.verdict import State
from kg_action.report import model
from kg_action.report.aside import aside
from kg_action.report.changes.contracts import describe_broken, describe_contracts
from kg_action.report.changes.declarations import describe_declarations
from kg_action.report.changes.reach import Reached, describe_reached
from kg_action.report.changes.rules import describe_rules
from kg_action.report.changes.structure import describe_structure, find_added_and_removed
from kg_action.report.changes.summary import as_blast_radius, as_reach
from kg_action.report.changes.tests import describe_arguments, describe_selected, describe_touched
from kg_action.report.judged_snapshot import JudgedSnapshot
from kg_action.report.model import Listing, MissingBase, Outcome, Report, Revision, Status
from kg_action.report.places import Places, Sides
from kg_action.report.staleness import Diagnosis, list_differences
from kg_action.report.tokens.savings import Contrast, QuestionChoice, measure_savings
from kg_action.snapshot.stored import Commit

# A walk through an application takes fewer look-ups than this. One through a framework may take many times as long.
_SPARE_EFFORT = 10_000


def compose_report(
    head: JudgedSnapshot,
    base: JudgedSnapshot | MissingBase,
    *,
    diagnosis: Diagnosis,
    outcome: Outcome,
    selection: QuestionChoice,
    link_to: Sequence[Commit] = (),
    merged: Commit | None = None,
    pull_request: int | None = None,
) -> Report:
    """`link_to` holds the commit that readers know as the head, if that is not the snapshot itself.

    `merged` is the commit that was merged into the base to make the head.
    """
    places = Places(head.snapshot, link_to)
    known_base = base if isinstance(base, JudgedSnapshot) else None
    head_sha = link_to[0].sha if link_to else head.sha
    with without_garbage_collection():
        view = head.view
        if known_base:
            branch = Branch(
                base=known_base.view,
                head=view,
                is_quick=True,
                spare_effort=_SPARE_EFFORT,
                merged=lambda: head.at(merged).view if merged else None,
            )
            leave_to_collector(branch)
            parts = _compared(branch, Sides(Places(known_base.snapshot, ()), places), selection, head.build)
        else:
            parts = _Parts(measure_savings(view, places, selection, None), describe_arguments(view, None))
        rules = None
        if head.snapshot.settings.rules or (known_base and known_base.snapshot.settings.rules):
            rules = describe_rules(head.version, known_base.version if known_base else None, places)
        has_news = bool(parts.contracts or parts.broken.total or (known_base and branch.changes))
        has_news |= bool(rules and (rules.are_edited or rules.violations.total or rules.loosened.total))
        return Report(
            format=model.FORMAT,
            project=head.snapshot.project.prefix.rstrip("/") or ".",
            pull_request=pull_request,
            head=Revision(head_sha) if head_sha else None,
            base=Revision(known_base.sha) if known_base and known_base.sha else None,
            missing_base=base if isinstance(base, MissingBase) else None,
            changed=known_base is None or _identity(known_base) != _identity(head) or has_news,
            freshness=_freshness(head, known_base, places, diagnosis, outcome),
            coverage=_coverage(head, view, places),
            rules=rules,
            **parts._asdict(),
        )


class _Parts(NamedTuple):
    savings: model.Savings
    tests_to_run: model.TestsToRun
    structure: model.Structure | None = None
    blast_radius: model.BlastRadius | None = None
    reach: model.Reach | None = None
    diagram: model.Diagram | None = None
    broken: Listing[model.BrokenPlace] = Listing(0, [])
    contracts: list[model.ContractGroup] = []  # noqa: RUF012 (nothing changes a report)


def _compared(branch: Branch, sides: Sides, selection: QuestionChoice, build: Build) -> _Parts:
    """The parts that need no links begin at once. Each has its own process, so that no core waits for a long one."""
    view = branch.head
    added, removed = find_added_and_removed(
        base=branch.base.store, head=view.store, base_places=sides.base, head_places=sides.head
    )

    def measure() -> model.Savings:
        return measure_savings(view, sides.head, selection, Contrast(branch, added, removed))

    def check() -> tuple[model.Structure, Listing[model.BrokenPlace], list[model.ContractGroup]]:
        structure = describe_structure(added, removed, branch.successors)
        return structure, describe_broken(branch, sides), describe_contracts(branch, sides)

    def walk() -> tuple[Reached, model.TestsToRun]:
        return describe_reached(branch, sides), describe_arguments(view, branch.tests.selection)

    view.linker.use_all_cores()
    with aside(measure, build) as measured, aside(check, build) as checked:
        declarations = describe_declarations(branch, sides)
        with aside(walk, build) as walked:
            selected = describe_selected(branch, declarations.near_classes, sides.head)
            touched = describe_touched(branch, sides)
            reached, arguments = walked()
        savings, (structure, broken, contracts) = measured(), checked()
    reach = as_reach(branch, declarations, reached, touched, sides)
    blast_radius = as_blast_radius(declarations, reached, selected)
    return _Parts(savings, arguments, structure, blast_radius, reach, reached.diagram, broken, contracts)


def _identity(judged: JudgedSnapshot) -> tuple[object, ...]:
    return judged.build.digest, judged.stored.id


def _freshness(
    head: JudgedSnapshot, base: JudgedSnapshot | None, places: Places, diagnosis: Diagnosis, outcome: Outcome
) -> model.Freshness:
    verdict = head.verdict
    is_missing = verdict.state is State.MISSING and diagnosis.status is not Status.FIRST_RUN
    return model.Freshness(
        status=diagnosis.status,
        outcome=outcome,
        graph=head.snapshot.project.prefix + head.graph_path,
        graph_is_configured=head.graph_path == head.snapshot.settings.graph,
        problem=f"{head.graph_path} {verdict.cause or 'is missing'}" if verdict.cause or is_missing else None,
        needs_upgrade=verdict.newer,
        differences=list_differences(head, base, diagnosis, places),
        parts=head.stored.folder and head.snapshot.project.prefix + head.stored.folder,
    )


def _coverage(head: JudgedSnapshot, view: View, places: Places) -> model.Coverage:
    problems = [(path, found[0].line) for path, found in sorted(head.build.problems.items()) if found]
    return model.Coverage(
        java_files=len(head.snapshot.sources),
        unseen_files=len(view.require_sources().other_code),
        partly_read=Listing.of(problems).map(lambda place: places.at(*place, place[0].rpartition("/")[2])),
    )
